# The clport runtime: the CUDA runtime API on OpenCL. Link a target to clport_runtime to use it.
cmake_minimum_required(VERSION 3.16)
project(clport_runtime LANGUAGES CXX)

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(clport_runtime STATIC ${sources})
# One compilation for all the files parses the standard headers once.
set_target_properties(clport_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_features(clport_runtime PRIVATE cxx_std_17)
target_include_directories(clport_runtime PUBLIC include)
target_link_libraries(clport_runtime PUBLIC OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
