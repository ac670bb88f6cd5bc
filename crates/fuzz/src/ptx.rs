//! Puts the input into the `asm` statements of `ptx.cu`, and lowers and prints that kernel.

use clport_diagnostics::Code;
use clport_frontend::{Options, Side};
use clport_tree::{ExprKind, Unit};
use std::path::Path;
use std::sync::LazyLock;

static KERNEL: LazyLock<Unit> = LazyLock::new(|| {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/ptx.cu");
    let toolchain = clport::fuzzing::toolchain().expect("clport has no parts");
    clport_frontend::parse(&toolchain, &source, &Options::default(), Side::Device).unwrap()
});

/// An empty line ends the first statement's text.
pub fn run(bytes: &[u8]) -> bool {
    let (text, mut program) = (String::from_utf8_lossy(bytes), KERNEL.program.clone());
    let mut texts = text.split("\n\n");
    for function in &mut program.functions {
        function.body.rewrite_exprs(&mut |expr| {
            if let ExprKind::Builtin(builtin) = &mut expr.kind
                && let Some(asm) = &mut builtin.asm
            {
                asm.text = texts.next().unwrap_or_default().into();
            }
        });
    }
    match clport_lower::lower(program, &KERNEL.source) {
        Ok(lowered) => {
            clport_print::print(&lowered, &KERNEL.source, false);
            lowered.warnings.is_empty()
        }
        Err(problems) => {
            assert!(problems.iter().all(|it| it.code != Code::Internal), "{problems:?}");
            false
        }
    }
}
