// Reductions and scans over a cooperative group. They cannot be translated yet, and are declared so that programs
// parse.
#ifndef CLPORT_COOPERATIVE_GROUPS_REDUCE_H
#define CLPORT_COOPERATIVE_GROUPS_REDUCE_H

#include "../cooperative_groups.h"

#define CLPORT_COLLECTIVE CLPORT_UNSUPPORTED("reductions and scans over cooperative groups") __device__

namespace cooperative_groups
{

template <class T> struct plus {
    __device__ T operator()(T a, T b) const { return a + b; }
};
template <class T> struct less {
    __device__ T operator()(T a, T b) const { return b < a ? b : a; }
};
template <class T> struct greater {
    __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};
template <class T> struct bit_and {
    __device__ T operator()(T a, T b) const { return a & b; }
};
template <class T> struct bit_or {
    __device__ T operator()(T a, T b) const { return a | b; }
};
template <class T> struct bit_xor {
    __device__ T operator()(T a, T b) const { return a ^ b; }
};

template <class Group, class T, class Op> CLPORT_COLLECTIVE T reduce(Group group, T value, Op op);
template <class Group, class T, class Op = plus<T>>
CLPORT_COLLECTIVE T inclusive_scan(Group group, T value, Op op = Op());
template <class Group, class T, class Op = plus<T>>
CLPORT_COLLECTIVE T exclusive_scan(Group group, T value, Op op = Op());

} // namespace cooperative_groups

#undef CLPORT_COLLECTIVE

#endif
