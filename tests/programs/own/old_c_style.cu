// C as old programs write it: tags and typedefs, array parameters, anonymous members, casts between types.
#include <stdio.h>
#include <stdint.h>

typedef float real;
typedef real *vector_t;
typedef real matrix_t[3][3];
typedef struct node_s { int key; struct node_s *next; } node_t, *node_p;
typedef enum { RED, GREEN = 4, BLUE } colour_t;
enum flags : unsigned { TOP = 0x80000000u, LOW = 1 };
struct outer { struct inner { short a, b; } part[2]; union { float f; int i; struct { char c0, c1; }; }; enum { K = 3 } k; };
static const unsigned WIDTH = 4;
__device__ const char *const names[] = {"zero", "one", "two"};
__constant__ int c0, c1, c2, c3, c4, c5, c6, c7, c8 = 8, c9 = 9;

__device__ real trace(matrix_t m);
__device__ static real corner(real m[][WIDTH], int n) { return m[n - 1][WIDTH - 1]; }
__device__ int length(const char *s) { register int n = 0; while (*s++) n++; return n; }

__global__ void run(vector_t reals, int *out, int n)
{
    __device__ __shared__ real tile[2][WIDTH];
    extern __shared__ int dynamic[16];
    const int t = threadIdx.x;
    matrix_t m = {{1}, {0, 2}, {0, 0, 3}};
    node_t a = {1, NULL}, b = {2, &a};
    node_p walk;
    colour_t colour = t & 1 ? RED : BLUE;
    struct outer o = {{{1, 2}, {3, 4}}, {1.0f}, outer::K};
    int sum = 0, *cursor = out + 12 * t, k, words[4];
    uint8_t bytes[8] = {1, 2};

#pragma unroll
    tile[t / WIDTH][t % WIDTH] = reals[t] = t * 1.5f;
    dynamic[t] = t;
    __syncthreads();
    for (walk = &b; walk; walk = walk->next) sum = sum * 10 + walk->key;
    *cursor++ = sum + (int)trace(m) + (int)corner(tile, 2) + dynamic[7 - t];
    *cursor++ = (colour - 1 < 0) + 2 * (LOW - 2 > 0) + 4 * ((TOP >> 31) == 1);
    *cursor++ = o.i + o.part[t & 1].b + o.c0 + o.k;
    for (k = 0; k < 4; k++) words[k] = 0;
    ((float *)words)[(t + n) % 4] = 2.0f;
    *cursor++ = words[t % 4] >> 20;
    *cursor++ = length(names[t % 3]) + length(t & 1 ? "literal" : (const char *)bytes);
    *cursor++ = (unsigned)(-1.5f * t) + (reals[t] ? 10 : 20);
    *cursor++ = c0 + c1 + c2 + c3 + c4 + c5 + c6 + c7 + c8 + c9;
    *cursor++ = *(int *)(((uintptr_t)&dynamic[1] + 15) & ~(uintptr_t)15);
    uintptr_t address = (uintptr_t)(t & 1 ? dynamic : out + 12 * t);
    *cursor++ = *(int *)address;
    switch (t) { case 0: case 1: case 2: k = 1; break; case WIDTH: k = 2; break; default: k = 3; }
    *cursor++ = k++ ?: 9;
    *cursor++ = 2[words] + L"wide"[t % 4] + 'ab' % 251;
    for (k = 0; int left = 3 - k; k += left > 1 ? 2 : 1) if (left == 3) continue; else sum += left;
    *cursor++ = sum;
}

__device__ real trace(matrix_t m) { return m[0][0] + m[1][1] + m[2][2]; }

int main()
{
    real *reals;
    int *out, h[96];
    cudaMalloc((void **)&reals, 8 * sizeof(real));
    cudaMalloc((void **)&out, sizeof h);
    run << <1, 8, 64 >> > (reals, out, 4);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 96; i++) printf("%d%c", h[i], i % 12 == 11 ? '\n' : ' ');
}
