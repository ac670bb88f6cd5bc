cmake_minimum_required(VERSION 3.16)
project(main LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
include(clport/clport.cmake)

add_executable(main app.cpp main.c)
target_link_libraries(main PUBLIC clport_runtime)

# Macros, as NAME or NAME=VALUE. The host code and the kernels both get them.
clport_add_definitions(main)

# Each host source carries its kernels as text, which the OpenCL driver compiles at run time.
clport_add_kernels(main app.cpp app.cl)
