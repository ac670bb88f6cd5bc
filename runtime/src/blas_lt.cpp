// cuBLASLt. The product is formed in packed scratch memory, where the bias and the activation follow as passes of their
// own. Its handles are cuBLAS's, which programs cast to them.
#include <cstring>

#include "blas_types.h"

#include "cublasLt.h"

namespace clport::blas
{
namespace
{

using Layout = cublasLtMatrixLayoutOpaque_t;
using Description = cublasLtMatmulDescOpaque_t;

template <class T> T *create(T **handle) { return handle ? *handle = new T : nullptr; }

// Where an attribute is kept. It has no bytes if there is none such.
struct Field {
    void *place = nullptr;
    size_t bytes = 0;

    Field() = default;
    template <class T> Field(T *member) : place(member), bytes(sizeof *member) {}
};

Field field_of(Layout &it, unsigned attribute)
{
    const Field all[] = {&it.type, &it.order, &it.rows, &it.columns, &it.ld, &it.batch_count, &it.batch_stride};
    return attribute < std::size(all) ? all[attribute] : Field();
}

Field field_of(Description &it, unsigned attribute)
{
    const Field all[] = {
        &it.compute_type, &it.scale_type, &it.pointer_mode, &it.op_a,      &it.op_b, {}, {}, &it.epilogue, &it.bias, {},
        &it.bias_stride,  &it.aux,        &it.aux_ld,       &it.aux_stride};
    if (attribute == CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE)
        return &it.bias_type;
    return attribute < std::size(all) ? all[attribute] : Field();
}

Field field_of(cublasLtMatmulPreferenceOpaque_t &it, unsigned attribute)
{
    return attribute == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES ? &it.workspace_bytes : Field();
}

template <class T> Status set(T *owner, unsigned attribute, const void *value, size_t bytes)
{
    const Field field = owner ? field_of(*owner, attribute) : Field();
    if (!field.place || !value || bytes != field.bytes)
        return CUBLAS_STATUS_INVALID_VALUE;
    std::memcpy(field.place, value, bytes);
    return CUBLAS_STATUS_SUCCESS;
}

// With no room, it only says how much is needed.
template <class T> Status get(T *owner, unsigned attribute, void *value, size_t room, size_t *bytes)
{
    const Field field = owner ? field_of(*owner, attribute) : Field();
    if (!field.place || (room == 0 ? !bytes : !value || room != field.bytes))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (bytes)
        *bytes = field.bytes;
    if (room > 0)
        std::memcpy(value, field.place, room);
    return CUBLAS_STATUS_SUCCESS;
}

Type checked_type(const Description *it, const Layout *a, const Layout *b, const Layout *c, const Layout *d)
{
    demand(it && a && b && c && d);
    for (const Layout *layout : {a, b, c, d}) {
        demand(unsigned(layout->order) <= CUBLASLT_ORDER_ROW && layout->batch_count == d->batch_count &&
               d->batch_count > 0);
        demand(layout->rows >= 0 && layout->columns >= 0 &&
               layout->ld >= (layout->order ? layout->columns : layout->rows));
        demand(std::max({layout->rows, layout->columns, layout->ld}) <= INT_MAX, CUBLAS_STATUS_NOT_SUPPORTED);
    }
    demand(unsigned(it->op_a) <= CUBLAS_OP_C && unsigned(it->op_b) <= CUBLAS_OP_C && unsigned(it->pointer_mode) <= 1);
    demand(c->rows == d->rows && c->columns == d->columns && (it->op_a ? a->columns : a->rows) == d->rows &&
           (it->op_b ? b->rows : b->columns) == d->columns &&
           (it->op_a ? a->rows : a->columns) == (it->op_b ? b->columns : b->rows));
    const Type type = product_type(a->type, b->type, d->type, it->compute_type);
    const int function = it->epilogue & ~CUBLASLT_EPILOGUE_BIAS;
    demand_supported(c->type == d->type && (!type.is_complex || (function <= 1 && !a->order && !b->order)));
    demand(unsigned(function) <= CUBLASLT_EPILOGUE_RELU || function == CUBLASLT_EPILOGUE_GELU ||
               function == CUBLASLT_EPILOGUE_GELU_AUX,
           CUBLAS_STATUS_NOT_SUPPORTED);
    return type;
}

struct Matrices {
    const void *pointer;
    Layout layout;

    Operand operator[](long i) const
    {
        demand(pointer);
        const char *first = static_cast<const char *>(pointer) + i * layout.batch_stride * long(bytes_of(layout.type));
        return matrix_at(first, layout.ld, layout.order ? CUBLAS_OP_T : CUBLAS_OP_N);
    }

    // Stored by rows, a matrix is its transpose stored by columns.
    Op by_columns(int op) const { return !layout.order ? Op(op) : op ? CUBLAS_OP_N : CUBLAS_OP_T; }
};

void matmul(const Call &call, const Description &it, const void *alpha, Matrices a, Matrices b, const void *beta,
            Matrices c, Matrices d)
{
    const long m = d.layout.rows, n = d.layout.columns, k = it.op_a ? a.layout.rows : a.layout.columns;
    const long count = d.layout.batch_count;
    if (m == 0 || n == 0)
        return;
    // The sums are made in the result itself, if it has their type and order.
    const bool adds_itself = c.pointer == d.pointer && c.layout.order == d.layout.order && c.layout.ld == d.layout.ld &&
                             c.layout.batch_stride == d.layout.batch_stride;
    std::optional<Scratch> room;
    if (is_narrow(d.layout.type) || d.layout.order || (c.pointer == d.pointer && !adds_itself))
        room.emplace(call, m * n * count);
    demand(d.pointer);
    const void *sums = room ? room->pointer() : d.pointer;
    const long ld = room ? m : d.layout.ld, stride = room ? m * n : d.layout.batch_stride;
    const auto sum = [&](long i) {
        return matrix_at(static_cast<const char *>(sums) + i * stride * long(call.type.bytes), ld);
    };
    Product product =
        product_of(a.by_columns(it.op_a), b.by_columns(it.op_b), m, n, k, a.pointer, a.layout.ld, a.layout.batch_stride,
                   b.pointer, b.layout.ld, b.layout.batch_stride, sums, ld, stride, count);
    product.alpha = read_as(call, alpha, it.scale_type);
    product.beta = read_as(call, beta, it.scale_type);
    for (long i = 0; i < count && product.beta != 0.0 && (room || !adds_itself); i++)
        widen(call, c.layout.type, m, n, c[i], sum(i));
    const Widened left(call, product.a, a.layout.type), right(call, product.b, b.layout.type);
    multiply(call, product);

    // Where the result has 8 bits, the bias is a float.
    const int bias_type = it.bias_type >= 0 ? it.bias_type : d.layout.type == CUDA_R_8I ? CUDA_R_32F : d.layout.type;
    const bool has_bias = it.epilogue & CUBLASLT_EPILOGUE_BIAS;
    if (has_bias)
        demand_supported(is_narrow(bias_type) || working_type(bias_type).letter == call.type.letter);
    const Widened bias(call, it.bias, bias_type, has_bias ? (count - 1) * it.bias_stride + m : 0);
    const Matrices kept{it.aux, {d.layout.type, CUBLASLT_ORDER_COL, 0, m, n, it.aux_ld, it.aux_stride}};
    demand(!has_bias || it.bias);
    const bool keeps = (it.epilogue & CUBLASLT_EPILOGUE_GELU_AUX) == CUBLASLT_EPILOGUE_GELU_AUX;
    const bool has_function = it.epilogue & (CUBLASLT_EPILOGUE_RELU | CUBLASLT_EPILOGUE_GELU);
    for (long i = 0; i < count; i++) {
        Operand added = has_bias ? Operand{bias.at(i * it.bias_stride), 1, 0} : Operand{};
        if (has_bias && (keeps || !has_function))
            combine(call, Combining::Sum, m, n, sum(i), 1, sum(i), 1, std::exchange(added, {}));
        if (keeps) {
            demand(it.aux_ld >= m);
            narrow(call, d.layout.type, m, n, kept[i], sum(i));
        }
        if (has_function)
            combine(call, it.epilogue & CUBLASLT_EPILOGUE_RELU ? Combining::Relu : Combining::Gelu, m, n, sum(i), 1,
                    sum(i), 1, added);
        if (room)
            narrow(call, d.layout.type, m, n, d[i], sum(i));
    }
}

} // namespace
} // namespace clport::blas

namespace blas = clport::blas;

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle)
{
    return cublasCreate_v2(reinterpret_cast<cublasHandle_t *>(handle));
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle)
{
    return cublasDestroy_v2(reinterpret_cast<cublasHandle_t>(handle));
}

cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t layout, cudaDataType type, uint64_t rows,
                                        uint64_t columns, int64_t ld)
{
    if (!layout)
        return CUBLAS_STATUS_INVALID_VALUE;
    *layout = {type, CUBLASLT_ORDER_COL, 1, int64_t(rows), int64_t(columns), ld, 0};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t ld)
{
    return cublasLtMatrixLayoutInit(blas::create(layout), type, rows, columns, ld);
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout)
{
    delete layout;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute, const void *value,
                                                size_t bytes)
{
    return blas::set(layout, attribute, value, bytes);
}

cublasStatus_t cublasLtMatrixLayoutGetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute, void *value, size_t room,
                                                size_t *bytes)
{
    return blas::get(layout, attribute, value, room, bytes);
}

cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t description, cublasComputeType_t compute, cudaDataType scale)
{
    if (!description)
        return CUBLAS_STATUS_INVALID_VALUE;
    *description = {compute, scale, 0, 0, 0, CUBLASLT_EPILOGUE_DEFAULT, -1, nullptr, nullptr, 0, 0, 0};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *description, cublasComputeType_t compute,
                                        cudaDataType scale)
{
    return cublasLtMatmulDescInit(blas::create(description), compute, scale);
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t description)
{
    delete description;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t description,
                                              cublasLtMatmulDescAttributes_t attribute, const void *value, size_t bytes)
{
    return blas::set(description, attribute, value, bytes);
}

cublasStatus_t cublasLtMatmulDescGetAttribute(cublasLtMatmulDesc_t description,
                                              cublasLtMatmulDescAttributes_t attribute, void *value, size_t room,
                                              size_t *bytes)
{
    return blas::get(description, attribute, value, room, bytes);
}

cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t preference)
{
    if (!preference)
        return CUBLAS_STATUS_INVALID_VALUE;
    *preference = {};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *preference)
{
    return cublasLtMatmulPreferenceInit(blas::create(preference));
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference)
{
    delete preference;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t attribute, const void *value,
                                                    size_t bytes)
{
    return blas::set(preference, attribute, value, bytes);
}

cublasStatus_t cublasLtMatmulPreferenceGetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t attribute, void *value,
                                                    size_t room, size_t *bytes)
{
    return blas::get(preference, attribute, value, room, bytes);
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t description,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t, int wanted,
                                              cublasLtMatmulHeuristicResult_t *results, int *count)
{
    return blas::with_handle(reinterpret_cast<cublasHandle_t>(handle), {}, [&](const blas::Call &) {
        blas::demand(wanted > 0 && results && count);
        *count = 0;
        blas::checked_type(description, a, b, c, d);
        *results = {};
        *count = 1;
    });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t description, const void *alpha,
                              const void *a, cublasLtMatrixLayout_t layout_a, const void *b,
                              cublasLtMatrixLayout_t layout_b, const void *beta, const void *c,
                              cublasLtMatrixLayout_t layout_c, void *d, cublasLtMatrixLayout_t layout_d,
                              const cublasLtMatmulAlgo_t *, void *, size_t, cudaStream_t stream)
{
    return blas::with_handle(reinterpret_cast<cublasHandle_t>(handle), {}, [&](const blas::Call &) {
        const blas::Type type = blas::checked_type(description, layout_a, layout_b, layout_c, layout_d);
        cublasContext settings{stream, cublasPointerMode_t(description->pointer_mode)};
        blas::matmul({settings, type}, *description, alpha, {a, *layout_a}, {b, *layout_b}, beta, {c, *layout_c},
                     {d, *layout_d});
    });
}
