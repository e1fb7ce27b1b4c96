file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_library(fewmap_commands SHARED arguments.cpp command.cpp commands.cpp console.cpp map_command.cpp ${commands})
# These only declare arguments, so optimising them would cost build time and gain nothing.
target_compile_options(fewmap_commands PRIVATE -O0)
target_link_libraries(fewmap_commands PUBLIC fewmap_core)
target_include_directories(fewmap_commands PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
set_target_properties(fewmap_commands PROPERTIES EXPORT_NAME commands)
add_library(Fewmap::commands ALIAS fewmap_commands)

add_executable(fewmap main.cpp)
target_link_libraries(fewmap PRIVATE fewmap_commands)

add_library(gdal_fewmap MODULE plugin.cpp)
target_link_libraries(gdal_fewmap PRIVATE GDAL::GDAL ${CMAKE_DL_LIBS})
set_target_properties(gdal_fewmap PROPERTIES PREFIX "" INSTALL_RPATH "$ORIGIN/..")

install(TARGETS fewmap)
install(TARGETS fewmap_commands EXPORT FewmapTargets)
install(FILES commands.hpp DESTINATION include/fewmap)
install(PROGRAMS fewmap_dask.py TYPE BIN RENAME fewmap-dask)
install(TARGETS gdal_fewmap DESTINATION lib/gdalplugins)
add_dependencies(product fewmap gdal_fewmap)
