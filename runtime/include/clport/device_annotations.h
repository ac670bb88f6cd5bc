/* The annotations that tell the translator what a CUDA name is in OpenCL C.
 *
 *     CLPORT_AS("sqrt")                       a built-in function or type
 *     CLPORT_AS("(int)clz($0)")               an expression; $0, $1, ... are the arguments, each used at most once
 *     CLPORT_FROM("erf.clh", "clport_erfinv") either of those, with a header that the program must then include
 *
 * docs/device-library.md has the full rules. Outside the translator the annotations vanish. */
#ifndef CLPORT_DEVICE_ANNOTATIONS_H
#define CLPORT_DEVICE_ANNOTATIONS_H

#ifdef __CLPORT_PARSE__
#define CLPORT_AS(text) __attribute__((annotate("clport:" text)))
#define CLPORT_FROM(header, text) __attribute__((annotate("clport:" header "|" text)))
#else
#define CLPORT_AS(text)
#define CLPORT_FROM(header, text)
#endif

/* Introduces a function that exists only on the device. Translated host code still has to compile calls to it, in
 * bodies that it never runs. There it is a template, which gives way to any function of that name in the program. */
#ifdef __CLPORT_PARSE__
#define CLPORT_INTRINSIC __device__
#else
#define CLPORT_INTRINSIC template <class = void>
#endif

#define CLPORT_UNSUPPORTED(cause) CLPORT_AS("@unsupported:" cause)

#endif
