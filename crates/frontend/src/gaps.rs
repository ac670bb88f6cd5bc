//! Tells the parts of CUDA that our headers lack from the user's mistakes. To Clang both are unknown names.

use clport_diagnostics::calls::{self, Row, Support};
use clport_diagnostics::{Code, Diagnostic};

/// For each part that the table of calls has no reason for: what users call it, and how its names and headers start.
const PARTS: &[(&str, &str)] = &[
    (
        "compressed, planar and sparse arrays",
        "cudaChannelFormatKind cudaResViewFormat cudaCreateChannelDescNV12 cudaArrayGet cudaMipmappedArrayGet \
        cudaArraySparse cudaArrayDeferred",
    ),
    (
        "floating point of fewer than 16 bits, but for E4M3 and E5M2",
        "cuda_fp6 cuda_fp4 __nv_fp8 __nv_fp6 __nv_fp4 __nv_cvt_",
    ),
    ("Thrust, CUB and libcu++", "thrust cub cuda/"),
    ("a part of cuBLAS; docs/libraries.md lists the others, and CLBlast has more", "cublas CUBLAS_ CUDA_R_ CUDA_C_"),
    ("a part of cuRAND; XORWOW, Philox and MRG32k3a are there", "curand CURAND_"),
    ("a part of cuFFT; docs/libraries.md lists the others, and VkFFT has more", "cufft CUFFT_"),
    ("cuSPARSE; ViennaCL and clSPARSE have sparse matrices on OpenCL", "cusparse CUSPARSE_"),
    ("cuSOLVER; ViennaCL and clMAGMA have solvers on OpenCL", "cusolver CUSOLVER_"),
    ("cuDNN; oneDNN and DLPrimitives have such layers on OpenCL", "cudnn CUDNN_"),
    ("NCCL; MPI's collectives take device pointers", "nccl"),
    ("NVIDIA's libraries", "cutensor npp nvml"),
    ("a newer part of cooperative groups", "cooperative_groups/"),
    ("the runtime API", "cuda"),
    ("the driver API", "cu CU"),
];

const SIGNS: [&str; 6] = [
    "undeclared identifier",
    "unknown type name",
    "no template named",
    "file not found",
    "incomplete type",
    "is unavailable",
];

/// The row of the table of calls that says why a kernel cannot launch one.
const DEVICE_LAUNCH: &str = "cudaLaunchDevice";

fn belongs(name: &str, start: &str) -> bool {
    let Some(rest) = name.strip_prefix(start) else { return false };
    let next = rest.chars().next();
    match start {
        // Users' own names start like these too: `cuda_helper.h`, `current`, `cube`.
        "cuda" | "cu" => next.is_some_and(|it| it.is_ascii_uppercase()),
        "CU" => next.is_some_and(|it| it.is_ascii_lowercase() || it == '_'),
        "thrust" | "cub" => matches!(next, None | Some('/')),
        _ => true,
    }
}

/// Our diagnostic in place of Clang's, if that is about a name of CUDA's.
pub fn explain(error: &Diagnostic) -> Option<Diagnostic> {
    let missing = |message: String, row: Option<&Row>| Diagnostic {
        notes: Vec::from_iter(row.map(|it| it.note.clone())),
        ..Diagnostic::new(Code::MissingPart, message, error.location.clone())
    };
    let name = error.message.split('\'').nth(1)?.trim_start_matches("struct ");
    if let Some(message) = misused_on_device(error, name) {
        return Some(missing(message, calls::find(DEVICE_LAUNCH)));
    }
    if let Some(library) = ["thrust", "cub"].iter().find(|it| error.message.contains(&format!("in namespace '{it}'"))) {
        return Some(missing(format!("clport does not have `{library}::{name}`"), None));
    }
    SIGNS.iter().find(|sign| error.message.contains(*sign))?;
    let row = calls::find(name).filter(|it| it.support == Support::Absent);
    let part = || PARTS.iter().find(|(_, starts)| starts.split_whitespace().any(|start| belongs(name, start)));
    let part = row.map(|it| it.area).or_else(|| Some(part()?.0))?;
    Some(missing(format!("clport does not have `{name}` ({part})"), row))
}

/// To Clang, device code that launches a kernel or calls the runtime API calls a function of the wrong side.
fn misused_on_device(error: &Diagnostic, name: &str) -> Option<String> {
    let says = |callee: &str| {
        let callers = ["__global__", "__device__", "__host__ __device__"];
        let signs =
            callers.map(|it| [format!("{callee} function from {it}"), format!("{callee} function '{name}' in {it}")]);
        error.notes.iter().chain([&error.message]).any(|text| signs.as_flattened().iter().any(|it| text.contains(it)))
    };
    if says("__global__") {
        Some(format!("clport does not have launches from device code, such as this one of `{name}`"))
    } else {
        let is_call = says("__host__") && name.starts_with("cuda") && calls::find(name).is_some();
        is_call.then(|| format!("clport does not have `{name}` in device code, where it serves launches from there"))
    }
}
