__global__ void JOIN(size_, TYPE)(int *out) { *out += sizeof(TYPE); }
KERNEL(tens_, 10 * sizeof(TYPE))
