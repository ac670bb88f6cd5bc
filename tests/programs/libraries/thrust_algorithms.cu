// Each of Thrust's algorithms, on the device and on the host, at sizes around the edges of tiles.
// nvcc: --extended-lambda
#include <algorithm>
#include <cstdio>
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/logical.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>

struct Odd {
    __host__ __device__ bool operator()(int v) { return v & 1; }
};
struct Mix {
    __host__ __device__ int operator()(int i) const { return (i + 7) * 2654435761u >> 26; }
};
struct Nine {
    __host__ __device__ int operator()() const { return 9; }
};

static unsigned hash;
static void note(long long value) { hash = hash * 33 + unsigned(value); }
template <class It> void note(It first, It last)
{
    note(last - first);
    for (int item : thrust::host_vector<int>(first, last))
        note(item);
}
static void show(const char *group)
{
    printf(" %s x%x", group, hash);
    hash = 0;
}

#define ALL(v) v.begin(), v.end()

template <class Vector> void maps(const Vector &a, const Vector &backwards)
{
    Vector b = a, c(a.size(), 5);
    thrust::transform_if(ALL(a), b.begin(), thrust::negate<int>(), Odd());
    thrust::transform_if(ALL(a), backwards.begin(), c.begin(), thrust::negate<int>(), Odd());
    thrust::transform_if(ALL(a), b.begin(), backwards.begin(), b.begin(), thrust::multiplies<int>(), Odd());
    thrust::replace(ALL(b), 4, 400);
    thrust::reverse(ALL(b));
    thrust::adjacent_difference(ALL(b), b.begin());
    thrust::swap_ranges(ALL(b), c.begin());
    note(ALL(b));
    note(ALL(c));
    thrust::generate(ALL(b), Nine());
    thrust::gather_if(ALL(backwards), a.begin(), backwards.begin(), b.begin(), Odd());
    thrust::scatter_if(ALL(a), backwards.begin(), a.begin(), c.begin());
    note(ALL(b));
    note(ALL(c));
    thrust::reverse_copy(ALL(a), thrust::make_transform_output_iterator(b.begin(), Mix()));
    note(ALL(b));
    show("maps");
}

template <class Vector> void reductions(const Vector &a, const Vector &backwards)
{
    note(thrust::reduce(ALL(a)));
    note(thrust::count(ALL(a), 3));
    note(thrust::find(ALL(a), 17) - a.begin());
    note(thrust::find_if_not(ALL(a), Odd()) - a.begin());
    note(thrust::any_of(ALL(a), Odd()) + 2 * thrust::all_of(ALL(a), Odd()) + 4 * thrust::none_of(ALL(a), Odd()));
    note(thrust::equal(ALL(a), a.begin()) + 2 * (a == backwards));
    note(thrust::is_sorted_until(ALL(a)) - a.begin());
    note(thrust::is_sorted(ALL(backwards), thrust::greater<int>()));
    const auto ends = thrust::minmax_element(ALL(a));
    note(ends.first - a.begin());
    note(ends.second - a.begin());
    show("reductions");
}

template <class Vector> void scans(const Vector &a)
{
    Vector b = a, keys = a;
    thrust::transform_inclusive_scan(ALL(a), b.begin(), Mix(), thrust::plus<int>());
    note(ALL(b));
    thrust::transform_exclusive_scan(ALL(a), b.begin(), Mix(), 3, thrust::maximum<int>());
    note(ALL(b));
    thrust::transform(ALL(a), keys.begin(), thrust::placeholders::_1 / 60);
    thrust::exclusive_scan_by_key(ALL(keys), a.begin(), b.begin(), 11);
    note(ALL(b));
    Vector runs(a.size());
    const auto ends = thrust::reduce_by_key(ALL(keys), thrust::constant_iterator<int>(1), runs.begin(), b.begin());
    note(runs.begin(), ends.first);
    note(b.begin(), ends.second);
    show("scans");
}

template <class Vector> void selections(const Vector &a, const Vector &backwards)
{
    Vector b = a, c = backwards;
    note(b.begin(), thrust::remove(ALL(b), 7));
    note(b.begin(), thrust::remove_copy_if(ALL(a), backwards.begin(), b.begin(), Odd()));
    b = a;
    note(thrust::stable_partition(ALL(b), Odd()), b.end());
    note(ALL(b));
    thrust::transform(ALL(a), b.begin(), Odd());
    const auto ends = thrust::unique_by_key(ALL(b), c.begin());
    note(b.begin(), ends.first);
    note(c.begin(), ends.second);
    show("selections");
}

template <class Vector> void orders(const Vector &a, const Vector &backwards)
{
    Vector b = a, c = backwards, d = backwards, merged(2 * a.size());
    thrust::stable_sort_by_key(ALL(b), thrust::make_zip_iterator(thrust::make_tuple(c.begin(), d.rbegin())));
    note(ALL(c));
    note(ALL(d));
    const auto range = thrust::equal_range(ALL(b), 20);
    note(range.first, range.second);
    note(thrust::binary_search(ALL(b), 21));
    thrust::binary_search(ALL(b), ALL(backwards), d.begin());
    note(ALL(d));
    note(merged.begin(), thrust::merge(ALL(b), backwards.rbegin(), backwards.rend(), merged.begin()));
    b = a;
    const auto pairs = thrust::make_zip_iterator(thrust::make_tuple(b.begin(), c.begin()));
    thrust::sort(pairs, pairs + b.size());
    note(ALL(c));
    show("orders");
}

template <class Vector> void run(int n)
{
    Vector a(n), backwards(n);
    thrust::tabulate(ALL(a), Mix());
    thrust::sequence(ALL(backwards), n - 1, -1);
    printf("%d", n);
    maps(a, backwards);
    reductions(a, backwards);
    scans(a);
    selections(a, backwards);
    orders(a, backwards);
    printf("\n");
}

int main()
{
    for (int n : {0, 1, 9, 257, 2048, 2049, 20001}) {
        run<thrust::device_vector<int>>(n);
        run<thrust::host_vector<int>>(n);
    }
    // This many tiles need a scan of a scan of their totals.
    thrust::device_vector<int> many(4300000, 1);
    thrust::exclusive_scan(ALL(many), many.begin());
    printf("long %d\n", thrust::equal(ALL(many), thrust::counting_iterator<int>(0)));
}
