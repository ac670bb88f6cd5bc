/* Reads an OpenCL program from its files. This is both C and C++. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A file that is being read, and the one that includes it. */
struct cu2cl_reading {
    char *path;
    const struct cu2cl_reading *outer;
};

/* Writes the file that `name` means beside another, with the files that it includes, since a driver's cache does not
   notice when those change. Gives 0 if there is no such file. */
static int cu2cl_copy(FILE *out, const char *name, int length, const char *beside, const struct cu2cl_reading *outer)
{
    const char *slash = strrchr(beside, '/');
    char joined[8192], *line = NULL;
    size_t room = 0;
    snprintf(joined, sizeof joined, "%.*s%.*s", slash ? (int)(slash - beside) + 1 : 0, beside, length, name);
    struct cu2cl_reading reading = {realpath(joined, NULL), outer};
    FILE *file = reading.path ? fopen(reading.path, "rb") : NULL;
    int is_open = 0, is_once = 0;
    for (; outer && file; outer = outer->outer)
        is_open |= !strcmp(outer->path, reading.path);
    if (file && !is_open)
        fprintf(out, "#line 1 \"%s\"\n", joined);
    for (int number = 1; file && !is_open && getline(&line, &room, file) >= 0; number++) {
        const char *text = line + (strncmp(line, "\357\273\277", 3) ? 0 : 3);
        int start = 0, end = 0, once = 0;
        sscanf(text, " # include \"%n%*[^\"]%n", &start, &end);
        sscanf(text, " # pragma once%n", &once);
        if (once && !is_once++) {
            unsigned long hash = 5381;
            for (const char *at = reading.path; *at; at++)
                hash = hash * 33 + (unsigned char)*at;
            fprintf(out, "#ifndef ONCE_%lx\n#define ONCE_%lx\n#line %d\n", hash, hash, number + 1);
        } else if (end && cu2cl_copy(out, text + start, end - start, joined, &reading)) {
            fprintf(out, "#line %d \"%s\"\n%s", number, joined, text + end + 1);
        } else {
            fputs(text, out);
        }
    }
    if (file) {
        fputs(is_once ? "\n#endif\n" : "\n", out);
        fclose(file);
    }
    free(line);
    free(reading.path);
    return file != NULL;
}

#ifdef __cplusplus
extern "C" const char *cu2cl_read_kernels(const char *path);
#endif

/* Looks in the current folder, and then in the program's. */
const char *cu2cl_read_kernels(const char *path)
{
    char *text = NULL, program[4096] = "";
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    const int length = (int)strlen(path);
    if (!cu2cl_copy(out, path, length, "", NULL) && !(readlink("/proc/self/exe", program, sizeof program - 1) > 0 &&
                                                      cu2cl_copy(out, path, length, program, NULL))) {
        fprintf(stderr, "Cannot find %s, which holds the kernels. Run the program where it was translated.\n", path);
        exit(EXIT_FAILURE);
    }
    fclose(out);
    return text;
}
