//! Chooses for each variable at file scope between the OpenCL source and a buffer, and how a buffer gets its value.
//!
//! The runtime copies the value from the variable's stand-in in host code. Where there is none, or the value holds
//! an address, a kernel gives it:
//!
//! ```text
//! __device__ int *half = &all[32];     =>     __kernel void initialize_variables(…) { *half = all + 32; }
//! ```

use super::spaces::Origin;
use crate::cxx::is_listable;
use clport_tree::{Expr, ExprKind, Function, Global, Name, Program, Role, Storage, Type};

/// What OpenCL promises for constant memory, less room for string literals.
const CONSTANT_BYTES: u64 = 56 * 1024;
const CONSTANT_PARAMETERS: usize = 8;

pub fn choose(program: &mut Program) {
    let mut addressed = vec![false; program.globals.len()];
    let mut note = |expr: &Expr| {
        if let ExprKind::Bind(place) | ExprKind::AddressOf(place) = &expr.kind {
            place.walk(&mut |part| {
                if let ExprKind::Global(id) = part.kind {
                    addressed[id.0] |= !matches!(
                        place.root().kind,
                        ExprKind::Temporary(..) | ExprKind::Index(..) | ExprKind::Deref(_)
                    );
                }
            });
        }
    };
    program.functions.iter().for_each(|function| function.body.walk_exprs(&mut note));
    program.globals.iter().flat_map(|global| &global.value).for_each(|it| it.value.walk(&mut note));

    let mut smallest_first: Vec<_> = program.global_ids().collect();
    smallest_first.sort_by_key(|id| program.size_of(&program[*id].ty));
    let (mut bytes, mut parameters) = (0, 0);
    for id in smallest_first {
        let global = &program[id];
        let fits = bytes + program.size_of(&global.ty) <= CONSTANT_BYTES;
        let storage = match global.storage {
            Storage::ReadOnly if global.ty.same_as(&Type::INT) && !addressed[id.0] && global.value.is_some() => {
                Storage::Enumerator
            }
            Storage::ReadOnly if !fits || !is_printable(program, global) => Storage::GlobalConstant,
            Storage::Constant if !fits || parameters == CONSTANT_PARAMETERS => Storage::GlobalConstant,
            other => other,
        };
        parameters += usize::from(storage == Storage::Constant);
        if matches!(storage, Storage::Constant | Storage::ReadOnly) {
            bytes += program.size_of(&global.ty);
        }
        program[id].storage = storage;
    }
}

fn holds_address(global: &Global) -> bool {
    let is_address =
        |it: &Expr| matches!(it.kind, ExprKind::Global(_) | ExprKind::Text(_) | ExprKind::FunctionAddress(_));
    global.value.as_ref().is_some_and(|it| it.value.any(is_address))
}

fn is_printable(program: &Program, global: &Global) -> bool {
    let needs_code = program.holds(&global.ty, &|part| part.is_pointer() || !is_listable(program, part));
    global.value.is_some() && !holds_address(global) && !needs_code
}

/// Moves to global memory the constants that share a pointer with other memory.
pub fn demote(program: &mut Program, constants: &[Origin]) {
    for origin in constants {
        match origin {
            // A copy that `add_initializer` made is never among them, since only that kernel reads it.
            Origin::Variable(id) => program[*id].storage = Storage::GlobalConstant,
            Origin::Text(text) => name_text(program, text),
        }
    }
}

fn name_text(program: &mut Program, text: &str) {
    let ty = Type { constant: true, ..Type::CHAR }.array(text.chars().count() as u64 + 1);
    let value = Expr::new(ExprKind::Text(text.into()), ty.clone());
    let word: String = text.chars().filter(char::is_ascii_alphanumeric).take(16).collect();
    let variable = Expr::new(ExprKind::Global(clport_tree::GlobalId(program.globals.len())), ty.clone());
    let mut replace = |expr: &mut Expr| {
        if let ExprKind::Decay(array) | ExprKind::Bind(array) | ExprKind::AddressOf(array) = &mut expr.kind
            && array.without_parens().kind == value.kind
        {
            **array = variable.clone();
        }
    };
    program.functions.iter_mut().for_each(|function| function.body.rewrite_exprs(&mut replace));
    program.globals.iter_mut().flat_map(|global| &mut global.value).for_each(|it| it.value.rewrite(&mut replace));
    program.globals.push(Global {
        name: Name::new(format!("text_{word}")),
        ty,
        storage: Storage::GlobalConstant,
        value: Some(value.into()),
        bounds: Vec::new(),
        align: None,
        span: None,
        host: None,
        undefined: false,
    });
}

pub fn is_buffer(global: &Global) -> bool {
    matches!(global.storage, Storage::Device | Storage::Constant | Storage::GlobalConstant)
}

pub fn add_initializer(program: &mut Program) {
    let mut kernel = Function { role: Role::Kernel, ..Function::new(Name::new("initialize_variables"), Type::VOID) };
    for id in program.global_ids() {
        let global = program[id].clone();
        let Some(mut value) = global.value.clone().map(|it| it.value).filter(|it| is_buffer(&global) && !it.is_zero())
        else {
            continue;
        };
        let is_text = matches!(value.kind, ExprKind::Text(_));
        if global.host.is_some() && !holds_address(&global) {
            continue;
        }
        if global.ty.is_array() && (is_text || is_printable(program, &global)) {
            let name = global.name.member("initial");
            program.globals.push(Global { name, storage: Storage::ReadOnly, host: None, ..global.clone() });
            value = program.global(clport_tree::GlobalId(program.globals.len() - 1));
        }
        // Constant memory cannot be written, even by this kernel.
        if global.storage == Storage::Constant {
            program[id].storage = Storage::GlobalConstant;
        }
        let place = Expr::new(ExprKind::Global(id), global.ty.unqualified());
        let step = Expr::new(ExprKind::Initialize(Box::new(place), Box::new(value)), Type::VOID);
        kernel.body.statements().push(step.into());
    }
    if !kernel.body.statements().is_empty() {
        program.add_function(kernel);
    }
}
