cmake_minimum_required(VERSION 3.25)
project(fewmap LANGUAGES CXX)

include(libcore/settings.cmake)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_MESSAGE NEVER)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

find_package(GDAL 3.12 CONFIG REQUIRED)

# Everything that is installed; the default target adds the tests.
add_custom_target(product)

add_subdirectory(libcore)
add_subdirectory(gdal_tools)

option(FEWMAP_QGIS "Build the QGIS plugin" ON)
if(FEWMAP_QGIS)
  add_subdirectory(qgis_plugin)
endif()

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
