// The jumps of the calls that lead to a second stream. Only a program that uses one of them gets this object.
#include "jumps.h"
#include "with_streams.h"

#include "stream_entries.h"

// For parts/cuda-libraries.
__attribute__((visibility("hidden"))) char clport_streams;
