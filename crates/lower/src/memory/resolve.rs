//! Puts the solved spaces in place of the unknowns, and merges the copies of functions and records that came out
//! alike. Those that differ get the names of their spaces as a hint for the namer.

use super::graph::Graph;
use clport_tree::{
    Alias, AliasId, ExprKind, Function, FunctionId, Name, Program, Record, RecordId, Space, Sugar, Type, TypeKind,
};
use std::collections::HashMap;

struct Resolver<'a> {
    program: &'a Program,
    graph: Graph,
    original_records: usize,
    records: Vec<Record>,
    by_spaces: HashMap<(RecordId, Vec<Space>), RecordId>,
    by_copy: HashMap<RecordId, RecordId>,
    aliases: Vec<Alias>,
}

pub fn run(mut program: Program, graph: Graph, instances: Vec<Function>, original_records: usize) -> Program {
    let mut globals = std::mem::take(&mut program.globals);
    let (by_spaces, by_copy) = (HashMap::new(), HashMap::new());
    let mut resolver = Resolver {
        program: &program,
        graph,
        original_records,
        records: Vec::new(),
        by_spaces,
        by_copy,
        aliases: program.aliases.clone(),
    };
    globals.iter_mut().for_each(|global| resolver.ty(&mut global.ty));
    let (mut functions, mut known, mut ids) = (Vec::new(), HashMap::new(), Vec::new());
    for mut function in instances {
        let mut spaces = Vec::new();
        for ty in function.parameters.iter().map(|id| &function[*id].ty).chain([&function.result]) {
            resolver.spaces(ty, &mut Vec::new(), &mut spaces);
        }
        hint(&mut function.name, &spaces);
        function.types_mut(&mut |ty| resolver.ty(ty));
        function.body.rewrite_exprs(&mut |expr| match &mut expr.kind {
            ExprKind::Call(id, _) => *id = ids[id.0],
            ExprKind::Cast(clport_tree::Written::Implicit, inner)
                if inner.ty.is_pointer() && inner.ty.same_as(&expr.ty) =>
            {
                *expr = inner.take()
            }
            _ => {}
        });
        ids.push(*known.entry(function).or_insert_with_key(|function| {
            functions.push(function.clone());
            FunctionId(functions.len() - 1)
        }));
    }
    let (records, aliases) = (resolver.records, resolver.aliases);
    program.records.truncate(original_records);
    program.records.extend(records);
    Program { functions, globals, aliases, virtuals: Vec::new(), ..program }
}

fn hint(name: &mut Name, spaces: &[Space]) {
    let mut words: Vec<String> = spaces.iter().map(|space| format!("{space:?}").to_lowercase()).collect();
    if words.iter().all(|word| *word == words[0]) {
        words.truncate(1);
    }
    words.truncate(5);
    name.hints.resize(2, String::new());
    name.hints.push(words.join("_"));
}

impl Resolver<'_> {
    /// The spaces of all pointers that a type leads to.
    fn spaces(&mut self, ty: &Type, enclosing: &mut Vec<RecordId>, found: &mut Vec<Space>) {
        match &ty.element().kind {
            TypeKind::Pointer(target, Space::Variable(unknown)) => {
                found.push(self.graph.space(*unknown));
                self.spaces(target, enclosing, found);
            }
            TypeKind::Record(id) if id.0 >= self.original_records => {
                let id = self.graph.representative(*id);
                if !enclosing.contains(&id) {
                    enclosing.push(id);
                    self.program[id].fields.iter().for_each(|field| self.spaces(&field.ty, enclosing, found));
                    enclosing.pop();
                }
            }
            _ => {}
        }
    }

    fn ty(&mut self, ty: &mut Type) {
        match &mut ty.kind {
            TypeKind::Pointer(target, space) => {
                self.ty(target);
                if let Space::Variable(unknown) = *space {
                    *space = self.graph.space(unknown);
                    if self.graph.is_punned(unknown) {
                        self.let_alias(target.element_mut());
                    }
                }
            }
            TypeKind::Array(element, _) => self.ty(element),
            TypeKind::Record(id) if id.0 >= self.original_records => *id = self.record(*id),
            _ => {}
        }
    }

    fn let_alias(&mut self, ty: &mut Type) {
        let word = match ty.kind {
            TypeKind::Int(int) if int.bits > 8 => int.name(),
            TypeKind::Float => "float".into(),
            TypeKind::Double => "double".into(),
            TypeKind::Record(id) => match id.0.checked_sub(self.original_records) {
                Some(new) => self.records[new].name.text.clone(),
                None if self.program[id].vector.is_none() => self.program[id].name.text.clone(),
                None => return,
            },
            _ => return,
        };
        let known = self.aliases.iter().position(|it| it.may_alias && it.ty.kind == ty.kind);
        ty.sugar = Some(Sugar::Alias(AliasId(known.unwrap_or(self.aliases.len()))));
        let name = Name::new(format!("aliased_{word}"));
        self.aliases.extend(known.is_none().then(|| Alias {
            name,
            ty: Type::new(ty.kind.clone()),
            span: None,
            may_alias: true,
        }));
    }

    fn record(&mut self, copy: RecordId) -> RecordId {
        let copy = self.graph.representative(copy);
        if let Some(known) = self.by_copy.get(&copy) {
            return *known;
        }
        let mut spaces = Vec::new();
        self.spaces(&Type::record(copy), &mut Vec::new(), &mut spaces);
        let next = RecordId(self.original_records + self.records.len());
        let id = *self.by_spaces.entry((self.graph.originals[copy.0], spaces.clone())).or_insert(next);
        self.by_copy.insert(copy, id);
        if id == next {
            let mut record = self.program[copy].clone();
            self.records.push(Record::default());
            hint(&mut record.name, &spaces);
            record.fields.iter_mut().for_each(|field| self.ty(&mut field.ty));
            self.records[id.0 - self.original_records] = record;
        }
        id
    }
}
