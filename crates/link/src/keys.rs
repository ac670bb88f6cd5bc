//! Decides which declarations of different files are one. The exporter's keys say what the linker would join. To
//! those come constants and enumerations that are merely alike, and from them go types that only share a name.

use clport_tree::{ExprKind, Keys, Name, Program, Storage, Type, TypeKind};

fn qualified(name: &Name) -> String {
    let owner = name.owner.as_ref().map(|it| qualified(&it.0)).unwrap_or_default();
    format!("{owner} {:?} {} {:?}", name.namespaces, name.text, name.arguments)
}

/// A type's layout, in terms that hold in any file.
fn shape(program: &Program, keys: &Keys, ty: &Type) -> String {
    match &ty.kind {
        TypeKind::Pointer(target, _) | TypeKind::Reference(target) => match target.base().as_record() {
            Some(id) => format!("*{}", keys.records[id.0]),
            None => format!("*{}", shape(program, keys, target)),
        },
        TypeKind::Array(element, length) => format!("{}[{length:?}]", shape(program, keys, element)),
        TypeKind::Record(id) => {
            let fields = program[*id].fields.iter();
            let fields = fields.map(|it| format!("{} {} {};", shape(program, keys, &it.ty), it.name, it.offset));
            format!("{{{}}}{}", fields.collect::<String>(), program[*id].size)
        }
        other => format!("{other:?}"),
    }
}

/// C programs give one name to different structs in different files, and no linker minds. The name and the layout
/// stand on lines of their own, and a record that is only declared has no layout.
pub fn records(program: &Program, keys: &Keys) -> Vec<String> {
    let key = |(at, name): (usize, &String)| match &program.records[at] {
        _ if name.is_empty() => String::new(),
        record if record.opaque => name.clone(),
        _ => format!("{name}\n{}", shape(program, keys, &Type::record(clport_tree::RecordId(at)))),
    };
    keys.records.iter().enumerate().map(key).collect()
}

pub fn aliases(program: &Program, keys: &Keys) -> Vec<String> {
    let key = |(name, alias): (&String, &clport_tree::Alias)| {
        if name.is_empty() { String::new() } else { format!("{name} {}", shape(program, keys, &alias.ty)) }
    };
    keys.aliases.iter().zip(&program.aliases).map(key).collect()
}

pub fn globals(program: &Program, keys: &Keys) -> Vec<String> {
    let key = |(key, global): (&String, &clport_tree::Global)| match global.value.as_ref().map(|it| &it.value.kind) {
        Some(number @ (ExprKind::Integer(_) | ExprKind::Real(_)))
            if key.is_empty() && global.storage == Storage::ReadOnly && global.host.is_none() =>
        {
            format!("{} {} {number:?}", qualified(&global.name), shape(program, keys, &global.ty))
        }
        _ => key.clone(),
    };
    keys.globals.iter().zip(&program.globals).map(key).collect()
}

pub fn enums(program: &Program) -> Vec<String> {
    let key = |it: &clport_tree::Enum| {
        let values = it.enumerators.iter().map(|(name, value)| format!("{} {:?};", name.text, value.value.kind));
        format!("{} {:?} {}", qualified(&it.name), it.ty.kind, values.collect::<String>())
    };
    program.enums.iter().map(key).collect()
}
