find_package(dnnl CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(OpenMP REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PROJ CONFIG REQUIRED)

find_package(nlohmann_json CONFIG REQUIRED)

add_subdirectory(model)
add_subdirectory(learn)

file(GLOB sources CONFIGURE_DEPENDS engine/*.cpp geo/*.cpp mapping/*.cpp radiometry/*.cpp)
add_library(fewmap_core SHARED ${sources} $<TARGET_OBJECTS:fewmap_model>)
target_include_directories(fewmap_core PUBLIC .)
target_compile_definitions(fewmap_core PRIVATE FEWMAP_WITH_CUDA=$<BOOL:${TORCH_CUDA_LIBRARY}>)
target_link_libraries(fewmap_core
  PUBLIC GDAL::GDAL
  PRIVATE DNNL::dnnl Eigen3::Eigen ICU::uc nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX OpenSSL::Crypto PROJ::proj
          ${CMAKE_DL_LIBS})
target_compile_definitions(fewmap_core PRIVATE EIGEN_DONT_PARALLELIZE)

install(TARGETS fewmap_core fewmap_learn)
add_dependencies(product fewmap_core fewmap_learn)
