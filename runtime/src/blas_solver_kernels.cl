// The kernels of blas_solvers.cpp. They follow the functions of blas_operands.cl. A work-group has one matrix of a
// batch, and a `step` is the distance between those. Pivots and verdicts have a row for each matrix.

// clang-format off
CLPORT_KERNELS(SOLVER_KERNELS,

static R size_of(R2 a) { return fabs(a.x) + fabs(a.y); }
static R2 conjugate(R2 a) { return (R2)(a.x, -a.y); }

static R2 over(R2 a, R2 b)
{
    if (!COMPLEX)
        return (R2)(a.x / b.x, 0);
    const R2 unit = b / size_of(b);
    return times(a, conjugate(unit)) / (unit.x * b.x + unit.y * b.y);
}

static long4 of_group(long4 layout, long step) { return layout + (long4)((long)get_group_id(0) * step, 0, 0, 0); }

static void exchange(__global R *a, long4 in_a, int i, int k, int j)
{
    const R2 kept = get(a, in_a, i, j);
    put(a, in_a, i, j, get(a, in_a, k, j));
    put(a, in_a, k, j, kept);
}

// Solves for column j of x with one triangle of a.
static void substitute(int n, __global const R *a, long4 in_a, int is_lower, int is_unit, __global R *x, long4 in_x,
                       int j)
{
    for (int done = 0; done < n; done++) {
        const int i = is_lower ? done : n - 1 - done, first = is_lower ? 0 : i + 1;
        R2 rest = get(x, in_x, i, j);
        for (int k = first; k < first + done; k++)
            rest -= times(get(a, in_a, i, k), get(x, in_x, k, j));
        put(x, in_x, i, j, is_unit ? rest : over(rest, get(a, in_a, i, i)));
    }
}

// Gives the place of the first zero on the diagonal, from 1.
static void give_verdict(int n, __global const R *a, long4 in_a, __global int *verdicts, long4 in_verdicts)
{
    if (get_local_id(0) > 0 || in_verdicts.w < 0)
        return;
    int place = 0;
    for (int k = n; k > 0; k--)
        place = size_of(get(a, in_a, k - 1, k - 1)) == 0 ? k : place;
    verdicts[in_verdicts.x + get_group_id(0)] = place;
}

// An element of a band, or with a `packing` of 1 or -1 of an upper or a lower triangle without gaps.
static R2 in_triangle(__global const R *a, long4 in_a, int packing, int is_transposed, int n, long i, long j)
{
    const long row = is_transposed ? j : i, column = is_transposed ? i : j;
    const long before = packing > 0 ? column * (column + 1) / 2 : column * (2L * n - column - 1) / 2;
    return packing ? get(a, in_a, row + before, 0) : get(a, in_a, row, column);
}

// `is_lower` tells of the matrix once it has been transposed.
__kernel void solve_triangle(int packing, int is_transposed, int is_lower, int is_unit, int n, int bands,
                             __global const R *a, long4 in_a, __global R *x, long4 in_x)
{
    for (int done = 0; done < n; done++) {
        const int j = is_lower ? done : n - 1 - done;
        const R2 rest = get(x, in_x, j, 0);
        const R2 known = is_unit ? rest : over(rest, in_triangle(a, in_a, packing, is_transposed, n, j, j));
        barrier(CLK_GLOBAL_MEM_FENCE);
        for (int away = get_local_id(0); away <= min(bands, n - 1 - done); away += get_local_size(0)) {
            const int i = is_lower ? j + away : j - away;
            put(x, in_x, i, 0,
                away ? get(x, in_x, i, 0) - times(in_triangle(a, in_a, packing, is_transposed, n, i, j), known)
                     : known);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

__kernel void factor(int n, __global R *a, long4 in_all, long step, __global int *pivots, long4 in_pivots,
                     __global int *verdicts, long4 in_verdicts)
{
    const long4 in_a = of_group(in_all, step);
    for (int k = 0; k < n; k++) {
        int row = k;
        for (int i = k + 1; i < (in_pivots.w < 0 ? 0 : n); i++)
            row = size_of(get(a, in_a, i, k)) > size_of(get(a, in_a, row, k)) ? i : row;
        const R2 pivot = get(a, in_a, row, k);
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (get_local_id(0) == 0 && in_pivots.w >= 0)
            pivots[of_group(in_pivots, n).x + k] = row + 1;
        for (int j = get_local_id(0); j < n; j += get_local_size(0))
            exchange(a, in_a, k, row, j);
        barrier(CLK_GLOBAL_MEM_FENCE);
        for (int i = k + 1 + get_local_id(0); i < (size_of(pivot) == 0 ? 0 : n); i += get_local_size(0)) {
            const R2 ratio = over(get(a, in_a, i, k), pivot);
            put(a, in_a, i, k, ratio);
            for (int j = k + 1; j < n; j++)
                put(a, in_a, i, j, get(a, in_a, i, j) - times(ratio, get(a, in_a, k, j)));
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    give_verdict(n, a, in_a, verdicts, in_verdicts);
}

// The same for a real matrix that fits into `held`. Its columns lie `pitch` apart there, which is odd so that a row
// spreads over the banks.
__kernel void factor_held(int n, __global R *a, long4 in_all, long step, __global int *pivots, long4 in_pivots,
                          __global int *verdicts, long4 in_verdicts, __local R *held, int pitch)
{
    const long4 in_a = of_group(in_all, step);
    const int item = get_local_id(0), items = get_local_size(0);
    for (int at = item; at < n * n; at += items)
        held[at % n + at / n * pitch] = get(a, in_a, at % n, at / n).x;
    for (int k = 0; k < n; k++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int row = k;
        R pivot = held[k + k * pitch];
        for (int i = k + 1; i < (in_pivots.w < 0 ? 0 : n); i++) {
            const R rival = held[i + k * pitch];
            row = fabs(rival) > fabs(pivot) ? i : row;
            pivot = fabs(rival) > fabs(pivot) ? rival : pivot;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item == 0 && in_pivots.w >= 0)
            pivots[of_group(in_pivots, n).x + k] = row + 1;
        for (int j = item; j < n; j += items) {
            const R kept = held[k + j * pitch];
            held[k + j * pitch] = held[row + j * pitch];
            held[row + j * pitch] = kept;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = k + 1 + item; i < (pivot == 0 ? 0 : n); i += items) {
            const R ratio = held[i + k * pitch] /= pivot;
            for (int j = k + 1; j < n; j++)
                held[i + j * pitch] -= ratio * held[k + j * pitch];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int at = item; at < n * n; at += items)
        put(a, in_a, at % n, at / n, (R2)(held[at % n + at / n * pitch], 0));
    barrier(CLK_GLOBAL_MEM_FENCE);
    give_verdict(n, a, in_a, verdicts, in_verdicts);
}

// The layout of the factors has transposed them already.
__kernel void solve_factored(int inverts, int is_transposed, int n, int columns, __global const R *a, long4 in_all_a,
                             long step_a, __global R *x, long4 in_all_x, long step_x, __global const int *pivots,
                             long4 in_pivots, __global int *verdicts, long4 in_verdicts)
{
    const long4 in_a = of_group(in_all_a, step_a), in_x = of_group(in_all_x, step_x);
    const long first = of_group(in_pivots, n).x;
    const int exchanges = in_pivots.w < 0 ? 0 : n;
    for (int j = get_local_id(0); j < columns; j += get_local_size(0)) {
        for (int i = 0; inverts && i < n; i++)
            put(x, in_x, i, j, (R2)((R)(i == j), 0));
        for (int i = 0; !is_transposed && i < exchanges; i++)
            exchange(x, in_x, i, clamp(pivots[first + i], 1, n) - 1, j);
        substitute(n, a, in_a, 1, !is_transposed, x, in_x, j);
        substitute(n, a, in_a, 0, is_transposed, x, in_x, j);
        for (int i = exchanges - 1; is_transposed && i >= 0; i--)
            exchange(x, in_x, i, clamp(pivots[first + i], 1, n) - 1, j);
    }
    give_verdict(n, a, in_a, verdicts, in_verdicts);
}

// Takes weight v v* from column j of x. v is 1 in row k, and `scale` times column k of a below it.
static void reflect(int m, int k, R2 weight, R2 scale, __global const R *a, long4 in_a, __global R *x, long4 in_x, int j)
{
    R2 along = get(x, in_x, k, j);
    for (int i = k + 1; i < m; i++)
        along += times(conjugate(times(scale, get(a, in_a, i, k))), get(x, in_x, i, j));
    along = times(weight, along);
    put(x, in_x, k, j, get(x, in_x, k, j) - along);
    for (int i = k + 1; i < m; i++)
        put(x, in_x, i, j, get(x, in_x, i, j) - times(along, times(scale, get(a, in_a, i, k))));
}

// Householder's QR, stored as LAPACK stores it.
__kernel void least_squares(int m, int n, int columns, __global R *a, long4 in_all_a, long step_a, __global R *x,
                            long4 in_all_x, long step_x, __global int *verdicts, long4 in_verdicts)
{
    const long4 in_a = of_group(in_all_a, step_a), in_x = of_group(in_all_x, step_x);
    for (int k = 0; k < n; k++) {
        const R2 head = get(a, in_a, k, k);
        R below = fabs(head.y);
        for (int i = k + 1; i < m; i++)
            below = hypot(below, hypot(get(a, in_a, i, k).x, get(a, in_a, i, k).y));
        const R2 image = below == 0 ? head : (R2)(-copysign(hypot(head.x, below), head.x), 0);
        const R2 weight = below == 0 ? (R2)0 : conjugate(image - head) / image.x;
        const R2 scale = below == 0 ? (R2)0 : over((R2)(1, 0), head - image);
        for (int j = k + 1 + get_local_id(0); j < n; j += get_local_size(0))
            reflect(m, k, weight, scale, a, in_a, a, in_a, j);
        for (int j = get_local_id(0); j < columns; j += get_local_size(0))
            reflect(m, k, weight, scale, a, in_a, x, in_x, j);
        barrier(CLK_GLOBAL_MEM_FENCE);
        for (int i = k + get_local_id(0); i < m; i += get_local_size(0))
            put(a, in_a, i, k, i == k ? image : times(scale, get(a, in_a, i, k)));
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    for (int j = get_local_id(0); j < columns; j += get_local_size(0))
        substitute(n, a, in_a, 0, 0, x, in_x, j);
    give_verdict(n, a, in_a, verdicts, in_verdicts);
}

)
