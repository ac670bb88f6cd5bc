//! Indirect calls become switches, since the program is closed. A function pointer is a number, and so is what an
//! object holds in place of its table of virtual functions.
//!
//! ```text
//! shape->area()     =>     Shape_area_virtual(shape)
//!
//! int Shape_area_virtual(Shape *self) { switch (self->class_id) { case Disc_class: return Disc_area((Disc *)self); …
//! ```
//!
//! The numbers are hashes of names, so they mean the same in every source file of a program.

use super::once;
use clport_tree::{
    Binary, ClassPart, Enum, EnumId, Expr, ExprKind, FieldRole, Function, FunctionId, Name, Program, RecordId, Stmt,
    StmtKind, Type, TypeKind, Virtual, Way,
};
use std::collections::HashMap;

struct Dispatch {
    numbers: EnumId,
    known: HashMap<String, usize>,
    by_signature: HashMap<String, FunctionId>,
    by_slot: HashMap<usize, FunctionId>,
}

pub fn run(program: &mut Program) {
    program.enums.push(Enum { name: Name::default(), ty: Type::INT, enumerators: Vec::new(), span: None });
    let numbers = EnumId(program.enums.len() - 1);
    let mut state = Dispatch { numbers, known: HashMap::new(), by_signature: HashMap::new(), by_slot: HashMap::new() };
    program.edit_functions(|program, _, function| {
        function.rewrite_exprs(|function, expr| {
            if let Some(lowered) = state.lower(program, function, expr) {
                *expr = lowered.at(expr.span);
            }
        })
    });
}

impl Dispatch {
    fn lower(&mut self, program: &mut Program, function: &mut Function, expr: &mut Expr) -> Option<Expr> {
        let ty = expr.ty.clone();
        Some(match &mut expr.kind {
            ExprKind::FunctionAddress(id) => self.address(program, *id).convert(ty),
            ExprKind::CallPointer(callee, arguments) => {
                let TypeKind::Code(signature) = callee.ty.kind.clone() else { return None };
                arguments.insert(0, callee.take());
                let id = match self.by_signature.get(&signature) {
                    Some(id) => *id,
                    None => self.pointer_switch(program, &signature, arguments, ty),
                };
                self.by_signature.insert(signature, id);
                program.call(id, std::mem::take(arguments))
            }
            ExprKind::CallVirtual(slot, arguments) => {
                let id = match self.by_slot.get(slot) {
                    Some(id) => *id,
                    None => self.virtual_switch(program, program.virtuals[*slot].clone(), arguments, ty),
                };
                self.by_slot.insert(*slot, id);
                program.call(id, std::mem::take(arguments))
            }
            ExprKind::SetClass(object) => {
                let class = object.ty.as_record()?;
                let mut places = Vec::new();
                class_members(program, object.take(), 0, &mut places);
                let store = |(place, offset): (Expr, u64)| {
                    place.assign(
                        self.class(program, &ClassPart { class, placement: String::new(), offset: offset as i64 }),
                    )
                };
                Expr::sequence(places.into_iter().map(store))
            }
            ExprKind::ClassNumber(part) => self.class(program, part).convert(ty),
            ExprKind::Upcast(pointer, index) => {
                let is_moved = program[pointer.record()?].fields[*index].offset != 0;
                keeping_null(function, pointer.take(), is_moved, |it| {
                    program.member(it.dereference(), *index).address()
                })
            }
            ExprKind::Downcast(pointer, index) => {
                let is_moved = program[ty.target().as_record()?].fields[*index].offset != 0;
                keeping_null(function, pointer.take(), is_moved, |it| {
                    Expr::new(ExprKind::Container(Box::new(it), *index), ty)
                })
            }
            _ => return None,
        })
    }

    fn number(&mut self, program: &mut Program, identity: String, name: Name) -> Expr {
        let all = &mut program[self.numbers].enumerators;
        let index = *self.known.entry(identity).or_insert_with_key(|identity| {
            let hash =
                identity.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
            let mut value = Expr::int(u64::from(hash >> 1 | 1));
            while all.iter().any(|(_, taken)| taken.value == value) {
                let ExprKind::Integer(number) = &mut value.kind else { break };
                *number = (*number + 2) & 0x7fff_ffff;
            }
            all.push((name, value.into()));
            all.len() - 1
        });
        Expr::new(ExprKind::Enumerator(self.numbers, index), Type::INT)
    }

    fn address(&mut self, program: &mut Program, id: FunctionId) -> Expr {
        let (name, signature) = program[id].address.clone().unwrap_or_default();
        // Lambdas of one signature share a name, and only their place tells them apart.
        let place = if name.contains("__invoke") { id.0 } else { 0 };
        self.number(program, format!("{name} {signature} {place}"), program[id].name.member("address"))
    }

    fn class(&mut self, program: &mut Program, part: &ClassPart) -> Expr {
        let (record, offset) = (&program[part.class], part.offset);
        let name = record.name.member(&if offset == 0 { "class".into() } else { format!("class_at_{}", offset.abs()) });
        let place = if record.host.is_some() { 0 } else { part.class.0 };
        self.number(program, format!("{:?} {} {offset} {place}", record.identity, part.placement), name)
    }

    fn pointer_switch(&mut self, program: &mut Program, signature: &str, given: &[Expr], result: Type) -> FunctionId {
        let has_it = |id: &FunctionId| program[*id].address.as_ref().is_some_and(|(_, it)| it == signature);
        let targets: Vec<FunctionId> = program.function_ids().filter(has_it).collect();
        let mut switch = Function::new(Name::new("call_function"), result);
        let chosen = switch.add_parameter("function", given[0].ty.unqualified());
        let arguments = parameters(&mut switch, targets.first().map(|id| &program[*id]), &given[1..]);
        let mut cases = Vec::new();
        for id in targets {
            cases.push(Stmt::case(self.address(program, id)));
            let mut all = arguments.clone();
            if signature.starts_with("method ") {
                all[0] = all[0].take().cast(program[id][program[id].parameters[0]].ty.clone());
            }
            cases.push(Stmt::new(StmtKind::Return(Some(program.call(id, all)))));
        }
        finish(
            program,
            switch,
            chosen.cast(Type::INT),
            cases,
            "a kernel called through a pointer that names no device function",
        )
    }

    fn virtual_switch(&mut self, program: &mut Program, it: Virtual, given: &[Expr], result: Type) -> FunctionId {
        let suffix = if it.deallocator.is_some() { "delete".into() } else { format!("{}_virtual", it.name.text) };
        let mut switch = Function::new(Name { text: suffix, token: None, ..it.name }, result.clone());
        let model = it.overriders.first().and_then(|it| it.function).map(|id| &program[id]);
        let arguments = parameters(&mut switch, model, given);
        let mut places = Vec::new();
        class_members(program, arguments[0].clone().dereference(), 0, &mut places);
        let mut cases = Vec::new();
        for overrider in &it.overriders {
            cases.push(Stmt::case(self.class(program, &overrider.part)));
            let object = match (&overrider.way, overrider.function) {
                (Way::Members(steps), _) => enclosing(steps, arguments[0].clone()),
                (Way::Bytes(bytes), Some(id)) => {
                    let moved = arguments[0]
                        .clone()
                        .cast(Type::CHAR.pointer())
                        .binary(Binary::Add, Expr::integer(*bytes as u64, Type::LONG));
                    moved.cast(program[id][program[id].parameters[0]].ty.clone())
                }
                (Way::Bytes(bytes), None) => Expr::integer(*bytes as u64, Type::LONG),
            };
            let Some(function) = overrider.function else {
                cases.push(Stmt::new(StmtKind::Return(Some(object))));
                continue;
            };
            let all = std::iter::once(object.clone()).chain(arguments[1..].iter().cloned()).collect();
            let mut value = program.call(function, all);
            if let Some(free) = it.deallocator {
                cases.push(value.into());
                value = super::heap::release(program, free, object, Expr::int(program[overrider.part.class].size));
            }
            cases.push(Stmt::new(StmtKind::Return(Some(covariant(program, value, &result)))));
        }
        if it.deallocator.is_some() {
            switch
                .body
                .statements()
                .push(Stmt::when(arguments[0].clone().negated(), Stmt::new(StmtKind::Return(None))));
        }
        let chosen = places.into_iter().find(|(_, offset)| *offset == 0).map(|(place, _)| place);
        // A class may share its number with a virtual base, which is no member.
        let chosen = chosen.unwrap_or_else(|| arguments[0].clone().cast(Type::ULONG.pointer()).dereference());
        finish(
            program,
            switch,
            chosen,
            cases,
            "a kernel called a virtual function of an object that device code did not build",
        )
    }
}

/// Gives a switch one parameter for each argument, named as in one of its targets.
fn parameters(switch: &mut Function, model: Option<&Function>, given: &[Expr]) -> Vec<Expr> {
    let name = |at: usize| model.and_then(|it| it.parameters.get(at).map(|id| it[*id].name.clone()));
    let add =
        |(at, it): (usize, &Expr)| switch.add_parameter(name(at).unwrap_or("argument".into()), it.ty.unqualified());
    given.iter().enumerate().map(add).collect()
}

fn finish(program: &mut Program, mut switch: Function, chosen: Expr, cases: Vec<Stmt>, fault: &str) -> FunctionId {
    let all = switch.body.statements();
    all.push(Stmt::new(StmtKind::Switch(chosen, Box::new(Stmt::block(cases)))));
    all.push(Expr::fault(fault).into());
    if !switch.result.is_void() {
        all.push(Stmt::new(StmtKind::Return(Some(Expr::zero(switch.result.clone())))));
    }
    program.add_function(switch)
}

/// From a pointer to a base, one to the class that the steps lead out to.
fn enclosing(steps: &[(RecordId, usize)], base: Expr) -> Expr {
    let constant = base.ty.target().constant;
    let outward = |pointer, &(record, index): &(RecordId, usize)| {
        Expr::new(ExprKind::Container(Box::new(pointer), index), Type { constant, ..Type::record(record) }.pointer())
    };
    steps.iter().fold(base, outward)
}

/// An overrider's result as the pointer to a base that the caller expects.
fn covariant(program: &Program, value: Expr, wanted: &Type) -> Expr {
    fn path(program: &Program, from: RecordId, to: RecordId) -> Option<Vec<usize>> {
        let mut bases = program[from].fields.iter().enumerate().filter(|(_, it)| it.role == FieldRole::Base);
        let through =
            |(at, it): (usize, &clport_tree::Field)| Some([vec![at], path(program, it.ty.as_record()?, to)?].concat());
        if from == to { Some(Vec::new()) } else { bases.find_map(through) }
    }
    let steps = value.record().zip(wanted.target().as_record()).and_then(|(from, to)| path(program, from, to));
    steps.into_iter().flatten().fold(value, |pointer, index| {
        let ty = program.member(pointer.clone().dereference(), index).ty.pointer();
        Expr::new(ExprKind::Upcast(Box::new(pointer), index), ty)
    })
}

/// The members of an object and its bases that hold class numbers, with their offsets.
fn class_members(program: &Program, object: Expr, offset: u64, found: &mut Vec<(Expr, u64)>) {
    for (index, field) in object.ty.as_record().iter().flat_map(|id| program[*id].fields.iter().enumerate()) {
        let (member, offset) = (program.member(object.clone(), index), offset + field.offset / 8);
        match field.role {
            FieldRole::Class => found.push((member, offset)),
            FieldRole::Base => class_members(program, member, offset, found),
            _ => {}
        }
    }
}

/// Moves a pointer between a class and a base, unless it is null.
fn keeping_null(function: &mut Function, pointer: Expr, is_moved: bool, convert: impl FnOnce(Expr) -> Expr) -> Expr {
    let is_self = pointer.as_local().is_some_and(|id| function[id].generated && function[id].name == "self");
    if !is_moved || is_self || matches!(pointer.kind, ExprKind::AddressOf(_)) {
        return convert(pointer);
    }
    let (step, pointer) = once(function, "object", pointer);
    let moved = convert(pointer.clone());
    let null = Expr::integer(0, moved.ty.clone());
    step.then(pointer.choose(moved, null))
}
