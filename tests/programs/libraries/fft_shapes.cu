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
    long_waves();
}
