// Products of real matrices that are too small to fill the device. CLBlast's tiles leave most of a GPU idle for them,
// and its call takes as long as three launches.
#include "blas_launch.h"
#include "blas_routines.h"

namespace clport::blas
{
namespace
{

#include "blas_product_kernels.cl"

constexpr long SIDE = 16, MOST_TILES_A_UNIT = 4;

} // namespace

bool multiply_if_small(const Call &call, const Product &it)
{
    if (call.type.is_complex || it.c.count != 1)
        return false;
    const long tiles = (it.m + SIDE - 1) / SIDE * ((it.n + SIDE - 1) / SIDE);
    const Operand a = matrix_at(it.a.first.pointer, it.a.first.ld, it.op_a),
                  b = matrix_at(it.b.first.pointer, it.b.first.ld, it.op_b ? CUBLAS_OP_N : CUBLAS_OP_T),
                  c = matrix_at(it.c.first.pointer, it.c.first.ld);
    bool is_small = false;
    call.enqueue([&](runtime::Context &context, cl_command_queue queue) {
        const runtime::Device &device = context.device;
        is_small = tiles <= MOST_TILES_A_UNIT * device.query<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS) &&
                   device.block_threads >= SIDE * SIDE && a.pointer && b.pointer && c.pointer;
        if (!is_small)
            return;
        Launch launch(call, context, queue, PRODUCT_KERNELS, "product");
        launch.plain(it.m).plain(it.n).plain(it.k).scalar(it.alpha).operand(a, it.m, it.k).operand(b, it.n, it.k);
        launch.scalar(it.beta).operand(c, it.m, it.n).start_groups(tiles, SIDE * SIDE);
    });
    return is_small;
}

} // namespace clport::blas
