// Handlers that a program sets before its first CUDA call still get their signals afterwards.
#include <csignal>
#include <cstdio>

static volatile sig_atomic_t last;

static void note(int number) { last = number; }

__global__ void answer(int *out) { *out = 42; }

int main()
{
    const int numbers[] = {SIGUSR1, SIGUSR2, SIGTERM};
    for (const int number : numbers)
        signal(number, note);

    int *out, result = 0;
    cudaMalloc(&out, sizeof result);
    answer<<<1, 1>>>(out);
    cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
    printf("%d\n", result);
    for (const int number : numbers) {
        raise(number);
        puts(last == number ? "handled" : "lost");
    }
    return 0;
}
