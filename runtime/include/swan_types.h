/* Swan's header for float4, make_float4 and their siblings. */
#include "vector_functions.h"
