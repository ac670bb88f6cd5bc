/* clport kernels plate.cu -o plate.h
 * cc heat.c $(pkg-config --cflags --libs clport-opencl) -o heat */
#include <stdio.h>
#include <stdlib.h>

#include "plate.h"

enum { SIDE = 64, TILE = 16, STEPS = 20 };

static void require(bool has_worked)
{
    if (!has_worked) {
        fprintf(stderr, "heat: %s\n", clport_error());
        exit(EXIT_FAILURE);
    }
}

static void check(clport_result result) { require(result == CLPORT_OK); }

int main(void)
{
    const float map[16] = {0, 0, 0, 0, 0, 8, 0, 0, 0, 0, 0, 4, 2, 0, 0, 0};
    const clport_texture_form form = {.width = 4, .height = 4, .is_filtered = true, .has_unit_coordinates = true};
    clport_texture sources;
    check(clport_texture_from(&sources, &form, map));
    check(plate_bind_sources(sources));
    check(plate_set_material(&(Material){.conduction = 0.125f, .power = 0.5f}));

    const size_t bytes = SIDE * SIDE * sizeof(float);
    float *heat = clport_allocate(bytes), *next = clport_allocate(bytes), sums[SIDE];
    require(heat && next);
    check(clport_fill(heat, 0, bytes, NULL));

    const clport_size grid = clport_2d(SIDE / TILE, SIDE / TILE), block = clport_2d(TILE, TILE);
    for (int step = 0; step < STEPS; step++) {
        check(plate_warm_async(grid, block, 0, NULL, heat, SIDE));
        check(plate_spread_async(grid, block, 0, NULL, heat, next, SIDE));
        float *const before = heat;
        heat = next;
        next = before;
    }
    check(plate_row_sums_float(clport_1d(SIDE), clport_1d(SIDE), sizeof sums, heat, next));
    check(clport_download(sums, next, sizeof sums));
    for (int row = 4; row < SIDE; row += 8)
        printf("row %d holds %.2f\n", row, sums[row]);

    check(clport_destroy_texture(sources));
    check(clport_free(heat));
    check(clport_free(next));
    return 0;
}
