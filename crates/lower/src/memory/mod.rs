//! The passes that decide where things live.

pub mod accesses;
mod graph;
pub mod homes;
mod resolve;
pub mod spaces;
pub mod variables;
