//! Reads Java into the tree. Each conversion becomes a cast, and each compound assignment a plain one.

mod expressions;
mod library;

use crate::ir::{Expr, Form, Function, INT, Kind, Language, Op, Place, Program, Stmt, Type, VarId};
use crate::listing::Listing;
use crate::marks::Written;
use clport_diagnostics::{Code, Diagnostic};
use std::collections::HashMap;
use tree_sitter::{Node, Parser};

const CLASSES: [&str; 4] = ["class_declaration", "record_declaration", "enum_declaration", "interface_declaration"];

#[derive(Default)]
struct Scope {
    /// For that of a class. It is empty for an anonymous one.
    class: Option<String>,
    /// Whether it may inherit members that this file does not show.
    inherits: bool,
    variables: HashMap<String, VarId>,
    /// Each with whether a subclass could override it.
    methods: Vec<(usize, bool)>,
}

struct Reader<'a> {
    text: &'a str,
    program: Program,
    scopes: Vec<Scope>,
    /// That of the method that is being read.
    result: Type,
}

fn place(node: Node) -> Place {
    Place(node.start_byte(), node.end_byte())
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|it| !it.is_extra()).collect()
}

fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk()).collect()
}

fn descendants(node: Node) -> Vec<Node> {
    let (mut all, mut next) = (vec![node], 0);
    while let Some(&it) = all.get(next) {
        all.extend(it.children(&mut it.walk()));
        next += 1;
    }
    all.sort_by_key(Node::start_byte);
    all
}

pub fn read(listing: Listing) -> Result<(Program, Vec<Written>), Vec<Diagnostic>> {
    // A byte order mark would otherwise be read as a name.
    let mark = if listing.original.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
    let text = " ".repeat(mark) + &listing.text[mark..];
    let mut parser = Parser::new();
    let tree = parser.set_language(&tree_sitter_java::LANGUAGE.into()).ok().and_then(|()| parser.parse(&text, None));
    let tree = tree.ok_or_else(|| vec![Diagnostic::new(Code::Internal, "the Java parser did not start", None)])?;
    let all = descendants(tree.root_node());
    if let Some(wrong) = all.iter().rfind(|it| it.is_error() || it.is_missing()) {
        return Err(vec![listing.problem(Code::InvalidSource, "clport cannot read this as Java", place(*wrong))]);
    }
    let mut reader =
        Reader { text: &text, program: Program::new(Language::Java, listing), scopes: Vec::new(), result: Type::Void };
    for node in children(tree.root_node()) {
        match node.kind() {
            "package_declaration" => reader.program.package = children(node).last().map(|it| reader.words(*it).into()),
            kind if CLASSES.contains(&kind) => reader.class(node),
            _ => {}
        }
    }
    Ok((reader.program, marks_in(&all, &text)))
}

/// A mark goes on in the next comment if it ends in a backslash.
fn marks_in(nodes: &[Node], text: &str) -> Vec<Written> {
    let mut marks: Vec<Written> = Vec::new();
    for node in nodes.iter().filter(|it| it.kind() == "line_comment") {
        let (at, words) = (place(*node), text[node.byte_range()][2..].trim());
        match marks.last_mut().filter(|it| it.words.ends_with('\\')) {
            Some(open) => {
                open.words = format!("{} {words}", open.words.trim_end_matches('\\'));
                (open.at.1, open.original.1) = (at.1, at.1);
            }
            // Prose may start with our name too.
            None => {
                let words = words.strip_prefix("clport ").map(str::trim_start);
                let is_mark =
                    |it: &&str| strsim::levenshtein(it.split([' ', '\\']).next().unwrap_or_default(), "offload") <= 2;
                marks.extend(words.filter(is_mark).map(|it| Written { words: it.into(), at, original: at }));
            }
        }
    }
    marks
}

impl<'a> Reader<'a> {
    fn words(&self, node: Node) -> &'a str {
        &self.text[node.byte_range()]
    }

    fn field_text(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |it| self.words(it))
    }

    fn has_modifier(&self, node: Node, wanted: &[&str]) -> bool {
        let modifiers = children(node).into_iter().filter(|it| it.kind() == "modifiers");
        modifiers.flat_map(|it| self.words(it).split_whitespace()).any(|it| wanted.contains(&it))
    }

    /// `more` may hold further brackets.
    fn type_named(text: &str, more: &str) -> Type {
        let base = match text.split('[').next().unwrap_or_default().trim() {
            "void" => Type::Void,
            "boolean" => Type::Bool,
            "byte" => Type::Int(8, true),
            "short" => Type::Int(16, true),
            "char" => Type::Int(16, false),
            "int" => Type::Int(32, true),
            "long" => Type::Int(64, true),
            "float" => Type::Float,
            "double" => Type::Double,
            name => {
                return Type::Other(format!(
                    "an object of the type `{}`",
                    if text.contains('[') { text } else { name }
                ));
            }
        };
        text.matches('[').chain(more.matches('[')).fold(base, |inner, _| Type::JavaArray(Box::new(inner)))
    }

    fn define(&mut self, name: Node, ty: Type, is_global: bool) -> VarId {
        let id = self.program.add_variable(self.words(name), ty, place(name), is_global);
        let text = self.words(name).to_owned();
        self.scopes.last_mut().into_iter().for_each(|scope| _ = scope.variables.insert(text.clone(), id));
        id
    }

    /// For a node with the fields `type`, `name` and perhaps `dimensions`.
    fn define_typed(&mut self, node: Node, is_global: bool) -> Option<VarId> {
        let name = node
            .child_by_field_name("name")
            .or_else(|| descendants(node).into_iter().rfind(|it| it.kind() == "identifier"))?;
        Some(self.define(
            name,
            Self::type_named(self.field_text(node, "type"), self.field_text(node, "dimensions")),
            is_global,
        ))
    }

    fn scoped<T>(&mut self, scope: Scope, read: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(scope);
        let result = read(self);
        self.scopes.pop();
        result
    }

    /// A declaration, or the body of an anonymous class.
    fn class(&mut self, node: Node) {
        let body = node.child_by_field_name("body");
        let inherits =
            body.is_none() || ["superclass", "interfaces"].iter().any(|it| node.child_by_field_name(it).is_some());
        let scope = Scope { class: Some(self.field_text(node, "name").into()), inherits, ..Scope::default() };
        let is_final = self.has_modifier(node, &["final"]) || node.kind() == "record_declaration";
        let members = children(body.unwrap_or(node)).into_iter();
        let members = Vec::from_iter(
            members.flat_map(|it| if it.kind() == "enum_body_declarations" { children(it) } else { vec![it] }),
        );
        self.scoped(scope, |reader| {
            fields(node, "parameters").into_iter().flat_map(children).for_each(|it| _ = reader.define_typed(it, true));
            let mut bodies = Vec::new();
            for member in &members {
                match member.kind() {
                    "field_declaration" | "constant_declaration" => drop(reader.declaration(*member, true)),
                    "method_declaration" | "constructor_declaration" | "static_initializer" | "block" => {
                        bodies.push(reader.declare_method(*member, is_final));
                    }
                    _ => {}
                }
            }
            for (id, scope, body) in bodies {
                let outer = std::mem::replace(&mut reader.result, reader.program.functions[id].result.clone());
                reader.program.functions[id].body = body.map(|it| reader.scoped(scope, |reader| reader.statement(it)));
                reader.result = outer;
            }
            members.iter().filter(|it| CLASSES.contains(&it.kind())).for_each(|it| reader.class(*it));
        });
    }

    fn declare_method<'t>(&mut self, node: Node<'t>, in_final_class: bool) -> (usize, Scope, Option<Node<'t>>) {
        self.scopes.push(Scope::default());
        let parameters = fields(node, "parameters")
            .into_iter()
            .flat_map(children)
            .filter_map(|it| self.define_typed(it, false))
            .collect();
        let scope = self.scopes.pop().unwrap_or_default();
        let (name, result) =
            (self.field_text(node, "name").into(), Self::type_named(self.field_text(node, "type"), ""));
        let id = self.program.functions.len();
        self.program.functions.push(Function { name, parameters, result, body: None });
        let is_open = !in_final_class && !self.has_modifier(node, &["static", "private", "final"]);
        self.scopes
            .last_mut()
            .filter(|_| node.kind() == "method_declaration")
            .into_iter()
            .for_each(|it| it.methods.push((id, is_open)));
        let body = match node.kind() {
            "block" => Some(node),
            "static_initializer" => children(node).pop(),
            _ => node.child_by_field_name("body"),
        };
        (id, scope, body)
    }

    fn declaration(&mut self, node: Node, is_field: bool) -> Stmt {
        let (written, mut parts) = (self.field_text(node, "type"), Vec::new());
        for declarator in fields(node, "declarator") {
            let mut ty = Self::type_named(written, self.field_text(declarator, "dimensions"));
            let value = declarator.child_by_field_name("value").map(|it| self.initializer(it, &ty));
            if let Some(value) = value.as_ref().filter(|_| written == "var") {
                ty = value.ty.clone();
            }
            let value = value.map(|it| it.cast(&ty));
            let Some(name) = declarator.child_by_field_name("name") else { continue };
            let id = self.define(name, ty, is_field);
            let is_final = self.has_modifier(node, &["final"]);
            self.program.variables[id].constant = value.as_ref().filter(|_| is_final).and_then(Expr::constant);
            if self.has_modifier(node, &["volatile"]) {
                self.program.variables[id].ty = Type::Other("a volatile field".into());
            }
            parts.push(Stmt::new(Form::Declare(id), value, Vec::new(), place(node)));
        }
        Stmt::sequence(parts, place(node))
    }

    fn effect(&mut self, node: Node, at: Place) -> Stmt {
        match node.kind() {
            "local_variable_declaration" => self.declaration(node, false),
            _ => Stmt::new(Form::Expr, Some(self.for_effect(node)), Vec::new(), at),
        }
    }

    fn statements(&mut self, nodes: Vec<Node>) -> Vec<Stmt> {
        nodes.into_iter().map(|it| self.statement(it)).collect()
    }

    fn statement(&mut self, node: Node) -> Stmt {
        let (at, inner) = (place(node), children(node));
        let nothing = || Stmt::sequence(Vec::new(), at);
        let condition = |reader: &mut Self| node.child_by_field_name("condition").map(|it| reader.expression(it));
        let (form, value, parts) = match node.kind() {
            "local_variable_declaration" => return self.declaration(node, false),
            "expression_statement" => return self.effect(inner[0], at),
            ";" => return nothing(),
            "block" | "constructor_body" => {
                (Form::Block(true), None, self.scoped(Scope::default(), |it| it.statements(inner)))
            }
            "if_statement" => (
                Form::If,
                condition(self),
                self.statements([fields(node, "consequence"), fields(node, "alternative")].concat()),
            ),
            "for_statement" | "while_statement" | "do_statement" => self.scoped(Scope::default(), |reader| {
                let list = |reader: &mut Self, name| {
                    Stmt::sequence(fields(node, name).into_iter().map(|it| reader.effect(it, place(it))).collect(), at)
                };
                let (start, value, step) = (list(reader, "init"), condition(reader), list(reader, "update"));
                let body = reader.statements(fields(node, "body")).pop().unwrap_or_else(nothing);
                (Form::Loop(node.kind() == "do_statement"), value, vec![start, body, step])
            }),
            "enhanced_for_statement" => return self.scoped(Scope::default(), |it| it.for_each(node)),
            "switch_expression" => {
                (Form::Switch, condition(self), vec![self.scoped(Scope::default(), |it| it.cases(node))])
            }
            "return_statement" => {
                let result = self.result.clone();
                (Form::Return, inner.first().map(|it| self.expression(*it).cast(&result)), Vec::new())
            }
            "break_statement" if inner.is_empty() => (Form::Break, None, Vec::new()),
            "continue_statement" if inner.is_empty() => (Form::Continue, None, Vec::new()),
            _ => return self.scoped(Scope::default(), |it| it.other(node)),
        };
        Stmt::new(form, value, parts, at)
    }

    /// Counts through an array.
    fn for_each(&mut self, node: Node) -> Stmt {
        let at = place(node);
        let Some(array) = node.child_by_field_name("value").map(|it| self.expression(it)) else {
            return self.other(node);
        };
        let (Type::JavaArray(element), Some(name), Some(_)) =
            (array.ty.clone(), node.child_by_field_name("name"), array.var())
        else {
            self.define_typed(node, false);
            return self.other(node);
        };
        let written = self.field_text(node, "type");
        let ty = if written == "var" { (*element).clone() } else { Self::type_named(written, "") };
        let counter = self.program.add_variable(&format!("{}_index", self.words(name)), INT, at, false);
        let (item, index) = (self.define(name, ty.clone(), false), self.program.refer(counter, at));
        let length = Expr::new(Kind::Length, vec![array.clone()], INT, at);
        let value = Expr::new(Kind::Index, vec![array.clone(), index.clone()], *element, at).cast(&ty);
        let mut body = vec![Stmt::new(Form::Declare(item), Some(value), Vec::new(), at)];
        body.extend(self.statements(fields(node, "body")));
        if body[1..].iter().flat_map(Stmt::exprs).any(|it| it.changes() && it.parts[0] == array) {
            return Stmt::new(Form::Opaque("a loop that replaces its array".into()), Some(array), body, at);
        }
        let start = Stmt::new(Form::Declare(counter), Some(Expr::int(0, INT, at)), Vec::new(), at);
        let step = Stmt::new(
            Form::Expr,
            Some(Expr::new(Kind::Step(Op::Add, true), vec![index.clone()], INT, at)),
            Vec::new(),
            at,
        );
        let condition = Expr::new(Kind::Binary(Op::Lt), vec![index, length], Type::Bool, at);
        Stmt::new(
            Form::Loop(false),
            Some(condition),
            vec![start, Stmt::new(Form::Block(true), None, body, at), step],
            at,
        )
    }

    fn cases(&mut self, switch: Node) -> Stmt {
        let mut parts = Vec::new();
        for group in fields(switch, "body").into_iter().flat_map(children) {
            for node in children(group) {
                let case = |value| Stmt::new(Form::Case, value, Vec::new(), place(node));
                match node.kind() {
                    "switch_label" if children(node).is_empty() => parts.push(case(None)),
                    "switch_label" => {
                        parts.extend(children(node).into_iter().map(|it| case(Some(self.expression(it)))))
                    }
                    _ => parts.push(self.statement(node)),
                }
            }
            parts.extend(
                (group.kind() == "switch_rule").then(|| Stmt::new(Form::Break, None, Vec::new(), place(group))),
            );
        }
        Stmt::new(Form::Block(true), None, parts, place(switch))
    }

    /// A statement that no kernel can have. A marked loop may still lie within it.
    fn other(&mut self, node: Node) -> Stmt {
        let mut parts = Vec::new();
        match node.kind() {
            kind if CLASSES.contains(&kind) || kind == "class_body" => self.class(node),
            "catch_formal_parameter" | "resource" => drop(self.define_typed(node, false)),
            _ => {}
        }
        for child in
            children(node).into_iter().filter(|_| !CLASSES.contains(&node.kind()) && node.kind() != "class_body")
        {
            let is_statement = child.kind() == "block" || child.kind().ends_with("_statement");
            parts.push(if is_statement { self.statement(child) } else { self.other(child) });
        }
        let value = Some(node).filter(|it| it.kind() == "identifier").map(|it| self.expression(it));
        let first = self.words(node).split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
        let what =
            if node.kind() == "labeled_statement" { "a label".into() } else { format!("this `{first}` statement") };
        Stmt::new(Form::Opaque(what), value, parts, place(node))
    }
}
