// cuFFT against the sum that defines it, for sizes with large primes, sizes of 1, and data inside an allocation.
// nvcc: -lcufft
#include <complex>
#include <cstdio>
#include <cufft.h>
#include <vector>

using Z = std::complex<double>;

static void real_and_back(int nx, int ny, int nz)
{
    const int n = nx * ny * nz, half = nz / 2 + 1;
    double *reals;
    Z *spectrum;
    cudaMallocManaged(&reals, (n + 1) * sizeof *reals);
    cudaMallocManaged(&spectrum, nx * ny * half * sizeof *spectrum);
    for (int i = 0; i <= n; i++)
        reals[i] = i * 7919 % 101 / 50.0 - 1;
    const std::vector<double> given(reals + 1, reals + 1 + n);
    cufftHandle forward, back;
    size_t work;
    cufftCreate(&forward);
    int status = cufftMakePlan3d(forward, nx, ny, nz, CUFFT_D2Z, &work) | cufftPlan3d(&back, nx, ny, nz, CUFFT_Z2D);
    status |= cufftExecD2Z(forward, reals + 1, (cufftDoubleComplex *)spectrum);
    cudaDeviceSynchronize();
    int wrong = 0;
    for (int k = 0; k < nx * ny * half; k++) {
        Z sum = 0;
        for (int i = 0; i < n; i++) {
            const double turns = 1.0 * (i % nz) * (k % half) / nz + 1.0 * (i / nz % ny) * (k / half % ny) / ny +
                                 1.0 * (i / nz / ny) * (k / half / ny) / nx;
            sum += given[i] * std::polar(1.0, -2 * M_PI * turns);
        }
        wrong += !(std::abs(sum - spectrum[k]) < 1e-9);
    }
    status |= cufftExecZ2D(back, (cufftDoubleComplex *)spectrum, reals + 1);
    cudaDeviceSynchronize();
    for (int i = 0; i < n; i++)
        wrong += !(std::abs(reals[i + 1] / n - given[i]) < 1e-12);
    status |= cufftDestroy(forward) | cufftDestroy(back);
    printf("%d x %d x %d: status %d, %d wrong\n", nx, ny, nz, status, wrong);
}

// Two transforms of reals that start their allocation, apart from their spectra or in their rows.
static void plain_reals(std::vector<int> sizes, bool in_place)
{
    const int width = sizes.back(), half = width / 2 + 1, pitch = in_place ? 2 * half : width;
    int rows = 1;
    for (size_t i = 0; i + 1 < sizes.size(); i++)
        rows *= sizes[i];
    float *reals;
    cufftComplex *spectrum;
    cudaMallocManaged(&reals, 2 * rows * pitch * sizeof *reals);
    cudaMallocManaged(&spectrum, 2 * rows * half * sizeof *spectrum);
    if (in_place)
        spectrum = (cufftComplex *)reals;
    const auto given = [](int i) { return i * 7919 % 101 / 50.0f - 1; };
    for (int i = 0; i < 2 * rows * width; i++)
        reals[i / width * pitch + i % width] = given(i);
    cufftHandle forward, back;
    int status = cufftPlanMany(&forward, sizes.size(), sizes.data(), nullptr, 1, 0, nullptr, 1, 0, CUFFT_R2C, 2) |
                 cufftPlanMany(&back, sizes.size(), sizes.data(), nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2R, 2);
    status |= cufftExecR2C(forward, reals, spectrum);
    cudaDeviceSynchronize();
    int wrong = 0;
    for (int k = 0; k < 2 * rows * half; k++) {
        Z sum = 0;
        for (int i = 0; i < rows * width; i++) {
            double turns = 0;
            for (int axis = sizes.size() - 1, a = i, b = k / half % rows * width + k % half; axis >= 0; axis--) {
                turns += 1.0 * (a % sizes[axis]) * (b % sizes[axis]) / sizes[axis];
                a /= sizes[axis], b /= sizes[axis];
            }
            sum += double(given(k / half / rows * rows * width + i)) * std::polar(1.0, -2 * M_PI * turns);
        }
        wrong += !(std::abs(sum - Z(spectrum[k].x, spectrum[k].y)) < 1e-3);
    }
    status |= cufftExecC2R(back, spectrum, reals);
    cudaDeviceSynchronize();
    for (int i = 0; i < 2 * rows * width; i++)
        wrong += !(std::abs(reals[i / width * pitch + i % width] / (rows * width) - given(i)) < 1e-5);
    status |= cufftDestroy(forward) | cufftDestroy(back);
    printf("%d rows of %d%s: status %d, %d wrong\n", rows, width, in_place ? " in place" : "", status, wrong);
}

// One plan serves arrays in turn, and this length takes several passes. An impulse at j becomes a wave.
static void long_waves()
{
    const int n = 1 << 18;
    cufftHandle plan;
    cufftPlan1d(&plan, n, CUFFT_C2C, 1);
    for (int j = 1; j <= 3; j++) {
        cufftComplex *data;
        cudaMallocManaged(&data, (n + 1) * sizeof *data);
        cudaMemset(data, 0, (n + 1) * sizeof *data);
        cudaDeviceSynchronize();
        data += j == 2;
        data[j].x = 1;
        const int status = cufftExecC2C(plan, data, data, CUFFT_INVERSE);
        cudaDeviceSynchronize();
        int wrong = 0;
        for (int k = 0; k < n; k++)
            wrong += !(std::abs(Z(data[k].x, data[k].y) - std::polar(1.0, 2 * M_PI * j * k / n)) < 1e-5);
        printf("wave %d: status %d, %d wrong\n", j, status, wrong);
    }
    printf("no data %d\n", cufftExecC2C(plan, nullptr, nullptr, CUFFT_FORWARD));
    cufftDestroy(plan);
    printf("stale plan %d\n", cufftDestroy(plan));
    printf("no size %d\n", cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
}

int main()
{
    real_and_back(3, 4, 6);
    real_and_back(17, 1, 19);
    real_and_back(1, 1, 1);
    plain_reals({1024}, false);
    plain_reals({5, 12}, true);
    plain_reals({3, 1, 10}, false);
    plain_reals({4, 7, 6}, false);
    long_waves();
}
