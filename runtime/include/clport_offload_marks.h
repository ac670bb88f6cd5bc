/* For a C program that `clport offload` has edited. It includes nothing, since it comes before the program's own
 * settings for the C library. */
#ifndef CLPORT_OFFLOAD_MARKS_H
#define CLPORT_OFFLOAD_MARKS_H

/* Copies back what this thread's marked blocks have left on the device, and gives 0. */
int clport_offload_release(void);

/* Stands before a loop throughout which they leave it there. */
#define CLPORT_KEEP_ON_DEVICE for (int clport_once = 1; clport_once; clport_once = clport_offload_release())

#endif
