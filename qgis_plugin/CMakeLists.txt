# This folder also builds by itself, against an installed Fewmap.
cmake_minimum_required(VERSION 3.25)
project(fewmap_qgis LANGUAGES CXX)
if(PROJECT_IS_TOP_LEVEL)
  include(../libcore/settings.cmake)
  find_package(Fewmap ${FEWMAP_VERSION} EXACT REQUIRED)
  add_custom_target(product)
endif()

find_package(Qt5 CONFIG REQUIRED COMPONENTS Core Xml)
find_path(QGIS_INCLUDE_DIR qgis.h PATH_SUFFIXES qgis REQUIRED)
find_library(QGIS_CORE_LIBRARY qgis_core REQUIRED)
find_library(QGIS_GUI_LIBRARY qgis_gui REQUIRED)
# Qt5Gui's own CMake package asks for OpenGL's headers, which nothing here needs.
find_library(QT_GUI_LIBRARY Qt5Gui REQUIRED)
find_library(QT_WIDGETS_LIBRARY Qt5Widgets REQUIRED)
find_path(QT_INCLUDE_DIR QtGui PATH_SUFFIXES qt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fewmap_qgis MODULE ${sources})
target_include_directories(fewmap_qgis SYSTEM PRIVATE ${QGIS_INCLUDE_DIR} ${QT_INCLUDE_DIR}/QtGui ${QT_INCLUDE_DIR}/QtSvg
  ${QT_INCLUDE_DIR}/QtWidgets)
target_link_libraries(fewmap_qgis PRIVATE Fewmap::commands Qt5::Core Qt5::Xml ${QT_GUI_LIBRARY} ${QT_WIDGETS_LIBRARY}
  ${QGIS_CORE_LIBRARY} ${QGIS_GUI_LIBRARY} ${CMAKE_DL_LIBS})
set_target_properties(fewmap_qgis PROPERTIES INSTALL_RPATH "$ORIGIN/../../../../../lib")

set(plugin share/qgis/python/plugins/fewmap)
configure_file(metadata.txt.in metadata.txt @ONLY)
install(TARGETS fewmap_qgis DESTINATION ${plugin})
install(FILES python/__init__.py icon.svg LICENSE train_and_map.model3 ${CMAKE_CURRENT_BINARY_DIR}/metadata.txt DESTINATION ${plugin})
add_dependencies(product fewmap_qgis)
