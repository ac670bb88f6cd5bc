//! Structs and unions with CUDA's layout, byte for byte. Padding is written out only where C would lay the members
//! out differently, or where bytes hold what C cannot declare: bit-fields, and bases that share their tail.

use super::types::specifiers;
use super::{Item, Printer};
use clport_tree::{FieldRole, Program, Record, RecordId, Space, TypeKind};

enum Slot {
    Field(usize),
    Bytes { offset: u64, count: u64 },
}

pub struct Layout {
    slots: Vec<Slot>,
    is_packed: bool,
    is_aligned: bool,
}

impl Layout {
    pub fn of(program: &Program, record: &Record) -> Self {
        let is_bytes = |at: usize| {
            let field = &record.fields[at];
            matches!(field.role, FieldRole::Bits(_))
                || matches!(field.ty.element().kind, TypeKind::Unsupported(_))
                || program.overlapped(record, at).is_some_and(|size| size > 0)
        };
        let mut declared: Vec<usize> = (0..record.fields.len()).collect();
        let hides_data = record.has_virtual_bases || declared.iter().any(|&at| is_bytes(at));
        declared.retain(|&at| !is_bytes(at) && program.overlapped(record, at).is_none());
        declared.sort_by_key(|&at| record.fields[at].offset);
        let align = |at: usize| program.align_of(&record.fields[at].ty);
        let natural = declared.iter().map(|&at| align(at)).max().unwrap_or(1);
        let is_packed = natural > record.align
            || declared.iter().any(|&at| !(record.fields[at].offset / 8).is_multiple_of(align(at)));
        let (mut slots, mut end) = (Vec::new(), 0u64);
        for at in declared {
            let offset = record.fields[at].offset / 8;
            let placed = if is_packed || hides_data { end } else { end.next_multiple_of(align(at)) };
            slots.extend(
                (!record.is_union && offset > placed).then(|| Slot::Bytes { offset: end, count: offset - end }),
            );
            slots.push(Slot::Field(at));
            end = end.max(offset + program.size_of(&record.fields[at].ty));
        }
        if record.size > if hides_data { end } else { end.next_multiple_of(record.align) } {
            let offset = if record.is_union { 0 } else { end };
            slots.push(Slot::Bytes { offset, count: record.size - offset });
        }
        Self { slots, is_packed, is_aligned: record.align > if is_packed { 1 } else { natural } }
    }

    pub fn declares(&self, field: usize) -> bool {
        self.slots.iter().any(|slot| matches!(slot, Slot::Field(at) if *at == field))
    }

    /// Whether a list of these fields needs no designators.
    pub fn starts_with(&self, fields: impl Iterator<Item = usize>) -> bool {
        fields.enumerate().all(|(at, field)| matches!(self.slots.get(at), Some(Slot::Field(it)) if *it == field))
    }
}

impl Printer<'_> {
    pub fn record(&mut self, id: RecordId, is_shared: bool) {
        let (record, name) = (&self.program[id], self.names.item(Item::Record(id)));
        let layout = Layout::of(self.program, record);
        (self.out.span, self.out.holes, self.in_record) = (record.span, record.others.clone(), true);
        self.phrase(if record.is_union { "typedef union" } else { "typedef struct" });
        if record.opaque {
            self.phrase(name).word(name).word(";");
            return;
        }
        let find = |text: &str| record.span.and_then(|span| (span.0..=span.1).find(|at| self.token(*at) == text));
        let open = find("{");
        let close = record.span.and_then(|span| (span.0..=span.1).rev().find(|at| self.token(*at) == "}"));
        if self.names.is_tagged(id)
            || record.name.token.is_some_and(|it| Some(it) < open && self.token(it) == record.name.text)
        {
            self.named(name, record.name.token.filter(|it| Some(*it) < open)).space();
        }
        self.named("{", open).depth += 1;
        let mut previous = None;
        for slot in &layout.slots {
            let at = match *slot {
                Slot::Field(at) => at,
                Slot::Bytes { offset, count } => {
                    self.end_member(&mut previous);
                    let name = if record.data_size == 0 { "unused".into() } else { format!("bytes_at_{offset}") };
                    self.line()
                        .phrase("uchar")
                        .word(&if count == 1 { name } else { format!("{name}[{count}]") })
                        .word(";");
                    continue;
                }
            };
            let field = &record.fields[at];
            let start = (field.start, specifiers(&field.ty, Space::Private), field.ty.element().is_pointer());
            if previous.as_ref().is_some_and(|it: &(Option<u32>, _, _)| {
                it.0.is_some()
                    && (it.0, &it.1) == (start.0, &start.1)
                    && (it.2 == start.2 || field.ty.base().as_record().is_none())
            }) {
                self.word(",").space();
            } else {
                self.end_member(&mut previous);
                self.line().specifiers(&start.1, start.2, field.token);
            }
            self.before_name(&field.ty, Space::Private);
            self.named(self.names.field(id, at), field.token).after_name(&field.ty, &field.bounds);
            previous = Some(start);
        }
        self.end_member(&mut previous);
        self.depth -= 1;
        self.line().named("}", close);
        if layout.is_packed {
            self.space().word("__attribute__((packed))");
        }
        if layout.is_aligned {
            self.aligned(record.align);
        }
        self.space().word(name).word(";");
        if is_shared {
            let size = record.size;
            self.out.postscript = Some(format!("typedef char {name}_matches_host[sizeof({name}) == {size} ? 1 : -1];"));
        }
    }

    fn end_member<T>(&mut self, open: &mut Option<T>) {
        if open.take().is_some() {
            self.word(";");
        }
    }
}
