#include <stdio.h>

#include "kinds.h"
#include "shared.h"

#define OK(call)                                                                                                       \
    if ((call) != CLPORT_OK)                                                                                           \
    return printf("line %d: %s\n", __LINE__, clport_error())

int launch_elsewhere(double *out);

int main(void)
{
    const clport_size one = clport_1d(1);
    double *out = clport_allocate(64), got[2];
    unsigned long long count;
    OK(kinds_numbers(one, one, 0, out, true, -3, 65535, 1ll << 40, 7, kinds_Mode_Negate, 0.5f));
    OK(clport_download(got, out, sizeof *got));
    OK(launch_elsewhere(out));
    OK(kinds_get_launches(&count));
    printf("%.1f after %llu\n", got[0], count);

    Mixed mixed[2] = {{{1}, 0.25, {{0}, {0, 0, 30}}, {0, 0, 0, 400}, true}, {.weight = 0.5}};
    Mixed *more = clport_allocate(sizeof mixed);
    Large large = {{[299] = 5000}};
    clport_stream stream;
    OK(clport_create_stream(&stream));
    OK(clport_upload_async(more, mixed, sizeof mixed, stream));
    OK(kinds_structs_async(one, one, 0, stream, out, (Settings){4, 2.5}, mixed[0], (Tight){2, 70}, large, more, NULL));
    OK(clport_download_async(got, out, sizeof got, stream));
    OK(clport_wait(stream));
    OK(clport_destroy_stream(stream));
    OK(kinds_get_inner_kept(&mixed[1]));
    printf("%.2f %.2f %d\n", got[0], got[1], mixed[1].grid[1][2]);

    const int colours[] = {5, 6, 7};
    const unsigned char shades[] = {0, 0, 0, 51};
    void *first = clport_allocate(sizeof colours), *second = clport_allocate(sizeof shades);
    float values[4] = {40}, pixels[4] = {0};
    View view = {(float *)out, 0};
    clport_texture shade, picture;
    clport_surface canvas;
    OK(clport_upload(first, colours, sizeof colours));
    OK(clport_upload(second, shades, sizeof shades));
    OK(clport_texture_over(&view.colours, &(clport_texture_form){.width = 3, .channel = CLPORT_INT32}, first, 0));
    const clport_texture_form form = {.width = 2, .channel = CLPORT_UINT8, .channels = 2, .is_normalized = true};
    OK(clport_texture_over(&shade, &form, second, 0));
    OK(clport_texture_from(&picture, &(clport_texture_form){.width = 2, .height = 2}, pixels));
    OK(clport_surface_of(picture, &canvas));
    OK(kinds_bind_shades(shade));
    OK(kinds_bind_canvas(canvas));
    OK(kinds_set_weights(values, 3, 1));
    OK(kinds_textures(one, one, 0, view));
    OK(clport_download(values, out, sizeof values));
    OK(clport_read_texture(picture, pixels));
    printf("%.1f %.1f %.1f %.1f\n", values[0], values[1], values[2], pixels[3]);

    OK(kinds_inner_fill_ulonglong_3(one, one, 0, kinds_address_of_launches()));
    OK(kinds_twice_int(one, one, 0, (int *)kinds_address_of_launches()));
    OK(kinds_twice_float(one, one, 0, view.values));
    OK(kinds_get_launches(&count));
    OK(clport_download(values, out, sizeof values));
    printf("%llu %.1f\n", count, values[0]);
    fflush(stdout);
    OK(kinds_greet(one, one, 0));

    const clport_result mistakes[] = {kinds_set_weights(values, 3, 2), kinds_greet(one, clport_1d(1 << 20), 0),
                                      clport_use_device(99), clport_upload(out, NULL, 4), clport_destroy_texture(12345)};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++)
        printf("%d ", mistakes[i]);
    printf("%d\n", clport_allocate((size_t)1 << 50) == NULL);
    return 0;
}
