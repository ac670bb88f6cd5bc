//! The typed tree of device code, and the source text that it came from.
//!
//! The exporter writes these types as JSON, the passes of `clport-lower` map tree to tree, and `clport-print` prints
//! the last one. Nodes remember their source tokens, but meaning comes from the tree alone.

mod expr;
pub mod host;
pub mod lex;
mod program;
mod source;
mod stmt;
mod types;

pub use expr::*;
pub use program::*;
pub use source::*;
pub use stmt::*;
pub use types::*;

use serde::Deserialize;

/// All that the exporter says about one source file.
#[derive(Clone, Debug, Deserialize)]
pub struct Unit {
    pub source: Source,
    pub program: Program,
    pub host: host::HostView,
}
