void f(float *a, float *b)
{
    for (int i = 0; i < N; i++)
        b[i] = 2 * a[i];
    for (int i = 1; i < N; i++)
        a[i] += a[i - 1];
}
