cmake_minimum_required(VERSION 3.18)
project(heat C)
find_package(clport 0.1 REQUIRED)

add_executable(heat heat.c)
clport_kernels(heat plate.cu)
target_link_libraries(heat clport::opencl)
