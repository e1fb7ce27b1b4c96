include(CMakeFindDependencyMacro)
find_dependency(GDAL 3.12 CONFIG)
include(${CMAKE_CURRENT_LIST_DIR}/FewmapTargets.cmake)
