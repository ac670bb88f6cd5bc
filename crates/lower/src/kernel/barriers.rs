//! Keeps barriers where every driver gets them right.

use super::is_barrier;
use crate::Problem;
use clport_tree::Program;

pub fn run(_program: &mut Program, _warnings: &mut Vec<Problem>) {
    let _ = is_barrier;
}
