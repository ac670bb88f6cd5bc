//! The calls at which threads wait for one another: barriers, where a block does, and warp functions.

use clport_tree::{Builtin, Expr, ExprKind, FunctionId, Program, Stmt};

/// Stands in a warp function's text for the mask that the source did not give.
pub const HERE: &str = "clport_here()";

/// Whether this is a call at which all threads of a block wait for one another.
pub fn is_barrier(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Builtin(it) if it.text.starts_with("barrier(") || it.name.starts_with("__syncthreads"))
}

pub fn is_warp_function(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Builtin(it) if it.text.contains("$warp"))
}

/// The OpenCL function that a barrier or a warp function calls.
pub fn function_of(builtin: &Builtin) -> &str {
    builtin.text.split('(').next().unwrap_or_default()
}

pub fn calls(expr: &Expr, function: &str) -> bool {
    matches!(&expr.kind, ExprKind::Builtin(it) if function_of(it) == function)
}

/// Whether this is a call that orders the accesses of a warp's lanes: a barrier or `__syncwarp`.
pub fn is_sync(expr: &Expr) -> bool {
    is_barrier(expr) || calls(expr, "clport_syncwarp")
}

pub fn reaches_sync(program: &Program, id: FunctionId) -> bool {
    program.callees_first(&[id]).iter().any(|it| program[*it].body.any_expr(is_sync))
}

/// Whether a warp function concerns the lanes that happen to be there, and not those of a mask.
pub fn is_maskless(builtin: &Builtin) -> bool {
    builtin.text.contains(HERE)
        || matches!(function_of(builtin), "clport_activemask" | "clport_in_step" | "clport_volatile_step")
}

/// Whether this is the barrier of a tile of several warps, which waits for only those.
pub fn is_tile_barrier(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Builtin(it) if it.name == "__syncthreads_of_tile")
}

/// For each function, whether it reaches a barrier, and whether it reaches a warp function.
pub struct Waits(Vec<(bool, bool)>);

impl Waits {
    pub fn of(program: &Program) -> Self {
        let mut all = Self(vec![(false, false); program.functions.len()]);
        for id in program.callees_first(&program.kernels()) {
            let body = &program[id].body;
            all.0[id.0] = (body.any_expr(|it| all.in_block(it)), body.any_expr(|it| all.in_warp(it)));
        }
        all
    }

    pub fn in_block(&self, expr: &Expr) -> bool {
        is_barrier(expr) || matches!(expr.kind, ExprKind::Call(id, _) if self.0[id.0].0)
    }

    pub fn in_warp(&self, expr: &Expr) -> bool {
        is_warp_function(expr) || matches!(expr.kind, ExprKind::Call(id, _) if self.0[id.0].1)
    }

    /// Whether threads wait for one another in this call.
    pub fn meets(&self, expr: &Expr) -> bool {
        self.in_block(expr) || self.in_warp(expr)
    }

    pub fn holds(&self, stmt: &Stmt) -> bool {
        stmt.any_expr(|it| self.meets(it))
    }

    pub fn function(&self, id: clport_tree::FunctionId) -> bool {
        self.0[id.0] != (false, false)
    }
}
