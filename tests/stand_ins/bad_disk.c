// Preloaded, this makes the folder that BAD_FOLDER names behave as on a full disk, or with READ_ONLY set as on one that
// cannot be written. Permissions would not stop root.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Small files still fit, so that a write fails halfway.
#define ROOM 100

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

static int is_bad(const char *path) { return strstr(path, getenv("BAD_FOLDER")) == path; }

static int is_refused(const char *path) { return getenv("READ_ONLY") && is_bad(path) && (errno = EROFS); }

ssize_t write(int file, const void *bytes, size_t count)
{
    char link[32], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (readlink(link, path, sizeof path - 1) > 0 && is_bad(path)) {
        const off_t left = ROOM - lseek(file, 0, SEEK_CUR);
        if (left <= 0)
            return errno = ENOSPC, -1;
        count = count < (size_t)left ? count : (size_t)left;
    }
    return REAL(write)(file, bytes, count);
}

int open64(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    const int mode = va_arg(rest, int);
    va_end(rest);
    return (flags & O_ACCMODE) != O_RDONLY && is_refused(path) ? -1 : REAL(open64)(path, flags, mode);
}

int mkdir(const char *path, mode_t mode) { return is_refused(path) ? -1 : REAL(mkdir)(path, mode); }

int mkstemp(char *pattern) { return is_refused(pattern) ? -1 : REAL(mkstemp)(pattern); }
