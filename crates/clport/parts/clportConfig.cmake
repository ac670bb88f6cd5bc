# find_package(clport) gives the targets clport::opencl, clport::cuda, clport::swan_ocl and clport::swan_cuda, the path
# CLPORT_JAR, and this function, which makes NAME.h of NAME.cu or NAME.cl for a target's sources:
#
#   clport_kernels(TARGET SOURCE [OPTIONS flags of `clport kernels`...] [DEPENDS headers...])

get_filename_component(CLPORT_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(CLPORT_JAR "${CLPORT_PREFIX}/lib/clport.jar")
find_program(CLPORT_PROGRAM clport HINTS "${CLPORT_PREFIX}/bin")

foreach(clport_library clport_opencl clport_cuda swan_ocl swan_cuda)
  string(REPLACE clport_ "" clport_target ${clport_library})
  if(NOT TARGET clport::${clport_target})
    add_library(clport::${clport_target} STATIC IMPORTED)
    set_target_properties(clport::${clport_target} PROPERTIES
      IMPORTED_LOCATION "${CLPORT_PREFIX}/lib/lib${clport_library}.a"
      INTERFACE_INCLUDE_DIRECTORIES "${CLPORT_PREFIX}/include")
  endif()
endforeach()

function(clport_kernels target source)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" "OPTIONS;DEPENDS")
  get_filename_component(source "${source}" ABSOLUTE)
  get_filename_component(name "${source}" NAME_WE)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}-kernels")
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(OUTPUT "${folder}/${name}.h"
    COMMAND "${CLPORT_PROGRAM}" kernels "${source}" -o "${folder}/${name}.h" ${given_OPTIONS}
    DEPENDS "${source}" ${given_DEPENDS}
    VERBATIM)
  target_sources(${target} PRIVATE "${folder}/${name}.h")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
