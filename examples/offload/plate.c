/* Heat spreads over a plate: clport run plate.c. Both grids stay on the device for all the steps. */
#include <stdio.h>

enum { SIDE = 500, STEPS = 100 };
static double heat[SIDE][SIDE], next[SIDE][SIDE];

int main(void)
{
    for (int x = 0; x < SIDE; x++)
        heat[0][x] = 100;

    for (int step = 0; step < STEPS; step++) {
#pragma clport offload
        for (int y = 1; y < SIDE - 1; y++)
            for (int x = 1; x < SIDE - 1; x++)
                next[y][x] = (heat[y - 1][x] + heat[y + 1][x] + heat[y][x - 1] + heat[y][x + 1]) / 4;
#pragma clport offload
        for (int y = 1; y < SIDE - 1; y++)
            for (int x = 1; x < SIDE - 1; x++)
                heat[y][x] = next[y][x];
    }
    printf("%.17g degrees near the edge\n", heat[5][SIDE / 2]);
    return 0;
}
