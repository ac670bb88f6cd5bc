//! What the host code of C and of Java have in common: settings as parameters, the shape of a launch, and folds.

use super::Block;
use super::code::Code;
use super::measure::Measurer;
use crate::analysis::Plan;
use crate::analysis::nest::Kernel;
use crate::analysis::reductions::Fold;
use crate::ir::{Op, Type};
use crate::settings::Shape;

/// A generated function, with the arguments that the marked place gives it.
#[derive(Default)]
pub struct Host {
    pub parameters: Vec<String>,
    pub arguments: Vec<String>,
    pub body: String,
    /// In C, what must hold before the arguments are evaluated. In Java, what takes the results.
    pub around_call: Vec<String>,
}

/// More threads than this would only make more shares of a reduction to join.
const MOST_SHARES: &str = "65536";

impl Host {
    pub fn take(&mut self, parameter: String, argument: impl Into<String>) {
        if !self.parameters.contains(&parameter) {
            self.parameters.push(parameter);
            self.arguments.push(argument.into());
        }
    }

    /// The expression of a setting means something only at the marked place, unless it is a number.
    pub fn setting(&mut self, text: &str, ty: &str) -> String {
        if text.trim_matches(['(', ')']).parse::<u32>().is_ok() {
            return text.into();
        }
        let name = format!("setting{}", self.parameters.len());
        self.take(format!("{ty} {name}"), text);
        name
    }

    pub fn device(&mut self, block: &Block) -> String {
        block.mark.settings.device.as_ref().map_or("-1".into(), |it| self.setting(it, "int"))
    }

    pub fn size(&mut self, code: Code, sizes: &[String]) -> String {
        let sizes = Vec::from_iter((0..3).map(|at| sizes.get(at).map_or("1".into(), |it| self.setting(it, "int"))));
        format!("{}({})", if code.is_java() { "new Size" } else { "clport_3d" }, sizes.join(", "))
    }

    /// Statements that set `block` and `grid`, and the count of trips.
    pub fn shape(&mut self, measurer: Measurer, shape: &Shape, kernel: &Kernel) -> (String, String) {
        let (Measurer { code, plan }, rank) = (measurer, kernel.axes.len());
        let ids = Vec::from_iter(kernel.levels.iter().map(|it| it.id));
        let (before, mut trips): (String, Vec<String>) =
            kernel.axes.iter().map(|at| measurer.most_trips(&ids[..*at], ids[*at])).unzip();
        let all_trips = trips.join(" * ");
        trips.resize(3, "1".into());
        let usual = [&["256"][..], &["32", "8"], &["32", "4", "2"]][rank - 1].iter().map(|it| it.to_string()).collect();
        let given = |sizes: &[String]| Some(sizes[..sizes.len().min(rank)].to_vec()).filter(|it| !it.is_empty());
        let block = self.size(code, &given(&shape.block).unwrap_or(usual));
        let most = if plan.scalars.reductions.len() > plan.ordered.len() { MOST_SHARES } else { "0" };
        let covering = format!(
            "{}(block, {}, {most})",
            if code.is_java() { "Offload.grid" } else { "clport_offload_grid" },
            trips.join(", ")
        );
        let grid = given(&shape.grid).map_or(covering, |it| self.size(code, &it));
        let ty = if code.is_java() { "Size" } else { "const clport_size" };
        (format!("{before}{ty} block = {block};\n{ty} grid = {grid};\n"), all_trips)
    }
}

/// The condition under which the marked loop makes no trips, or counts in a way that only the host follows.
pub fn is_odd(measurer: Measurer) -> String {
    let it = &measurer.plan.loops[0];
    let (first, end) = (measurer.number(&it.first), measurer.number(&it.end));
    let mut tests = vec![format!("{} < 1", measurer.trips(0))];
    if matches!(it.counted.bound.ty, Type::Int(_, false)) && it.first.constant().is_none_or(|it| it < 0) {
        tests.push(format!("{first} < 0"));
    }
    if matches!(it.counted.first.ty, Type::Int(32, _)) && it.end.constant().is_none_or(|it| i32::try_from(it).is_err())
    {
        tests.push(format!("{end} > 2147483647"));
    }
    tests.join(" || ")
}

pub fn last_counter(measurer: Measurer) -> String {
    let it = &measurer.plan.loops[0];
    format!("{} + ({}) * {}", measurer.number(&it.first), measurer.number(&it.step), measurer.trips(0))
}

/// The value of a reduction's variable with one more `share` in it.
pub fn folded(code: Code, plan: &Plan, id: usize) -> String {
    let name = code.name(id);
    match &plan.scalars.reductions[&id].fold {
        Fold::Operator(op) => format!("{name} {} share", op.spelling().0),
        Fold::Compare(op) => format!("share {} {name} ? share : {name}", op.spelling().0),
        Fold::Function(function) if code.is_java() => format!("Math.{}({name}, share)", &function["java_".len()..]),
        Fold::Function(function) => format!(
            "share {} {name} || {name} != {name} ? share : {name}",
            (if function.contains("max") { Op::Gt } else { Op::Lt }).spelling().0
        ),
        Fold::Flag(value) if code.program.variables[id].ty == Type::Bool => {
            format!("share == {} ? share : {name}", *value != 0)
        }
        Fold::Flag(value) => format!("share == {value}L ? share : {name}"),
    }
}
