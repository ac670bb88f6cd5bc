//! What became of each kernel, for `clport report`.

use clport_diagnostics::Diagnostic;
use std::ops::RangeInclusive;
use std::path::PathBuf;

/// One kernel, or one instantiation of a kernel template.
#[derive(Clone, Debug)]
pub struct Kernel {
    /// As CUDA code names it, with any template arguments.
    pub name: String,
    /// The absolute path of the file that defines it, and its lines there, counted from 1.
    pub file: PathBuf,
    pub lines: RangeInclusive<u32>,
    /// Its name in the OpenCL program, unless it has no translation.
    pub opencl_name: Option<String>,
    /// The errors and warnings in it, or in what it calls.
    pub diagnostics: Vec<Diagnostic>,
    pub needs: Vec<Need>,
}

/// Something that a kernel asks of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// `cl_khr_fp64`.
    Double,
    /// `cl_khr_int64_base_atomics`.
    Atomics64,
    /// The generic address space, or a CPU device.
    GenericPointers,
    /// It follows pointers that are stored in memory, which takes shared virtual memory or buffer addresses.
    StoredPointers,
    /// This many bytes of local memory.
    LocalMemory(u64),
    /// Further local memory, as much as the launch asks for.
    DynamicLocalMemory,
    /// This many bytes of constant memory.
    ConstantMemory(u64),
}
