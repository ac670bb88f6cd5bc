/* A second copy of the header has the same variables. */
#include "kinds.h"

int launch_elsewhere(double *out) { return kinds_numbers(clport_1d(1), clport_1d(1), 0, out, 0, 0, 0, 0, 0, 0, 0); }
