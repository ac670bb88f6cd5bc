// Heat spreads over a plate that MPI ranks share in tiles. Each step, they exchange the tiles' edges straight from
// device memory. The result is the same for any number of ranks that divides the plate:
//
//     clport-nvcc -ccbin mpicxx examples/halo.cu -o halo && mpirun -np 4 ./halo
#include <cstdio>
#include <mpi.h>
#include <utility>

constexpr int SIZE = 96, STEPS = 200;

// A rank's part of the plate. Its array has a border of one cell, the halo, for the neighbours' edges.
struct Tile {
    int left, top, width, height;

    __host__ __device__ int at(int x, int y) const { return (y + 1) * (width + 2) + x + 1; }
};

__global__ void heat_a_disc(int *heat, Tile tile)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int dx = tile.left + x - 40, dy = tile.top + y - 52;
    if (x < tile.width && y < tile.height)
        heat[tile.at(x, y)] = dx * dx + dy * dy < 225 ? 1000000 : 0;
}

__global__ void spread(const int *heat, int *next, Tile tile)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= tile.width || y >= tile.height)
        return;
    int around = heat[tile.at(x - 1, y)] + heat[tile.at(x + 1, y)] + heat[tile.at(x, y - 1)] + heat[tile.at(x, y + 1)];
    next[tile.at(x, y)] = (4 * heat[tile.at(x, y)] + around) / 8;
}

// Adds up the heat in each quarter of the plate.
__global__ void add_up(const int *heat, int *quarters, Tile tile)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < tile.width && y < tile.height)
        atomicAdd(&quarters[(tile.top + y) * 2 / SIZE * 2 + (tile.left + x) * 2 / SIZE], heat[tile.at(x, y)]);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int ranks, rank, tiles[2] = {0, 0}, periodic[2] = {0, 0}, place[2];
    MPI_Comm plate;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 2, tiles);
    MPI_Cart_create(MPI_COMM_WORLD, 2, tiles, periodic, 0, &plate);
    MPI_Comm_rank(plate, &rank);
    MPI_Cart_coords(plate, rank, 2, place);
    if (SIZE % tiles[0] || SIZE % tiles[1]) {
        fprintf(stderr, "%d x %d ranks cannot share a plate of %d x %d\n", tiles[0], tiles[1], SIZE, SIZE);
        MPI_Abort(plate, 1);
    }
    const int width = SIZE / tiles[1], height = SIZE / tiles[0];
    const Tile tile = {place[1] * width, place[0] * height, width, height};

    int devices;
    if (cudaGetDeviceCount(&devices) != cudaSuccess)
        MPI_Abort(plate, 1);
    cudaSetDevice(rank % devices);
    const size_t bytes = (width + 2) * (height + 2) * sizeof(int);
    int *heat, *next, *quarters;
    cudaMalloc(&heat, bytes);
    cudaMalloc(&next, bytes);
    cudaMalloc(&quarters, 4 * sizeof(int));
    cudaMemset(heat, 0, bytes);
    cudaMemset(next, 0, bytes);

    MPI_Datatype row, column;
    MPI_Type_contiguous(width, MPI_INT, &row);
    MPI_Type_vector(height, 1, width + 2, MPI_INT, &column);
    MPI_Type_commit(&row);
    MPI_Type_commit(&column);
    int up, down, left, right;
    MPI_Cart_shift(plate, 0, 1, &up, &down);
    MPI_Cart_shift(plate, 1, 1, &left, &right);
    const struct {
        int neighbour, edge, halo;
        MPI_Datatype type;
    } sides[4] = {{up, tile.at(0, 0), tile.at(0, -1), row},
                  {down, tile.at(0, height - 1), tile.at(0, height), row},
                  {left, tile.at(0, 0), tile.at(-1, 0), column},
                  {right, tile.at(width - 1, 0), tile.at(width, 0), column}};

    const dim3 block(16, 16), grid((width + 15) / 16, (height + 15) / 16);
    heat_a_disc<<<grid, block>>>(heat, tile);
    for (int step = 1; step <= STEPS; step++) {
        cudaDeviceSynchronize();
        MPI_Request requests[8], *request = requests;
        for (const auto &side : sides) {
            MPI_Irecv(heat + side.halo, 1, side.type, side.neighbour, 0, plate, request++);
            MPI_Isend(heat + side.edge, 1, side.type, side.neighbour, 0, plate, request++);
        }
        MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
        spread<<<grid, block>>>(heat, next, tile);
        std::swap(heat, next);

        if (step % 50 == 0) {
            int sums[4];
            cudaMemset(quarters, 0, sizeof sums);
            add_up<<<grid, block>>>(heat, quarters, tile);
            cudaDeviceSynchronize();
            MPI_Reduce(quarters, sums, 4, MPI_INT, MPI_SUM, 0, plate);
            if (rank == 0)
                printf("step %3d: %9d %9d %9d %9d\n", step, sums[0], sums[1], sums[2], sums[3]);
        }
    }

    MPI_Type_free(&row);
    MPI_Type_free(&column);
    MPI_Comm_free(&plate);
    MPI_Finalize();
    return cudaGetLastError() != cudaSuccess;
}
