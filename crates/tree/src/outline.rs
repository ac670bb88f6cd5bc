//! Host code in outline: where pointers are declared, and how each expression is built. There is no control flow.
//! Templates stand once for each instantiation.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub files: Vec<String>,
    pub places: Vec<Place>,
    /// The outermost expressions.
    pub roots: Vec<Node>,
    pub kernels: Vec<KernelDeclaration>,
    /// The records that device code uses or that are copied to it, as [`Place::record`] names them.
    pub device_records: Vec<String>,
}

/// Bytes of one of the outline's files. Tokens that a macro's definition holds have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Text {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PlaceKind {
    Local,
    Global,
    Field,
    Parameter,
    KernelParameter,
    Result,
}

/// What keeps a declaration from taking another type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Obstacle {
    Union,
    Device,
    Spelling,
    Indirect,
    Template,
    Overloaded,
}

/// One declaration of something that holds pointers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    pub name: String,
    /// The name by which other code reaches it: for a parameter, that of the function.
    pub outer_name: String,
    /// The same for all its declarations in all files.
    pub key: String,
    pub kind: PlaceKind,
    /// How many arrays and pointers lie around the innermost pointer.
    pub depth: u32,
    pub is_reference: bool,
    pub is_external: bool,
    pub is_defined: bool,
    pub at: Option<Text>,
    pub record: Option<String>,
    /// What the innermost pointer points to, as any code can name it.
    pub element: Option<String>,
    pub obstacle: Option<Obstacle>,
    pub spelling: Option<Spelling>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spelling {
    /// From the start of the declaration, which `float *a, *b;` shares, to the end of this declarator.
    pub whole: Option<Text>,
    /// The type that the declaration starts with, less its qualifiers.
    pub base: Option<Text>,
    /// The innermost star, unless a typedef or `auto` holds it.
    pub star: Option<Text>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KernelDeclaration {
    /// How its own body can name it.
    pub name: String,
    pub at: Option<Text>,
    /// With the parentheses. There is none if the name alone would not pick the kernel, or if a macro is in the way.
    pub parameter_list: Option<Text>,
    pub parameters: Vec<String>,
    pub is_definition: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    pub kind: NodeKind,
    pub text: Option<Text>,
    pub operands: Vec<Node>,
    /// Whether its type is `cudaEvent_t`.
    pub is_event: bool,
}

/// Numbers are positions in [`Outline::places`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum NodeKind {
    /// A variable, or a member of the operand. With `true`, it is named where its own type's words mean the same.
    Name(usize, bool),
    /// A variable that a device lambda uses.
    Captured(usize),
    /// A function that is named and not called: its result and parameters, and whether it is a kernel.
    Function(Vec<Option<usize>>, bool),
    /// A member of `cudaDeviceProp`.
    Property(String),
    /// An initialisation or a `return`.
    Store(usize),
    Call(Box<Call>),
    /// The value of a place.
    Load,
    /// Whether a pointer is null.
    Test,
    /// An expression whose value is not used.
    Discard,
    Null,
    /// An argument that is left out.
    Default,
    /// A written cast between pointers: to which built-in type, and whether to a pointer to pointers.
    Cast(Option<String>, bool),
    Unary(String),
    Binary(String),
    Paren,
    Index,
    Choice,
    Size,
    /// The elements of an array.
    List,
    /// Any other call, or `new`.
    Effect,
    Other,
}

/// The operands are the arguments, and then the object or the launch's configuration.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub name: String,
    /// The path of the header that declares it, unless the user does.
    pub header: Option<String>,
    /// For each argument, the parameter.
    pub targets: Vec<Option<usize>>,
    /// For each argument, its value if that is a constant integer.
    pub values: Vec<Option<i64>>,
    pub result: Option<usize>,
    pub is_launch: bool,
    /// For a launch that deduces template arguments: the last token of the kernel's name if it can be replaced, and
    /// that token with the deduced ones.
    pub deduced: Option<(Option<Text>, String)>,
}

impl Node {
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.operands.iter().for_each(|it| it.walk(visit));
    }

    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Node)) {
        visit(self);
        self.operands.iter_mut().for_each(|it| it.walk_mut(visit));
    }

    pub fn without_parens(&self) -> &Node {
        match (&self.kind, &self.operands[..]) {
            (NodeKind::Paren, [inner]) => inner.without_parens(),
            _ => self,
        }
    }

    pub fn is_operator(&self, text: &str) -> bool {
        matches!(&self.kind, NodeKind::Unary(it) | NodeKind::Binary(it) if it == text)
    }

    /// Whether evaluating it twice is the same as once.
    pub fn is_pure(&self) -> bool {
        let has_effect = match &self.kind {
            NodeKind::Call(call) => call.name != "size",
            NodeKind::Unary(it) => it == "++" || it == "--",
            NodeKind::Binary(it) => it.ends_with('=') && !matches!(it.as_str(), "==" | "!=" | "<=" | ">="),
            other => matches!(other, NodeKind::Effect),
        };
        !has_effect && self.operands.iter().all(Node::is_pure)
    }
}
