//! What a block does on the device, in words.

use crate::emit::Work;
use crate::ir::{Program, VarId};
use crate::settings::Direction;

pub fn of(program: &Program, work: &Work, keeps: bool) -> String {
    let named = |ids: Vec<VarId>| {
        Vec::from_iter(ids.into_iter().map(|it| format!("`{}`", program.variables[it].host))).join(", ")
    };
    let (start, lists) = match work {
        Work::Loop(plan) => {
            let grid = |it: &crate::analysis::nest::Kernel| {
                named(it.axes.iter().map(|at| plan.loops[it.levels[*at].id].counted.counter).collect())
            };
            let arrays = |wanted: fn(&crate::analysis::Array) -> bool| -> Vec<_> {
                plan.arrays.iter().filter(|it| wanted(it)).map(|it| it.id).collect()
            };
            let private: Vec<_> =
                plan.scalars.private.iter().copied().filter(|it| *it != plan.loops[0].counted.counter).collect();
            let lists = vec![
                ("Reads", arrays(|it| it.is_read)),
                ("Writes", arrays(|it| it.is_written)),
                ("Reduces", plan.scalars.reductions.keys().copied().collect()),
                ("Private:", private),
            ];
            (format!("Parallel over {}.", Vec::from_iter(plan.kernels.iter().map(grid)).join("; then over ")), lists)
        }
        Work::Kernels(it) => {
            let arrays = |wanted| {
                it.arrays.iter().filter(|it| it.1 == wanted || it.1 == Direction::InOut).map(|it| it.0).collect()
            };
            let kernels = Vec::from_iter(it.launches.iter().map(|it| format!("`{}`", it.kernel)));
            (
                format!("Runs {}.", kernels.join(", ")),
                vec![("Reads", arrays(Direction::In)), ("Writes", arrays(Direction::Out))],
            )
        }
    };
    let lists = lists.into_iter().filter(|it| !it.1.is_empty()).map(|(label, ids)| format!(" {label} {}.", named(ids)));
    start + &String::from_iter(lists) + if keeps { " The arrays stay on the device." } else { "" }
}
