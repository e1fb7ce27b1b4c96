set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# NaN marks pixels without data, so -ffast-math must never be added. These two only let loops vectorise.
add_compile_options(-fno-math-errno -fno-trapping-math -Wall -Wextra -Wno-missing-field-initializers)
add_link_options(LINKER:--as-needed)

set(FEWMAP_VERSION 0.1.0)
add_compile_definitions(FEWMAP_VERSION="${FEWMAP_VERSION}")
set(CMAKE_INSTALL_LIBDIR lib)
