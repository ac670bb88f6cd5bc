// One sound kernel, which the test's host code describes both rightly and wrongly.
__kernel void answer(__global int *out) { *out = 42; }
