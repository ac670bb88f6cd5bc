// Which mixes of types cuBLAS's routines take, and the conversions between them.
#include "blas_types.h"

namespace clport::blas
{
namespace
{

bool is_16_bits(int type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }

long reach_of(const Strided &it, int type)
{
    demand_supported(!is_narrow(type) || it.stride >= 0);
    const Stored &one = it.first;
    return one.rows * one.columns * it.count == 0 ? 0
                                                  : (it.count - 1) * it.stride + (one.columns - 1) * one.ld + one.rows;
}

} // namespace

void demand_supported(bool condition)
{
    if (!condition)
        runtime::report(
            "cuBLAS on OpenCL does not have this mix of types.\n  Use one floating-point type throughout, or "
            "narrower inputs with a float result.");
    demand(condition, CUBLAS_STATUS_NOT_SUPPORTED);
}

bool is_narrow(int type) { return is_16_bits(type) || type == CUDA_R_8I || type == CUDA_R_32I; }

size_t bytes_of(int type)
{
    return type == CUDA_R_8I ? 1 : is_16_bits(type) ? 2 : type == CUDA_R_32I ? 4 : working_type(type).bytes;
}

Type working_type(int type)
{
    const bool is_double = type == CUDA_R_64F || type == CUDA_C_64F,
               is_complex = type == CUDA_C_32F || type == CUDA_C_64F;
    demand_supported(is_double || is_complex || type == CUDA_R_32F || is_16_bits(type));
    const Type types[] = {type_of<float>, type_of<double>, type_of<cuComplex>, type_of<cuDoubleComplex>};
    return types[is_double + 2 * is_complex];
}

Type product_type(int type_a, int type_b, int type_c, int compute)
{
    demand_supported(type_a == type_b);
    // A double holds these sums exactly.
    if (compute == CUBLAS_COMPUTE_32I || compute == CUDA_R_32I) {
        demand_supported(type_a == CUDA_R_8I && (type_c == CUDA_R_32I || type_c == CUDA_R_8I));
        return type_of<double>;
    }
    const bool in_double = compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC ||
                           compute == CUDA_R_64F || compute == CUDA_C_64F;
    demand_supported(type_c == type_a || (type_c == CUDA_R_32F && (is_16_bits(type_a) || type_a == CUDA_R_8I)));
    demand_supported(in_double == working_type(type_c).is_double);
    return working_type(type_c);
}

Scalar read_as(const Call &call, const void *scalar, int type)
{
    if (!is_narrow(type))
        return call.read(scalar, working_type(type));
    if (type == CUDA_R_32I) {
        int value;
        call.fetch(&value, scalar, sizeof value);
        return value;
    }
    demand_supported(is_16_bits(type));
    unsigned short bits;
    call.fetch(&bits, scalar, sizeof bits);
    return type == CUDA_R_16F ? __half2float(__ushort_as_half(bits)) : __bfloat162float(__ushort_as_bfloat16(bits));
}

void answer_as(const Call &call, void *result, Scalar value, int type)
{
    const std::complex<float> single(value);
    const unsigned short bits = type == CUDA_R_16F ? __half_as_ushort(__float2half(single.real()))
                                                   : __bfloat16_as_ushort(__float2bfloat16(single.real()));
    const void *source = is_narrow(type) ? &bits : call.type.is_double ? (const void *)&value : &single;
    call.answer(result, source, bytes_of(type));
}

void widen(const Call &call, int type, long m, long n, Operand given, Operand wide)
{
    if (is_narrow(type))
        convert(call, type, bytes_of(type), true, m, n, given, wide);
    else
        combine(call, Combining::Copy, m, n, wide, 1, given);
}

void narrow(const Call &call, int type, long m, long n, Operand given, Operand wide)
{
    if (is_narrow(type))
        convert(call, type, bytes_of(type), false, m, n, given, wide);
    else
        combine(call, Combining::Copy, m, n, given, 1, wide);
}

Widened::Widened(const Call &call, const void *data, int type, long count) : call_(call), data_(data), type_(type)
{
    if (is_narrow(type) && count > 0)
        widen(call, type, count, 1, {data, 1}, {copy_.emplace(call, count), 1});
}

Widened::Widened(const Call &call, Strided &matrices, int type)
    : Widened(call, matrices.first.pointer, type, reach_of(matrices, type))
{
    matrices.first.pointer = at(0);
}

void Widened::store(long first, long m, long n, long ld) const
{
    if (copy_)
        narrow(call_, type_, m, n, matrix_at(static_cast<const char *>(data_) + first * bytes_of(type_), ld),
               matrix_at(at(first), ld));
}

} // namespace clport::blas
