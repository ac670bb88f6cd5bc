//! Every diagnostic, defined once. `clport explain` and the manual are made from this table, and a test
//! translates each example and expects its code.

use crate::Severity;

pub struct Entry {
    /// What users see and give to `clport explain`, such as `C0101`.
    pub id: &'static str,
    pub severity: Severity,
    pub title: &'static str,
    /// The way out, in one line.
    pub help: &'static str,
    pub explanation: &'static str,
    /// A CUDA file that draws this diagnostic, where a file alone can.
    pub example: Option<&'static str>,
}

macro_rules! catalog {
    ($($name:ident = $id:literal $severity:ident { $($field:ident: $value:expr,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum Code { $($name),* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$name),*];

            pub fn entry(self) -> Entry {
                match self {
                    $(Code::$name => Entry { id: $id, severity: Severity::$severity, $($field: $value),* }),*
                }
            }
        }
    };
}

catalog! {
    InvalidSource = "C0101" Error {
        title: "The source is not valid CUDA",
        help: "correct the source, or pass the -I and -D flags that its build uses",
        explanation: "clport reads CUDA with Clang, and this message is Clang's. A missing header or an unknown name \
            most often means that a flag of the original build is missing.",
        example: Some("__global__ void fill(int *out) { out[0] = missing; }\n"),
    }
    ParserFailed = "C0102" Error {
        title: "The parser could not run",
        help: "check that clport is installed whole; if it is, report the file that makes the parser fail",
        explanation: "clport runs Clang in a program of its own, `clport-exporter`. That program could not be \
            started, or it ended before it gave an answer.",
        example: None,
    }
    MissingPart = "C0103" Error {
        title: "The source uses a part of CUDA that clport lacks",
        help: "do without it, or if the name is your own, pass the -I and -D flags that declare it",
        explanation: "clport has its own CUDA headers, and they declare only what it can run. docs/runtime.md lists \
            the calls. cudaMalloc and cudaMemcpy can take the place of managed memory, and a `const __restrict__` \
            pointer that of a texture.",
        example: Some("int main() { int *p; cudaMallocManaged(&p, 4); }\n"),
    }
    Limit = "C0104" Error {
        title: "The source is beyond a limit",
        help: "split the file, read large tables at run time, or look for a header that includes itself",
        explanation: "A source file or header may have 16 MiB. Includes may nest 200 deep, and brackets 2,048 deep.",
        example: Some("#include __FILE__\n"),
    }
    Unsupported = "C0201" Error {
        title: "Device code uses a construct that has no translation",
        help: "write this part without the construct, or keep it in host code",
        explanation: "The code is valid, but clport cannot express it in OpenCL C. Only what a kernel reaches is \
            translated, so a construct that no kernel reaches does no harm.",
        example: Some("__global__ void square(long long *out) { __int128 wide = out[0]; out[1] = wide * wide >> 64; }\n"),
    }
    Undefined = "C0202" Error {
        title: "Device code uses something that is defined in another file",
        help: "compile this file and the one with the definition with -dc, or move the definition into a header",
        explanation: "Each source file becomes one OpenCL program, which must hold every device function and \
            variable that its kernels reach. As with nvcc, the files that are compiled with -dc or -rdc=true make \
            one program together.",
        example: Some("__device__ int elsewhere(int);\n__global__ void fill(int *out) { out[0] = elsewhere(1); }\n"),
    }
    Warp = "C0203" Error {
        title: "Device code relies on warps or on PTX",
        help: "exchange the values through __shared__ memory between calls of __syncthreads(), and write PTX as C++",
        explanation: "OpenCL has no warps. clport does not translate shuffles, votes, __syncwarp, cooperative groups \
            other than the block, or inline PTX.",
        example: Some("__global__ void shift(int *v) { v[threadIdx.x] = __shfl_down_sync(~0u, v[threadIdx.x], 1); }\n"),
    }
    Texture = "C0204" Error {
        title: "Device code reads a texture or a surface",
        help: "read the data through a `const __restrict__` pointer, and filter it in the kernel",
        explanation: "clport does not translate texture and surface fetches.",
        example: Some("__global__ void read(cudaTextureObject_t t, float *out) { out[0] = tex1Dfetch<float>(t, 0); }\n"),
    }
    HostCode = "C0301" Error {
        title: "Host code uses a form that cannot be rewritten",
        help: "write the launch or the lambda out in full, in one place",
        explanation: "clport edits host code as text: a launch becomes a call, and a lambda that a kernel receives \
            becomes a list of its captures. It needs the kernel, the chevrons and the arguments of a launch together \
            in a file or in one macro, and a lambda that captures by value.",
        example: Some("#define NOTHING ()\n__global__ void k() {}\nint main() { k<<<1, 1>>> NOTHING; }\n"),
    }
    DivergentBarrier = "C0401" Warning {
        title: "Some threads of a block may miss a barrier",
        help: "let every thread of a block reach the barrier, or write the function without that construct",
        explanation: "In OpenCL, all threads of a block must reach each barrier. Where they may not, clport keeps \
            them together with flags, but it cannot do so in a function with `goto`, or with a barrier in a `switch`. \
            The translation is right if the threads in fact all take the same way. If not, it is right on NVIDIA's \
            driver only.",
        example: Some(
            "__global__ void swap(int *v) {\n    if (v[threadIdx.x] < 0) goto done;\n    __syncthreads();\n\
             done:\n    v[threadIdx.x] = 0;\n}\n",
        ),
    }
    Lockstep = "C0402" Warning {
        title: "Threads exchange values without a barrier",
        help: "put __syncthreads() between the write and the read",
        explanation: "Old CUDA code ends a reduction through `volatile` shared memory, trusting the 32 threads of a \
            warp to run in step. Other devices do not, so the results there will be wrong.",
        example: Some(
            "__global__ void sum(int *out) {\n    __shared__ volatile int s[64];\n    s[threadIdx.x] += \
             s[threadIdx.x + 2];\n    s[threadIdx.x] += s[threadIdx.x + 1];\n    out[0] = s[0];\n}\n",
        ),
    }
    Internal = "C0901" Error {
        title: "clport made a mistake",
        help: "please report this with the source file; writing the named function differently may get round it",
        explanation: "clport checks its own work between the steps of a translation. A check failed, so it wrote \
            nothing rather than something wrong.",
        example: None,
    }
}
