// Loops that each take another way through the analysis. All must run on the device.
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 300
#define MAX(a, b) ((a) > (b) ? (a) : (b))

typedef struct { float x, y, z; } float3;
struct mesh { int cells; double *u, weights[4]; };
struct context { struct mesh *mesh; double scale, total; };
enum colour { RED, GREEN = 5, BLUE };

static const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
static double gain = 1.5;
int row, column, depth;
static int a[N], b[N], grid[20][30];

static void show(const char *label, const void *bytes, size_t count)
{
    unsigned hash = 0;
    for (size_t i = 0; i < count; i++) hash = hash * 31 + ((const unsigned char *)bytes)[i];
    printf("%s %u\n", label, hash);
}

static int min(int x, int y) { if (x < y) return x; return y; }
// These have extensions that no marked loop needs.
struct aligned { _Alignas(16) char bytes[3]; };
static int extended(int v) { __int128 wide = v; void *next = &&end; goto *next; end: return v ?: (int)wide; }

static unsigned char narrow(int v) { return v; }
static double amplified(int class) { return gain * primes[class % 8]; }
static void split(int v, int *high, int *low) { *high = v >> 4; *low = v & 15; }

static double dot(const double *x, const double *y, int n)
{
    double sum = 0;
    for (int k = 0; k < n; k++) sum += x[k] * y[k];
    return sum;
}

static void through_members(struct context *it)
{
#pragma clport offload
    for (int i = 0; i < it->mesh->cells; i++) {
        it->mesh->u[i] = it->scale * it->mesh->weights[i & 3] + amplified(i);
        it->total += it->mesh->u[i] / 3;
    }
}

static void with_pitch(double *to, const double *from, int rows, int columns, int pitch)
{
#pragma clport offload name(transpose) block(16, 4)
    for (int y = 0; y < rows; y++) {
        const double *row = from + y * pitch;
        for (int x = 0; x < columns; x++) to[x * pitch + y] = row[x];
    }
}

static void sparse(int rows, const int *starts, const int *columns, const double *values, const double *x, double *y)
{
#pragma clport offload
    for (int row = 0; row < rows; row++) {
        double sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++) sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
}

static void search(const int *sorted, int count, int *places, int step)
{
#pragma clport offload in(sorted[count]) grid(3) block(step * 8)
    for (int i = N - 1; i >= 0; i -= step) {
        int low = 0, high = count;
        while (low < high) {
            const int middle = (low + high) / 2;
            if (sorted[middle] < i * 3) low = middle + 1; else high = middle;
        }
        places[i] = low;
    }
}

int main(void)
{
    double *u = calloc(N, sizeof *u), *v = calloc(N, sizeof *v);
    int *heap = malloc(N * sizeof *heap), i, t;
    for (i = 0; i < N; i++) a[i] = i * 7919 % 1000, heap[i] = i * 7 % N;

    struct mesh mesh = {N, u, {1, 2, 3, 4}};
    struct context context = {&mesh, 0.1, 0.7};
    through_members(&context);
    printf("%a\n", context.total);
    with_pitch(v, u, 12, 15, 17);
    show("pitch", v, N * sizeof *v);

#pragma clport offload
    for (unsigned row = 0; row != 20; ++row) v[row] = dot(u + row * 15, u, 15) + dot(&u[row], u + 1, row);
    show("rows", v, N * sizeof *v);

    int starts[41];
    for (i = 0; i <= 40; i++) starts[i] = i * i / 6;
    sparse(40, starts, heap, u, u, v);
    show("sparse", v, N * sizeof *v);
    search(starts, 41, b, 2);
    show("search", b, sizeof b);

#pragma clport offload independent
    for (i = 0; i < N; i++) b[heap[i]] = a[i];
    show("scatter", b, sizeof b);

    int width = 25;
#pragma clport offload
    for (int p = 0; p < N; p++) {
        int y = p / width, x = p % width, high, low;
        if (x == 0 || y == 0) continue;
        split(heap[(y - 1) * width + x - 1], &high, &low);
        b[y * width + x] = heap[min(p + 1, N - 1)] + high * low;
    }
    show("divided", b, sizeof b);

#pragma clport offload
    for (i = 0; i < 20; i++)
        for (int j = 29; j >= i; j--) {
            switch (j % 3) {
            case RED: grid[i][j] = BLUE; break;
            case 1: grid[i][j] = 'a';
            default: grid[i][j] += sizeof(float3) + i;
            }
        }
    show("triangle", grid, sizeof grid);

    // The condition keeps the subscript within the array, and only the data shows that.
    uint8_t *few = calloc(7, 1);
#pragma clport offload
    for (i = 0; i < N; i++)
        if (heap[i] == i * 7 && i * 7 < heap[7]) few[i] = (uint8_t)(200 + 10 * i);
    show("guarded", few, 7);

    // Comparisons of unsigned numbers and narrow results decide which elements are touched.
    int shift = -40;
#pragma clport offload
    for (i = 0; i < 100; i++) b[i] = (unsigned)(i + shift) < 50u ? 0 : heap[i] + a[narrow(i + 200)];
    show("wrapped", b, sizeof b);

    float least = FLT_MAX, mean = 0;
    double product = 1;
    unsigned char bits = 0;
    long best = -1;
    bool all = true, found = false;
#pragma clport offload
    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 15; x++) {
            const int value = a[y * 15 + x];
            if (value == 0) continue;
            least = fminf(least, value / 7.0f);
            mean += value / 301.0;
            product *= 1 + value * 1e-4;
            bits ^= value;
            best = MAX(best, value);
            all = all && value < 1000;
            if (value == 919) found = true;
        }
    printf("%a %a %a %d %ld %d %d\n", least, mean, product, bits, best, all, found);

    int pair[2], window[4];
#pragma clport offload
    for (row = 0; row < 20; row++) {
        pair[0] = a[row], pair[1] = b[row];
        for (column = 0; column < 4; column++) window[column] = pair[column % 2] + column;
        for (column = 0; column < 30; column++)
            for (depth = 0; depth < 4; depth++) grid[row][column] += window[(depth + column) % 4] * depth;
    }
    show("scratch", grid, sizeof grid);
    printf("%d %d %d %d\n", row, column, depth, extended(3));

    float3 points[50], last;
    memset(points, 0, sizeof points);
#pragma clport offload
    for (size_t k = 50; k > 0; k--) {
        last = (float3){k, sqrtf(k), 1.0f / k};
        points[k - 1] = last;
    }
    show("points", points, sizeof points);
    printf("%g\n", last.y);

    for (t = 0; t < 9; t++) {
#pragma clport offload
        for (i = 1; i < N - 1; i++) b[i] = a[i - 1] + a[i + 1] + t;
        if (t == 3) a[5] = b[6];
        if (t == 5) continue;
#pragma clport offload
        for (i = 0; i < N; i++) a[i] = b[heap[i]] % 1000;
#pragma clport offload
        for (i = 0; i < N; i++) heap[i] = (heap[i] + t) % (N - 9 + t);
        const int probe = t == 6 ? a[9] : 0;
        if (t == 7 + !probe) break;
    }
    show("steps", a, sizeof a);
    printf("%d %d\n", t, i);
    return 0;
}
