#include <stdio.h>

#include "by_hand.h"

int main(void)
{
    float host[4] = {1, 2, 3, 4}, *values = clport_allocate(sizeof host), *weights = clport_allocate(sizeof host);
    const body it = {.place = {0, 0, 10, 0}, .wide = {{0, 0, 0, 0.5}}};
    if (clport_upload(values, host, sizeof host) || clport_upload(weights, host, sizeof host) ||
        by_hand_reverse(clport_1d(1), clport_1d(4), sizeof host, values, weights, it) ||
        by_hand_scale_float(clport_1d(2), clport_1d(1), 0, values + 2, 2) || clport_download(host, values, sizeof host))
        return fprintf(stderr, "%s\n", clport_error()), 1;
    printf("%g %g %g %g\n", host[0], host[1], host[2], host[3]);
    return 0;
}
