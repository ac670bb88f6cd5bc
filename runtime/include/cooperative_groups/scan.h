// Scans over a cooperative group are declared with the reductions, whose operators they share.
#ifndef CLPORT_COOPERATIVE_GROUPS_SCAN_H
#define CLPORT_COOPERATIVE_GROUPS_SCAN_H

#include "reduce.h"

#endif
