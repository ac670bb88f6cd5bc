// The solvers of cuBLAS that CLBlast lacks: for banded and packed triangles, and for batches of small matrices.
#include "blas_launch.h"
#include "blas_routines.h"

namespace clport::blas
{
namespace
{

#include "blas_solver_kernels.cl"

constexpr Type INTEGERS{'N', sizeof(int), false, false};
// Every device has 32 KB of local memory, of which a driver may keep some.
constexpr size_t LARGEST_HELD = 24 * runtime::KB;

// These numbers are the kernel's too.
enum class Packing { Lower = -1, Bands, Upper };

void solve_triangle(const Call &call, Packing packing, Part part, Op op, Diagonal diagonal, int n, int bands, Operand a,
                    long reach, Operand x)
{
    demand_valid(part, op, diagonal);
    demand(n >= 0 && x.down != 0);
    if (n == 0)
        return;
    demand(a.pointer && x.pointer);
    const bool is_transposed = op != CUBLAS_OP_N;
    a.is_conjugated = op == CUBLAS_OP_C;
    call.enqueue([&](runtime::Context &context, cl_command_queue queue) {
        Launch launch(call, context, queue, SOLVER_KERNELS, "solve_triangle");
        launch.plain(packing).plain<cl_int>(is_transposed);
        launch.plain<cl_int>((part == CUBLAS_FILL_MODE_LOWER) != is_transposed);
        launch.plain<cl_int>(diagonal == CUBLAS_DIAG_UNIT).plain(n).plain(bands);
        launch.reaching(a, reach).operand(x, n).start_groups(1);
    });
}

template <class T>
Status tbsv(cublasHandle_t handle, Part part, Op op, Diagonal diagonal, int n, int k, const T *a, int lda, T *x,
            int incx)
{
    return typed<T>(handle, [&](const Call &call) {
        demand(k >= 0 && lda > k);
        // Each column is stored one place higher than the one before.
        const Operand band{a && part == CUBLAS_FILL_MODE_UPPER ? a + k : a, 1, lda - 1};
        solve_triangle(call, Packing::Bands, part, op, diagonal, n, k, band, (n - 1L) * lda + 1, vector_at(x, n, incx));
    });
}

template <class T>
Status tpsv(cublasHandle_t handle, Part part, Op op, Diagonal diagonal, int n, const T *a, T *x, int incx)
{
    return typed<T>(handle, [&](const Call &call) {
        solve_triangle(call, part == CUBLAS_FILL_MODE_UPPER ? Packing::Upper : Packing::Lower, part, op, diagonal, n, n,
                       {a, 1}, n * (n + 1L) / 2, vector_at(x, n, incx));
    });
}

// Gives `work` each run of a batch whose matrices are evenly spaced, and the number of its first. The pointers of `a`
// and `b` are to lists in device memory.
template <class Work> void for_runs(const Call &call, Stored a, Stored b, int count, Work work)
{
    demand(a.pointer && b.pointer);
    const auto of_a = listed<const char *>(call, a.pointer, count);
    const auto of_b = b.pointer == a.pointer ? of_a : listed<const char *>(call, b.pointer, count);
    Strided run_a{a, 0, count}, run_b{b, 0, count};
    if (find_stride(call, of_a, call.type.bytes, run_a) && find_stride(call, of_b, call.type.bytes, run_b))
        return work(run_a, run_b, 0L);
    for (long i = 0; i < count; i++) {
        a.pointer = of_a[i];
        b.pointer = of_b[i];
        work(Strided{a, 0, 1}, Strided{b, 0, 1}, i);
    }
}

void pass(Launch &launch, const Strided &run, Op op = CUBLAS_OP_N)
{
    const Stored &first = run.first;
    const long reach = (run.count - 1) * run.stride + (first.columns - 1) * first.ld + first.rows;
    launch.reaching(matrix_at(first.pointer, first.ld, op), reach).plain(run.stride);
}

// Pivots or verdicts, which may be null: `each` of them for every matrix of a run.
void pass(Launch &launch, const int *integers, long each, long first, const Strided &run)
{
    launch.operand({integers ? integers + first * each : nullptr, 1}, each * run.count, 1, INTEGERS);
}

template <class T>
Status getrf(cublasHandle_t handle, int n, T *const *a, int lda, int *pivots, int *verdicts, int count)
{
    return typed<T>(handle, [&](const Call &call) {
        const Stored all = stored(a, n, n, lda);
        demand(count >= 0);
        if (n == 0 || count == 0)
            return;
        const int pitch = n | 1;
        const size_t bytes = size_t(n) * pitch * sizeof(T);
        const bool is_held = !call.type.is_complex && bytes <= LARGEST_HELD;
        for_runs(call, all, all, count, [&](const Strided &run, const Strided &, long first) {
            call.enqueue([&](runtime::Context &context, cl_command_queue queue) {
                Launch launch(call, context, queue, SOLVER_KERNELS, is_held ? "factor_held" : "factor");
                pass(launch.plain(n), run);
                pass(launch, pivots, n, first, run);
                pass(launch, verdicts, 1, first, run);
                if (is_held)
                    launch.local(bytes).plain(pitch);
                launch.start_groups(run.count);
            });
        });
    });
}

void solve_factored(const Call &call, bool inverts, Op op, Stored a, const int *pivots, Stored x, int *verdicts,
                    int count)
{
    demand(count >= 0);
    if (x.rows == 0 || x.columns == 0 || count == 0)
        return;
    for_runs(call, a, x, count, [&](const Strided &factors, const Strided &sides, long first) {
        call.enqueue([&](runtime::Context &context, cl_command_queue queue) {
            Launch launch(call, context, queue, SOLVER_KERNELS, "solve_factored");
            launch.plain<cl_int>(inverts).plain<cl_int>(op != CUBLAS_OP_N);
            pass(launch.plain<cl_int>(x.rows).plain<cl_int>(x.columns), factors, op);
            pass(launch, sides);
            pass(launch, pivots, x.rows, first, factors);
            pass(launch, verdicts, 1, first, factors);
            launch.start_groups(factors.count);
        });
    });
}

// Each of `are_valid` is for the argument with that number, as LAPACK counts them.
void check_arguments(int *info, std::initializer_list<std::pair<int, bool>> are_valid)
{
    demand(info);
    *info = 0;
    for (const auto &[number, is_valid] : are_valid) {
        *info = is_valid ? 0 : -number;
        demand(is_valid);
    }
}

template <class T>
Status getrs(cublasHandle_t handle, Op op, int n, int columns, const T *const *a, int lda, const int *pivots,
             T *const *b, int ldb, int *info, int count)
{
    return typed<T>(handle, [&](const Call &call) {
        const int least = std::max(n, 1);
        check_arguments(
            info,
            {{1, unsigned(op) <= CUBLAS_OP_C}, {2, n >= 0}, {3, columns >= 0}, {5, lda >= least}, {8, ldb >= least}});
        solve_factored(call, false, op, stored(a, n, n, lda), pivots, stored(b, n, columns, ldb), nullptr, count);
    });
}

template <class T>
Status getri(cublasHandle_t handle, int n, const T *const *a, int lda, const int *pivots, T *const *c, int ldc,
             int *verdicts, int count)
{
    return typed<T>(handle, [&](const Call &call) {
        solve_factored(call, true, CUBLAS_OP_N, stored(a, n, n, lda), pivots, stored(c, n, n, ldc), verdicts, count);
    });
}

template <class T>
Status gels(cublasHandle_t handle, Op op, int m, int n, int columns, T *const *a, int lda, T *const *c, int ldc,
            int *info, int *verdicts, int count)
{
    return typed<T>(handle, [&](const Call &call) {
        const int least = std::max(m, 1);
        check_arguments(info, {{2, m >= 0}, {3, n >= 0}, {4, columns >= 0}, {6, lda >= least}, {8, ldc >= least}});
        demand(count >= 0);
        demand(op == CUBLAS_OP_N && m >= n, CUBLAS_STATUS_NOT_SUPPORTED);
        if (n == 0 || columns == 0 || count == 0)
            return;
        const auto solve = [&](const Strided &matrices, const Strided &sides, long first) {
            call.enqueue([&](runtime::Context &context, cl_command_queue queue) {
                Launch launch(call, context, queue, SOLVER_KERNELS, "least_squares");
                pass(launch.plain(m).plain(n).plain(columns), matrices);
                pass(launch, sides);
                pass(launch, verdicts, 1, first, matrices);
                launch.start_groups(matrices.count);
            });
        };
        for_runs(call, stored(a, m, n, lda), stored(c, m, columns, ldc), count, solve);
    });
}

} // namespace
} // namespace clport::blas

CLPORT_BLAS_SOLVERS(CLPORT_BLAS_DEFINE)
