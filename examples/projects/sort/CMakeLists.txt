cmake_minimum_required(VERSION 3.10)
project(sort C)

find_package(OpenCL REQUIRED)
add_executable(sort src/main.c)
target_compile_definitions(sort PRIVATE KERNEL_FILE="${CMAKE_SOURCE_DIR}/src/sort.cl")
target_link_libraries(sort OpenCL::OpenCL)
