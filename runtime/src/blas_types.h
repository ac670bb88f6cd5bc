// Data whose type is named at run time. Numbers of 16 bits and integers are widened for the work.
#ifndef CLPORT_BLAS_TYPES_H
#define CLPORT_BLAS_TYPES_H

#include "blas_routines.h"

namespace clport::blas
{

// Says so if a mix of types is missing.
void demand_supported(bool condition);
bool is_narrow(int type);
size_t bytes_of(int type);
// The type in which real or complex data is worked on.
Type working_type(int type);
// The same for a product. `compute` is a cublasComputeType_t or a cudaDataType.
Type product_type(int type_a, int type_b, int type_c, int compute);

// These two follow the pointer mode.
Scalar read_as(const Call &call, const void *scalar, int type);
void answer_as(const Call &call, void *result, Scalar value, int type);

// Copy a matrix of `type` to one of the call's type, and back.
void widen(const Call &call, int type, long m, long n, Operand given, Operand wide);
void narrow(const Call &call, int type, long m, long n, Operand given, Operand wide);

// Some elements in the call's type: themselves, or a copy if they are narrow.
class Widened
{
public:
    Widened(const Call &call, const void *data, int type, long count);
    // All that a batch reaches. `matrices` then stands for the copy.
    Widened(const Call &call, Strided &matrices, int type);

    const char *at(long i) const { return static_cast<const char *>(copy_ ? *copy_ : data_) + i * call_.type.bytes; }
    // Brings an m by n matrix from element `first` on back from the copy.
    void store(long first, long m, long n, long ld) const;

private:
    const Call &call_;
    const void *data_;
    int type_;
    std::optional<Scratch> copy_;
};

} // namespace clport::blas

#endif
