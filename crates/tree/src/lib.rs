//! The typed tree of device code, and the source text that it came from.
//!
//! The exporter writes these types as JSON, the passes of `clport-lower` map tree to tree, and `clport-print` prints
//! the last one. Nodes remember their source tokens, but meaning comes from the tree alone.

mod expr;
pub mod host;
pub mod lex;
pub mod outline;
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
    /// For a file whose device code is linked with that of others.
    pub keys: Option<Keys>,
    pub outline: Option<outline::Outline>,
}

/// For each entry of a program's tables, a text that is the same in every file. It is empty if no other can name it.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Keys {
    pub functions: Vec<String>,
    pub globals: Vec<String>,
    pub records: Vec<String>,
    pub aliases: Vec<String>,
    pub virtuals: Vec<String>,
}
