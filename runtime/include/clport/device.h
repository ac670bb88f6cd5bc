// Everything that CUDA gives device code without an #include, as the translator's parser sees it.
//
// The order matters. Clang makes a constexpr function of the C++ library, such as std::sqrt(float), callable from both
// sides unless a system header has already declared a device function like it; after that it can no longer be
// overloaded. So the device's versions of library functions come first, and <cmath> and <cstdlib> must not have been
// included yet.
#ifndef CLPORT_DEVICE_H
#define CLPORT_DEVICE_H

#pragma clang system_header

#include "../vector_functions.h"

#include "device_builtins.h"
#include "device_libc.h"
#include "device_math.h"
#include "device_math_extras.h"

#include "host_math.h"

#include "device_errors.h"
#include "device_new.h"
#include "device_support.h"

#endif
