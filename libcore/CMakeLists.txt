find_package(dnnl CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(OpenMP REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PROJ CONFIG REQUIRED)

find_package(nlohmann_json CONFIG REQUIRED)

add_subdirectory(model)
add_subdirectory(learn)
add_subdirectory(onnx)

file(GLOB sources CONFIGURE_DEPENDS engine/*.cpp geo/*.cpp inference/*.cpp jobs/*.cpp label_free/*.cpp labels/*.cpp output/*.cpp
     prepare/*.cpp probe/*.cpp products/*.cpp radiometry/*.cpp report/*.cpp training/*.cpp)
add_library(fewmap_core SHARED ${sources} $<TARGET_OBJECTS:fewmap_model>)
target_include_directories(fewmap_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:include/fewmap>)
target_compile_features(fewmap_core PUBLIC cxx_std_20)
set_target_properties(fewmap_core PROPERTIES EXPORT_NAME core)
target_compile_definitions(fewmap_core PRIVATE FEWMAP_WITH_CUDA=$<BOOL:${TORCH_CUDA_LIBRARY}>)
target_link_libraries(fewmap_core
  PUBLIC GDAL::GDAL
  PRIVATE DNNL::dnnl Eigen3::Eigen ICU::uc nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX OpenSSL::Crypto PROJ::proj
          ${CMAKE_DL_LIBS})
target_compile_definitions(fewmap_core PRIVATE EIGEN_DONT_PARALLELIZE)

install(TARGETS fewmap_core EXPORT FewmapTargets)
install(TARGETS fewmap_learn fewmap_onnx)
install(DIRECTORY ./ DESTINATION include/fewmap FILES_MATCHING PATTERN "*.hpp")
install(EXPORT FewmapTargets NAMESPACE Fewmap:: DESTINATION lib/cmake/Fewmap)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(FewmapConfigVersion.cmake VERSION ${FEWMAP_VERSION} COMPATIBILITY SameMinorVersion)
install(FILES FewmapConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/FewmapConfigVersion.cmake DESTINATION lib/cmake/Fewmap)
add_dependencies(product fewmap_core fewmap_learn fewmap_onnx)
