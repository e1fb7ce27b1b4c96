find_package(nlohmann_json CONFIG REQUIRED)

set(definitions ${CMAKE_CURRENT_SOURCE_DIR}/../../models)
file(READ ${definitions}/networks.json NETWORKS)
file(READ ${definitions}/encoders.json ENCODERS)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${definitions}/networks.json ${definitions}/encoders.json)
configure_file(definitions.hpp.in generated/model/definitions.hpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp ../base/*.cpp)
add_library(fewmap_model OBJECT ${sources})
target_include_directories(fewmap_model PUBLIC .. PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(fewmap_model PRIVATE nlohmann_json::nlohmann_json)
