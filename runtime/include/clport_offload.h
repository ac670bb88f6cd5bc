/* For the host code that `clport offload` writes. One run of a marked block opens, measures its arrays, begins,
 * launches and ends. If it cannot open or begin, all data is back on the host, which runs the block itself. A failure
 * after that ends the process. */
#ifndef CLPORT_OFFLOAD_H
#define CLPORT_OFFLOAD_H

#include "clport_kernels.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "clport_offload_marks.h"

/* The indices from `first` up to `end`. */
typedef struct clport_span {
    long first, end;
} clport_span;

typedef struct clport_array {
    const char *name;
    size_t element_bytes;
    bool is_written;
    bool has_rows; /* it holds pointers to rows of such elements */
    const void *host;

    clport_span span;
    long overwritten; /* a count of elements that the kernels are sure to write, and never read */
    bool is_guess;    /* the span may go beyond the array */
    bool is_peeked;

    void *device; /* stands for `host` once the run has begun */
} clport_array;

/* A variable that the host reads or writes for the kernels, and that an array could hold too. */
typedef struct clport_value {
    const void *host;
    size_t bytes;
    bool is_written;
} clport_value;

typedef struct clport_offload {
    const char *place;
    int device; /* or -1 for this thread's */
    bool keeps; /* whether the arrays stay on the device afterwards */
    clport_array *arrays;
    int array_count;
    const clport_value *values;
    int value_count;
    const char *overrun; /* an array whose subscripts run on into other rows */
} clport_offload;

bool clport_offload_open(clport_offload *run);
/* Gives true if it knows the spans from the last run, which had the same `key`. */
bool clport_offload_recall(clport_offload *run, const long *key, size_t key_bytes);
/* Stands for clport_widen where an array has rows. */
void clport_offload_widen_row(int array, long row, long index);
/* The integer at a byte offset from an array, or 0 if there is no memory there. */
long clport_offload_peek(clport_offload *run, int array, long offset, int bits, bool is_signed);
bool clport_offload_begin(clport_offload *run);
/* Device memory, and a copy of it on the host. Both last until the run ends. */
void *clport_offload_scratch(const clport_offload *run, size_t bytes);
const void *clport_offload_fetch(const clport_offload *run, const void *scratch);
void clport_offload_check(const clport_offload *run, clport_result result);
/* Gives 1. */
int clport_offload_end(clport_offload *run);

/* Blocks for so many threads on each axis, but for at most about `most` in all, unless that is 0. */
clport_size clport_offload_grid(clport_size block, long x, long y, long z, long most);

static inline long clport_count_threads(clport_size grid, clport_size block)
{
    return (long)grid.x * grid.y * grid.z * block.x * block.y * block.z;
}

static inline clport_span clport_span_of(long count)
{
    const clport_span span = {0, count};
    return span;
}

static inline void clport_widen(clport_span *span, long index)
{
    const bool is_empty = span->first >= span->end;
    span->first = is_empty || index < span->first ? index : span->first;
    span->end = is_empty || index >= span->end ? index + 1 : span->end;
}

static inline void clport_offload_limit(clport_offload *run, clport_span subscripts, long row, const char *array)
{
    if (subscripts.first < subscripts.end && subscripts.end - subscripts.first > (row < 0 ? -row : row))
        run->overrun = array;
}

/* None for a step that leads away from the end. */
static inline long clport_count_trips(long first, long end, long step, bool rises)
{
    const long distance = rises ? end - first : first - end, stride = rises ? step : -step;
    return distance > 0 && stride > 0 ? (distance - 1) / stride + 1 : 0;
}

/* From the first trip to the last. */
static inline long clport_leap(long trips) { return trips > 1 ? trips - 1 : 1; }
static inline long clport_quotient(long a, long b) { return b ? a / b : 0; }

static inline long clport_wrap(long value, int bits, bool is_signed)
{
    const unsigned long high = (unsigned long)value << (64 - bits);
    return is_signed ? (long)high >> (64 - bits) : (long)(high >> (64 - bits));
}

#ifdef __cplusplus
}
#endif

#endif
