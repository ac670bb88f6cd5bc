static float half(float x) { return x / 2; }
float f(int n, float a[64][64], float *b, const int *at)
{
    float sum = 0;
    for (int t = 0; t < 4; t++) {
#pragma clport offload name(step) block(16, 4) in(at[n]) device(0)
        for (int i = n - 1; i >= 1; i -= 2)
            for (int j = 0; j < 64; j++)
                a[i][j] = j % 3 ? half(b[i * 64 + j]) : at[i] << 1;
#pragma clport offload
        for (long i = 0; i < n; ++i)
            sum += b[i];
    }
    return sum;
}
