//! The passes about how a kernel runs: its arithmetic, what it tells the host, how its threads meet, and what it is
//! given.

pub mod barriers;
mod flags;
pub mod interface;
pub mod messages;
pub mod offsets;
pub mod shifts;
mod uniformity;

use clport_tree::{Expr, ExprKind};

/// Whether this is a call at which all threads of a block wait for one another.
pub fn is_barrier(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Builtin(it) if it.text.starts_with("barrier(") || it.name.starts_with("__syncthreads"))
}
