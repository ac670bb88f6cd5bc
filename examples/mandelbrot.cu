// Draws the Mandelbrot set in the terminal, one character a thread.
#include <cstdio>

#define WIDTH 78
#define HEIGHT 27
#define MAX_STEPS 64

// The steps that z = z*z + c takes to leave the circle of radius 2.
__device__ int steps_to_escape(float2 c)
{
    float2 z = make_float2(0.0f, 0.0f);
    int steps = 0;
    while (steps < MAX_STEPS && z.x * z.x + z.y * z.y <= 4.0f) {
        z = make_float2(z.x * z.x - z.y * z.y + c.x, 2.0f * z.x * z.y + c.y);
        steps++;
    }
    return steps;
}

__constant__ char shades[] = " .:-=+*#%@";

__global__ void draw(char *picture)
{
    int column = threadIdx.x, row = blockIdx.x;
    float2 c = make_float2(-2.2f + 3.0f * column / WIDTH, -1.2f + 2.4f * row / (HEIGHT - 1));
    int steps = steps_to_escape(c);
    picture[row * WIDTH + column] = shades[steps == MAX_STEPS ? 9 : min(steps / 3, 8)];
}

int main()
{
    char picture[HEIGHT][WIDTH], *device_picture;
    cudaMalloc(&device_picture, sizeof picture);
    draw<<<HEIGHT, WIDTH>>>(device_picture);
    cudaMemcpy(picture, device_picture, sizeof picture, cudaMemcpyDeviceToHost);
    cudaFree(device_picture);

    cudaError_t status = cudaGetLastError();
    if (status != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        return 1;
    }
    for (const char *row : picture)
        printf("%.*s\n", WIDTH, row);

    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    printf("Drawn by a CUDA kernel, through OpenCL, on %s\n", device.name);
}
