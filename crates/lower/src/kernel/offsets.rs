//! Plain OpenCL host code can pass only a whole buffer. Where it has a pointer into one, the kernel takes the rest:
//!
//! ```text
//! k(float *x)     =>     k(float *x, ulong x_offset) { x = (float *)((char *)x + x_offset); …
//! ```

use clport_tree::{Binary, Program, Stmt, Type};

/// `is_wanted` is asked about the token of each parameter's name.
pub fn add_offsets(program: &mut Program, is_wanted: impl Fn(u32) -> bool) {
    for id in program.kernels() {
        let kernel = &mut program[id];
        for (at, pointer) in kernel.parameters.clone().into_iter().enumerate().rev() {
            if !kernel[pointer].token.is_some_and(&is_wanted) {
                continue;
            }
            let offset = kernel.add_local(format!("{}_offset", kernel[pointer].name), Type::int(64, false));
            kernel.parameters.insert(at + 1, offset);
            kernel[pointer].ty.constant = false;
            let ty = kernel[pointer].ty.unqualified();
            let bytes = Type { constant: ty.target().constant, ..Type::int(8, true) }.pointer();
            let moved = kernel.local(pointer).cast(bytes).binary(Binary::Add, kernel.local(offset)).cast(ty);
            let step = Stmt::from(kernel.local(pointer).assign(moved));
            kernel.body.statements().insert(0, step);
        }
    }
}
