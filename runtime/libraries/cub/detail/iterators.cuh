// CUB's iterators, which are Thrust's under other names.
#pragma once

#include "../../thrust/detail/iterators.h"
#include "types.cuh"

namespace cub
{

template <class T, class = ptrdiff_t> using CountingInputIterator = thrust::counting_iterator<T>;
template <class T, class = ptrdiff_t> using ConstantInputIterator = thrust::constant_iterator<T>;
template <class = ptrdiff_t> using DiscardOutputIterator = thrust::discard_iterator<>;

template <class T, class Op, class In, class = ptrdiff_t>
using TransformInputIterator = thrust::transform_iterator<Op, In, T, T>;

} // namespace cub
