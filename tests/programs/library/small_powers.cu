// Small whole powers keep pow's types, signs and special values, and are not fused into the sums around them.
#include <cmath>
#include <cstdio>

__global__ void powers(const float *in, double *out)
{
    const float x = in[0], same = in[1], negative_zero = in[2];
    const double wide = x / 3.0, same_wide = same / 3.0;
    int count = 46341;
    out[0] = powf(x, 2) - powf(same, 2.0f);
    out[1] = pow(wide, 2) - pow(same_wide, 2.0);
    out[2] = pow(wide, 3) - pow(same_wide, (double)3);
    out[3] = pow(x, 3.f);
    out[4] = std::pow(wide, 4);
    out[5] = pow(count++, 2);
    out[6] = count;
    out[7] = 1 / pow(negative_zero, 3);
    out[8] = pow(x * 1e30f, 2);
    out[9] = powf(x * 1e30f, 2);
    out[10] = pow(-x, 2.5);
}

int main()
{
    float *in;
    double *out;
    cudaMallocManaged(&in, 3 * sizeof *in);
    cudaMallocManaged(&out, 11 * sizeof *out);
    in[0] = in[1] = -1.1f, in[2] = -0.0f;
    powers<<<1, 1>>>(in, out);
    cudaDeviceSynchronize();
    printf("differences vanish: %d %d %d\n", out[0] == 0, out[1] == 0, out[2] == 0);
    for (int i = 3; i < 11; i++)
        printf("%.10g\n", out[i]);
}
