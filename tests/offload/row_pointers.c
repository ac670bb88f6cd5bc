// Matrices whose rows are reached through pointers: one allocation each, in any order, and of several lengths.
#include <stdio.h>
#include <stdlib.h>

static double **matrix(int rows, int columns, int growth)
{
    double **all = malloc(rows * sizeof *all);
    for (int i = rows - 1; i >= 0; i--) {
        all[i] = malloc((columns + growth * i) * sizeof **all);
        for (int j = 0; j < columns + growth * i; j++) all[i][j] = (i * 7 + j * 3) % 11 / 3.0;
    }
    return all;
}

static double sum(const double *row, int count)
{
    double total = 0;
    for (int j = 0; j < count; j++) total += row[j] * (j + 1);
    return total;
}

static void show(double **all, int rows, int columns, int growth)
{
    double total = 0;
    for (int i = 0; i < rows; i++) total += sum(all[i], columns + growth * i) * (i + 1);
    printf("%.17g\n", total);
}

int main(void)
{
    const int n = 40, wide = 20000;
    double **now = matrix(n, n, 0), **next = matrix(n, n, 0), **lower = matrix(n, 1, 1), **far = matrix(3, wide, 0);
    for (int step = 0; step < 7; step++) {
#pragma clport offload
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++) next[i][j] = (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]) / 4;
        double **spare = now;
        now = next;
        next = spare;
    }
    show(now, n, n, 0);

    now[5] = now[9];
#pragma clport offload
    for (int i = 0; i < n; i++) {
        double *row = lower[i];
        for (int j = 0; j <= i; j++) row[j] += sum(now[j], i);
    }
    show(lower, n, 1, 1);

#pragma clport offload
    for (int j = 0; j < wide; j++) far[2][j] = far[0][j] - *far[1];
    show(far, 3, wide, 0);
    return 0;
}
