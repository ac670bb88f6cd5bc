__global__ void scale(float *v) {
    v[threadIdx.x] *= N;
}
