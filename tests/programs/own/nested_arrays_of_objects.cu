// Arrays of arrays of objects are built first to last, copied element by element, and destroyed last to first.
#include <stdio.h>

__device__ int seen[32], count, made;
struct Item {
    int id;
    __device__ Item() : id(++made) {}
    __device__ Item(const Item &other) : id(other.id + 10) {}
    __device__ ~Item() { seen[count++] = id; }
};
struct Grid { Item cells[2][3]; };

__global__ void build()
{
    Grid first;
    Grid second = first;
}

int main()
{
    int h[32];
    build<<<1, 1>>>();
    cudaMemcpyFromSymbol(h, seen, sizeof h);
    for (int i = 0; i < 13; i++) printf("%d%c", h[i], i == 12 ? '\n' : ' ');
}
