// Thrust's containers, references, tuples, complex numbers and random numbers.
// nvcc: --extended-lambda
#include <algorithm>
#include <cstdio>
#include <iostream>
#include <iterator>
#include <list>
#include <thrust/complex.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/random.h>
#include <thrust/sequence.h>
#include <thrust/shuffle.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/zip_function.h>

using Z = thrust::complex<float>;

struct Draws {
    __host__ __device__ float4 operator()(int i) const
    {
        thrust::default_random_engine engine(i % 2 * 99);
        engine.discard(1000003ull * i);
        thrust::uniform_real_distribution<float> real(2, 5);
        thrust::uniform_int_distribution<int> whole(-10, 1000);
        thrust::normal_distribution<float> normal(9, 2);
        const float a = real(engine), b = whole(engine), c = normal(engine);
        return make_float4(a, b, c, engine() % 1000);
    }
};

struct Formula {
    __host__ __device__ Z operator()(Z z) const
    {
        Z w = thrust::sqrt(-z) * 2.0f + thrust::exp(z / Z(3, 1)) - 1.0f / thrust::conj(z);
        w *= thrust::pow(z, 1.5f) + thrust::sin(z) - thrust::cos(thrust::log(z));
        return w + thrust::polar(thrust::abs(z), thrust::norm(z));
    }
};

struct Product {
    __host__ __device__ void operator()(int a, double b, double &c) const { c = a * b; }
};

template <class Vector> void show(const Vector &v)
{
    thrust::copy(v.begin(), v.end(), std::ostream_iterator<typename Vector::value_type>(std::cout, " "));
    std::cout << "of " << v.size() << std::endl;
}

int main()
{
    const std::list<short> list{4, 5, 6};
    thrust::device_vector<int> a(list.begin(), list.end());
    a.insert(a.begin() + 1, list.begin(), list.end());
    a.push_back(a[0]++);
    a[2] *= a[3];
    a[0] = a[5];
    a.reserve(100);
    a.erase(a.begin() + 1);
    a.shrink_to_fit();
    show(a);
    std::cout << a.front() << ' ' << (a[1] > a[2]) << ' ' << *a.rbegin() << ' ' << a.capacity() << std::endl;

    thrust::device_vector<double> b = a, c(a.size());
    const auto zipped = thrust::make_zip_iterator(thrust::make_tuple(a.cbegin(), b.begin(), c.begin()));
    thrust::for_each(zipped, zipped + a.size(), thrust::make_zip_function(Product()));
    show(c);
    int first;
    double second, third;
    thrust::tie(first, second, third) = thrust::tuple<int, double, double>(zipped[1]);
    printf("tied %d %g %g\n", first, second, third);

    thrust::device_vector<bool> flags(5, true);
    flags[3] = false;
    show(thrust::host_vector<bool>(flags));

    const thrust::device_ptr<float4> drawn = thrust::device_malloc<float4>(4);
    thrust::transform(thrust::counting_iterator<int>(0), thrust::counting_iterator<int>(4), drawn, Draws());
    for (int i = 0; i < 4; i++) {
        for (float4 v : {float4(drawn[i]), Draws()(i)})
            printf("drawn %.5e %.0f %.5e %.0f\n", v.x, v.y, v.z, v.w);
    }
    thrust::device_free(drawn);

    thrust::device_vector<Z> z(std::vector<Z>{{1, 2}, {-0.5f, 0.25f}, {2, -1}});
    const Z sum = thrust::transform_reduce(z.begin(), z.end(), Formula(), Z(0), thrust::plus<Z>());
    printf("complex %.5e %.5e\n", sum.real(), sum.imag());

    thrust::device_vector<int> cards(500), again(500);
    thrust::sequence(cards.begin(), cards.end());
    const thrust::device_vector<int> in_order = again = cards;
    thrust::default_random_engine engine(4);
    thrust::shuffle(cards.begin(), cards.end(), engine);
    thrust::shuffle(thrust::device, again.begin(), again.end(), engine);
    printf("shuffled %d differently %d", cards != in_order, cards != again);
    thrust::sort(cards.begin(), cards.end(), [] __host__ __device__(int x, int y) { return x < y; });
    printf(" whole %d\n", cards == in_order);

    try {
        thrust::device_vector<char> huge(size_t(1) << 50);
    } catch (const std::bad_alloc &) {
        printf("no room\n");
    }
}
