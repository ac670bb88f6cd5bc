// Selection, and work on runs of equal keys, as the inputs and sinks of scans.
#pragma once

#include "executors.cuh"

namespace clport::parallel
{

// 1 where a test holds, and 0 elsewhere.
template <class In, class Test> struct Passes {
    In in;
    Test test;

    __host__ __device__ Index operator[](Index i) { return test(in[i]) ? 1 : 0; }
};

struct IsTrue {
    template <class T> __host__ __device__ bool operator()(const T &value) const { return static_cast<bool>(value); }
};

// 1 at the first key of each run.
template <class Keys, class Same> struct Heads {
    Keys keys;
    Same same;

    __host__ __device__ Index operator[](Index i) { return i > 0 && same(keys[i - 1], keys[i]) ? 0 : 1; }
};

struct AddCounts {
    __host__ __device__ Index operator()(Index a, Index b) const { return a + b; }
};

// An output that keeps nothing.
struct Nowhere {
    __host__ __device__ const Nowhere &operator[](Index) const { return *this; }
    template <class T> __host__ __device__ void operator=(const T &) const {}
};

// Takes the scan of ones and zeros, and sends items one way or the other in their order.
template <class In, class Chosen, class Others, class Count> struct Split {
    In in;
    Chosen chosen;
    Others others;
    Count count;
    Index n;

    __host__ __device__ void operator()(Index i, Index before, Index with)
    {
        if (with > (i > 0 ? before : 0))
            chosen[with - 1] = in[i];
        else
            others[i - with] = in[i];
        if (i == n - 1)
            count[0] = with;
    }
};

// How many runs start in a stretch of items, and the total of its last one.
template <class T> struct Stretch {
    Index heads;
    T total;
};

template <class T, class Marks, class Values> struct Stretches {
    Marks heads;
    Values values;

    __host__ __device__ Stretch<T> operator[](Index i) { return {heads[i], static_cast<T>(values[i])}; }
};

template <class T, class Op> struct JoinStretches {
    Op op;

    __host__ __device__ Stretch<T> operator()(Stretch<T> a, Stretch<T> b)
    {
        if (b.heads == 0)
            b.total = op(a.total, b.total);
        b.heads += a.heads;
        return b;
    }
};

template <class T, class Keys, class KeysOut, class TotalsOut, class Count> struct StoreRuns {
    Keys keys;
    KeysOut keys_out;
    TotalsOut totals_out;
    Count count;
    Index n;

    __host__ __device__ void operator()(Index i, const Stretch<T> &before, const Stretch<T> &with)
    {
        if (i == 0 || with.heads > before.heads) {
            keys_out[with.heads - 1] = keys[i];
            if (i > 0)
                totals_out[with.heads - 2] = before.total;
        }
        if (i == n - 1) {
            totals_out[with.heads - 1] = with.total;
            count[0] = with.heads;
        }
    }
};

template <class T, class Out> struct StoreInRun {
    Out out;

    __host__ __device__ void operator()(Index i, const Stretch<T> &, const Stretch<T> &with) { out[i] = with.total; }
};

template <class T, class Out, class Op> struct StoreBeforeInRun {
    Out out;
    T first;
    Op op;

    __host__ __device__ void operator()(Index i, Stretch<T> before, const Stretch<T> &with)
    {
        if (i == 0 || with.heads > before.heads)
            out[i] = first;
        else
            out[i] = static_cast<T>(op(first, before.total));
    }
};

} // namespace clport::parallel
