# This folder also builds by itself, with no GDAL or oneDNN: see docs/architecture.md.
cmake_minimum_required(VERSION 3.25)
project(fewmap_learn LANGUAGES CXX)
if(PROJECT_IS_TOP_LEVEL)
  include(../settings.cmake)
  add_subdirectory(../model model)
endif()

# Torch's own CMake package asks for Protobuf and the CUDA compiler, neither of which is needed here.
find_path(TORCH_INCLUDE_DIR ATen/core/Tensor.h REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(TORCH_C10_LIBRARY c10 REQUIRED)
find_library(TORCH_CUDA_LIBRARY torch_cuda)
find_package(OpenMP REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fewmap_learn SHARED ${sources})
target_include_directories(fewmap_learn SYSTEM PUBLIC ${TORCH_INCLUDE_DIR})
target_link_libraries(fewmap_learn PUBLIC fewmap_model ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY} PRIVATE OpenMP::OpenMP_CXX)
if(TORCH_CUDA_LIBRARY)
  # Nothing refers to it by name: it registers its kernels when it is loaded.
  target_link_libraries(fewmap_learn PRIVATE -Wl,--push-state,--no-as-needed ${TORCH_CUDA_LIBRARY} -Wl,--pop-state)
endif()

add_executable(device_check EXCLUDE_FROM_ALL ../../tests/bench/device_check.cpp)
target_include_directories(device_check PRIVATE ../../tests)
target_link_libraries(device_check PRIVATE fewmap_learn)
