# What the build of every port has in common. Including this file gives:
#
#   clport_runtime                            OpenCL, and the runtime if the port has one
#   clport_add_definitions(TARGET NAME=VALUE) macros for the host code and the kernels alike
#   clport_include_first(TARGET FILE)         a header for every source, as with -include
#   clport_add_kernels(TARGET SOURCE KERNELS) builds an OpenCL program into the host source that launches it
#   clport_add_module(TARGET FILE KERNELS DESCRIPTION [PROGRAM...])
#                                             writes the target's kernels as a module, and builds that into programs
#   clport_find_headers(VARIABLE HEADER END)  finds an installed folder by a header in it and the end of its path
#   CLPORT_EMPTY_SOURCE                       a source for a target whose code is all in libraries
#
# Set CLPORT_RUNTIME_LIBRARY, for CMake or in the environment, to use a libclport_runtime.a that is already built.

include("${CMAKE_CURRENT_LIST_DIR}/kernels.cmake")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

# Optimising under nvcc leaves assertions on, and programs put work inside them. Define NDEBUG to turn them off.
foreach(language C CXX)
    foreach(type RELEASE RELWITHDEBINFO MINSIZEREL)
        string(REPLACE "-DNDEBUG" "" CMAKE_${language}_FLAGS_${type} "${CMAKE_${language}_FLAGS_${type}}")
    endforeach()
endforeach()

find_package(Threads REQUIRED)

# A driver's package often brings only libOpenCL.so.1, and NVIDIA's toolkit keeps its own copy.
set(cuda_folders "$ENV{CUDA_HOME}" "$ENV{CUDA_PATH}" /usr/local/cuda)
find_library(OpenCL_LIBRARY NAMES OpenCL libOpenCL.so.1 PATHS ${cuda_folders} ENV LD_LIBRARY_PATH PATH_SUFFIXES lib64)
if(NOT OpenCL_LIBRARY)
    message(FATAL_ERROR "OpenCL's loader, libOpenCL.so, was not found. On Debian or Ubuntu, install "
                        "ocl-icd-opencl-dev; on Fedora, ocl-icd-devel. Or pass -DOpenCL_LIBRARY=FILE.")
endif()

if(NOT CLPORT_RUNTIME_LIBRARY)
    set(CLPORT_RUNTIME_LIBRARY "$ENV{CLPORT_RUNTIME_LIBRARY}" CACHE FILEPATH "A prebuilt libclport_runtime.a")
endif()

find_path(OpenCL_INCLUDE_DIR CL/cl.h PATHS ${cuda_folders} PATH_SUFFIXES include)
if(NOT OpenCL_INCLUDE_DIR)
    message(FATAL_ERROR "OpenCL's header CL/cl.h was not found. On Debian or Ubuntu, install "
                        "ocl-icd-opencl-dev; on Fedora, ocl-icd-devel. Or pass -DOpenCL_INCLUDE_DIR=FOLDER.")
endif()

file(GLOB runtime_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/src/*.cpp")
if(NOT runtime_sources)
    add_library(clport_runtime INTERFACE)
elseif(CLPORT_RUNTIME_LIBRARY)
    add_library(clport_runtime STATIC IMPORTED)
    set_target_properties(clport_runtime PROPERTIES
        IMPORTED_LOCATION "${CLPORT_RUNTIME_LIBRARY}" IMPORTED_LINK_INTERFACE_LANGUAGES CXX)
else()
    add_library(clport_runtime STATIC ${runtime_sources})
    set_target_properties(clport_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
    # Ours come first: the folder with OpenCL's headers may hold NVIDIA's CUDA headers too.
    target_include_directories(clport_runtime PRIVATE "${CMAKE_CURRENT_LIST_DIR}/include" "${OpenCL_INCLUDE_DIR}")
endif()

if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/src/fft_vkfft.cpp" AND NOT CLPORT_RUNTIME_LIBRARY)
    find_path(VKFFT_INCLUDE_DIR vkFFT.h)
    if(NOT VKFFT_INCLUDE_DIR)
        message(FATAL_ERROR "This port calls cuFFT, and VkFFT's header vkFFT.h was not found. On Debian or Ubuntu, "
                            "install libvkfft-dev. Or pass -DVKFFT_INCLUDE_DIR=FOLDER.")
    endif()
    target_include_directories(clport_runtime SYSTEM PRIVATE "${VKFFT_INCLUDE_DIR}")
endif()
if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/src/blas_clblast.cpp")
    find_library(CLBLAST_LIBRARY NAMES libclblast.so.1 PATHS ENV LD_LIBRARY_PATH)
    if(NOT CLBLAST_LIBRARY)
        message(WARNING "This port calls cuBLAS, whose products of matrices need libclblast.so.1 when it runs. "
                        "On Debian or Ubuntu, install libclblast1.")
    endif()
endif()

if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/include")
    target_include_directories(clport_runtime SYSTEM INTERFACE "${CMAKE_CURRENT_LIST_DIR}/include")
endif()
target_include_directories(clport_runtime SYSTEM INTERFACE "${OpenCL_INCLUDE_DIR}")
target_link_libraries(clport_runtime INTERFACE "${OpenCL_LIBRARY}" Threads::Threads ${CMAKE_DL_LIBS})

# nvcc lets both of these pass.
target_compile_options(clport_runtime INTERFACE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Wno-register;-Wno-narrowing>")

set(CLPORT_EMPTY_SOURCE "${CMAKE_CURRENT_BINARY_DIR}/clport-empty.cpp")
if(NOT EXISTS "${CLPORT_EMPTY_SOURCE}")
    file(TOUCH "${CLPORT_EMPTY_SOURCE}")
endif()

function(clport_find_headers variable header ending)
    find_path(${variable} "${header}" PATH_SUFFIXES "${ending}")
    if(NOT ${variable})
        message(FATAL_ERROR "The header ${header} was not found. Install it, or pass -D${variable}=FOLDER.")
    endif()
endfunction()

function(clport_include_first target file)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources EXCLUDE REGEX "^\\$<")
    foreach(source IN LISTS sources)
        set(options -include "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
        # nvcc reads its own headers before this one, so in a translated source ours come first too.
        file(STRINGS "${source}" is_translated REGEX "#include [\"<](clport|.*opencl_host)\\.h")
        if(is_translated)
            list(PREPEND options -include clport.h)
        endif()
        set_property(SOURCE "${source}" APPEND PROPERTY COMPILE_OPTIONS
            "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,${target}>:${options}>")
    endforeach()
endfunction()
