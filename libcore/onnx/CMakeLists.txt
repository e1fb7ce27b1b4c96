# Its own library, loaded on first use, as Protobuf would slow every start.
find_package(ONNX CONFIG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fewmap_onnx SHARED ${sources})
target_link_libraries(fewmap_onnx PRIVATE fewmap_model nlohmann_json::nlohmann_json ONNX::onnx_proto protobuf::libprotobuf)
