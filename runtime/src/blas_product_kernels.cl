// The kernel of blas_small_products.cpp. It follows the functions of blas_operands.cl.

// clang-format off
CLPORT_KERNELS(PRODUCT_KERNELS,

enum { SIDE = 16, DEPTH = 64, PITCH = DEPTH + 4, STEPS = DEPTH / SIDE };

// The row and column in a tile that a work-item fetches at a step. Neighbouring work-items read neighbours in memory.
static int2 place_at(int step, long4 layout)
{
    const int at = get_local_id(0) + step * SIDE * SIDE;
    return layout.y == 1 ? (int2)(at % SIDE, at / SIDE) : (int2)(at / DEPTH, at % DEPTH);
}

// Without a branch all loads are under way at once, so what lies beyond an edge is read from the edge.
static void fetch(R values[STEPS], __global const R *p, long4 layout, int top, int rows, long left, int columns)
{
    for (int step = 0; step < STEPS; step++) {
        const int2 at = place_at(step, layout);
        values[step] = get(p, layout, min(top + at.x, rows - 1), min(left + at.y, columns - 1L)).x;
    }
}

// The tile gets zeros after its first so many columns.
static void share(__local R tile[SIDE][PITCH], const R values[STEPS], long4 layout, long columns)
{
    for (int step = 0; step < STEPS; step++) {
        const int2 at = place_at(step, layout);
        tile[at.x][at.y] = at.y < columns ? values[step] : 0;
    }
}

// A work-group makes SIDE by SIDE elements of alpha a b' + beta c.
__kernel __attribute__((reqd_work_group_size(SIDE * SIDE, 1, 1)))
void product(int m, int n, int k, R2 alpha, __global const R *a, long4 in_a, __global const R *b, long4 in_b, R2 beta,
             __global R *c, long4 in_c)
{
    __local R from_a[SIDE][PITCH] __attribute__((aligned(16)));
    __local R from_b[SIDE][PITCH] __attribute__((aligned(16)));
    const int tiles = (m + SIDE - 1) / SIDE, tile = get_group_id(0), top = tile % tiles * SIDE, left = tile / tiles * SIDE;
    const int i = get_local_id(0) % SIDE, j = get_local_id(0) / SIDE;
    R sum = 0, next_a[STEPS], next_b[STEPS];
    fetch(next_a, a, in_a, top, m, 0, k);
    fetch(next_b, b, in_b, left, n, 0, k);
    for (long first = 0; first < k; first += DEPTH) {
        share(from_a, next_a, in_a, k - first);
        share(from_b, next_b, in_b, k - first);
        barrier(CLK_LOCAL_MEM_FENCE);
        // These arrive during the sums.
        fetch(next_a, a, in_a, top, m, first + DEPTH, k);
        fetch(next_b, b, in_b, left, n, first + DEPTH, k);
        for (int at = 0; at < DEPTH; at++)
            sum += from_a[i][at] * from_b[j][at];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (top + i < m && left + j < n) {
        const R kept = beta.x == 0 ? 0 : beta.x * get(c, in_c, top + i, left + j).x;
        put(c, in_c, top + i, left + j, (R2)(alpha.x * sum + kept, 0));
    }
}

)
