// cuRAND's host calls give NVIDIA's numbers, whatever mix of kinds, lengths, seeds and offsets came before.
// nvcc: -lcurand
// tolerance: 1e-4
#include <curand.h>
#include <stdio.h>
#include <vector>

static curandGenerator_t generator;
static bool on_host;

template <class T, class Fill> void show(const char *kind, size_t n, Fill fill)
{
    std::vector<T> numbers(n);
    T *place = numbers.data();
    if (!on_host)
        cudaMalloc(&place, n * sizeof(T));
    const int status = fill(place);
    if (!on_host) {
        cudaMemcpy(numbers.data(), place, n * sizeof(T), cudaMemcpyDeviceToHost);
        cudaFree(place);
    }
    printf("%s %zu status %d", kind, n, status);
    if (status == 0 && T(0.5) == 0) {
        unsigned hash = 0;
        for (T number : numbers)
            hash = hash * 31 + unsigned(number);
        printf(" hash x%x", hash);
    } else if (status == 0) {
        printf(" %.6e %.6e %.6e", double(numbers[0]), double(numbers[n / 2]), double(numbers[n - 1]));
    }
    printf("\n");
}

static void draw(int kind, size_t n)
{
    const curandGenerator_t g = generator;
    switch (kind % 7) {
    case 0:
        return show<unsigned>("words", n, [&](auto out) { return curandGenerate(g, out, n); });
    case 1:
        return show<double>("double", n, [&](auto out) { return curandGenerateUniformDouble(g, out, n); });
    case 2:
        return show<float>("normal", n, [&](auto out) { return curandGenerateNormal(g, out, n, 10, 2); });
    case 3:
        return show<float>("float", n, [&](auto out) { return curandGenerateUniform(g, out, n); });
    case 4:
        return show<double>("normal double", n, [&](auto out) { return curandGenerateNormalDouble(g, out, n, 9, 1); });
    case 5:
        return show<float>("log", n, [&](auto out) { return curandGenerateLogNormal(g, out, n, 1, 0.5f); });
    default:
        return show<double>("log double", n,
                            [&](auto out) { return curandGenerateLogNormalDouble(g, out, n, 1, 0.5); });
    }
}

int main(int count, char **)
{
    // With an argument both rounds fill host memory, which needs no device.
    for (int round = 0; round < 6; round++) {
        on_host = round < 2 || round == 4 || count > 1;
        const curandRngType_t type = round >= 4  ? CURAND_RNG_PSEUDO_MRG32K3A
                                     : round % 2 ? CURAND_RNG_PSEUDO_PHILOX4_32_10
                                                 : CURAND_RNG_PSEUDO_DEFAULT;
        (on_host ? curandCreateGeneratorHost : curandCreateGenerator)(&generator, type);
        if (round == 5)
            curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_LEGACY);
        draw(0, 5);
        curandSetPseudoRandomGeneratorSeed(generator, 0x123456789abcull + round);
        for (int kind = 0; kind < 8; kind++)
            draw(kind, round < 2 || round >= 4 ? 300002 : 1100002);
        draw(2, 7);
        curandSetPseudoRandomGeneratorSeed(generator, 77);
        draw(0, 9000);
        for (int kind = 0; kind < 5; kind++) {
            curandSetGeneratorOffset(generator, 5000000001ull + kind);
            draw(kind, 10000);
        }
        printf("order %d\n", curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_DEFAULT));
        printf("seeds %d\n", curandGenerateSeeds(generator));
        draw(0, 10);
        printf("destroyed %d\n", curandDestroyGenerator(generator));
    }
    printf("no such type %d\n", curandCreateGeneratorHost(&generator, curandRngType_t(7)));
}
