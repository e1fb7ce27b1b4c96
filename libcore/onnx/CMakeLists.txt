# Its own library, loaded on first use, as Protobuf would slow every start.
find_package(Protobuf CONFIG REQUIRED)
add_library(fewmap_onnx SHARED onnx.cpp)
target_link_libraries(fewmap_onnx PRIVATE fewmap_model nlohmann_json::nlohmann_json protobuf::libprotobuf)
