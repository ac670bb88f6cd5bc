// A source that includes this tells the runtime, merely by being linked, that the program may have several streams.
#ifndef CLPORT_WITH_STREAMS_H
#define CLPORT_WITH_STREAMS_H

#include "connections.h"

// This comes before any of the program's constructors.
__attribute__((constructor(102))) static void announce_streams() { clport_expect_streams(); }

#endif
