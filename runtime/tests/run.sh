#!/bin/sh
# Builds and runs the runtime's tests on the OpenCL device that a program would choose.
#
#     runtime/tests/run.sh LIBRARY [NAME...]
#
# LIBRARY is libclport_runtime.a. A test is NAME.cpp, written as the translator writes host code, with its kernels in
# NAME.cl; without names, all run. CXX, CXXFLAGS and LDFLAGS are honoured. The programs are built in a temporary
# folder, or in BUILD_DIR if that is set, where they are kept. They use a kernel cache of their own, which starts empty.
set -eu

if [ $# -lt 1 ] || [ ! -f "$1" ]; then
    echo "usage: $0 path/to/libclport_runtime.a [test...]" >&2
    exit 2
fi
library=$1
shift
tests=$(cd "$(dirname "$0")" && pwd)
runtime=$(dirname "$tests")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
build=${BUILD_DIR:-$scratch}
mkdir -p "$build"

# Writes what a port's build makes of a .cl file: its text as a string, with our headers inlined.
embed() {
    echo "static const char clport_source_name[] = \"$1.cl\";"
    echo 'static const char clport_source[] = R"clport('
    awk -F'"' -v headers="$runtime/opencl/" '
        function expand(line, words) {
            if (line !~ /^#include "clport\//) { print line; return }
            split(line, words)
            while ((getline line < (headers words[2])) > 0) expand(line)
        }
        { expand($0) }' "$tests/$1.cl"
    echo ')clport";'
}

if [ $# -eq 0 ]; then
    for source in "$tests"/*.cpp; do
        set -- "$@" "$(basename "$source" .cpp)"
    done
fi

failed=0
for name in "$@"; do
    embed "$name" >"$build/$name.cl.h"
    # shellcheck disable=SC2086 # the flags are lists of words
    ${CXX:-c++} -std=c++17 -Wall -Wextra -Werror ${CXXFLAGS:-} -I"$runtime/include" -iquote "$build" "$tests/$name.cpp" \
        "$library" ${LDFLAGS:-} -lOpenCL -pthread -ldl -o "$build/$name"
    if CLPORT_CACHE_DIR="$scratch/cache" "$build/$name"; then
        echo "ok      runtime/$name"
    else
        echo "FAILED  runtime/$name"
        failed=1
    fi
done
exit $failed
