// The kernel of blas_small_products.cpp. It follows the functions of blas_operands.cl.

// clang-format off
CLPORT_KERNELS(PRODUCT_KERNELS,

enum { SIDE = 16, DEPTH = 64, PITCH = DEPTH + 4 };

// Fetches SIDE rows of an operand, and zeros beyond its edges. Neighbouring work-items read neighbours in memory.
static void fetch(__local R tile[SIDE][PITCH], __global const R *p, long4 layout, int top, int rows, long left,
                  int columns)
{
    for (int step = 0; step < DEPTH / SIDE; step++) {
        const int at = get_local_id(0) + step * SIDE * SIDE;
        const int i = layout.y == 1 ? at % SIDE : at / DEPTH, j = layout.y == 1 ? at / SIDE : at % DEPTH;
        // Without a branch, all loads are under way at once.
        const R value = get(p, layout, min(top + i, rows - 1), min(left + j, columns - 1L)).x;
        tile[i][j] = top + i < rows && left + j < columns ? value : 0;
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
    R sum = 0;
    for (long first = 0; first < k; first += DEPTH) {
        fetch(from_a, a, in_a, top, m, first, k);
        fetch(from_b, b, in_b, left, n, first, k);
        barrier(CLK_LOCAL_MEM_FENCE);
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
