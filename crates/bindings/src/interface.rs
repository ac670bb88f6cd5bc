//! What a source file offers to host code: its kernels, variables and texture references.

use crate::names::identifier;
use crate::shapes::{Origin, Reader, Shape, Types, full_name};
use clport_diagnostics::{Code, Diagnostic, Location};
use clport_tree::{Function, HostName, Name, Program, Source, Span, Storage};
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

pub(crate) struct Parameter {
    pub name: String,
    pub shape: Shape,
    pub location: Option<Location>,
    /// Whether it is a `__local` pointer of an OpenCL kernel, for which the caller gives nothing.
    pub is_local: bool,
}

pub(crate) enum Kind {
    Kernel {
        parameters: Vec<Parameter>,
        /// The positions of the symbols that it receives.
        uses: Vec<usize>,
    },
    /// It has no shape if only its address can be had.
    Variable {
        shape: Option<Shape>,
        is_writable: bool,
    },
    Reference(Shape),
}

pub(crate) struct Symbol {
    pub name: String,
    pub kind: Kind,
    pub in_module: String,
    /// The name without its scopes, which any mangled form of it holds.
    pub word: String,
    /// Its address, in C++.
    pub expression: String,
    pub location: Option<Location>,
}

pub struct Interface {
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) types: Types,
}

impl Interface {
    /// `symbol` gives the name of a thing in the module that `description` describes.
    pub fn new(
        program: &Program,
        source: &Source,
        description: &str,
        symbol: &dyn Fn(&HostName) -> String,
    ) -> Result<Self, Vec<Diagnostic>> {
        let locate = |token: Option<u32>| token.map(|it| source.locate(Span(it, it)));
        let named = |name: &Name, host: &HostName, kind| Symbol {
            name: identifier(&full_name(name)),
            kind,
            in_module: symbol(host),
            word: name.text.clone(),
            expression: address_of(host),
            location: locate(name.token),
        };
        let described = Described::read(description);
        let mut reader = Reader::new(program, source);
        let (mut symbols, mut problems) = (Vec::new(), Vec::new());

        for (global, host) in program.globals.iter().filter_map(|it| Some((it, it.host.as_ref()?))) {
            let mut words = reader.words_in(global.span);
            words.retain(|it| *it != global.name.text);
            let shape = reader.obstacle(&global.ty).is_none().then(|| reader.shape(&global.ty, &words));
            let kind = match global.storage {
                Storage::Texture => Kind::Reference(shape.filter(|it| *it == Shape::Surface).unwrap_or(Shape::Texture)),
                Storage::ReadOnly | Storage::Enumerator => continue,
                _ => Kind::Variable { shape, is_writable: !global.ty.element().constant },
            };
            if described.variables.values().any(|it| *it == symbol(host)) {
                symbols.push(named(&global.name, host, kind));
            }
        }

        let kernels = program.kernels().into_iter().map(|id| &program[id]);
        let kernels = Vec::from_iter(kernels.filter_map(|it| Some((it, it.host.as_ref().filter(|_| !it.undefined)?))));
        for (kernel, host) in &kernels {
            let mut parameters = Vec::new();
            for (at, local) in kernel.parameters.iter().map(|id| &kernel[*id]).enumerate() {
                let name = if local.token.is_some() { local.name.clone() } else { format!("argument{}", at + 1) };
                let location = locate(local.token.or(kernel.name.token));
                if let Some(obstacle) = reader.obstacle(&local.ty) {
                    problems.push(refusal(&kernel.name.text, &name, &obstacle, location.clone()));
                }
                let mut words = reader.declared_with(local.token);
                words.extend(kernel.name.arguments.iter().map(String::as_str));
                parameters.push(Parameter { name, shape: reader.shape(&local.ty, &words), location, is_local: false });
            }
            let received = described.received.get(symbol(host).as_str()).into_iter().flatten();
            let uses = received.filter_map(|used| symbols.iter().position(|it: &Symbol| it.in_module == *used));
            let mut added = named(&kernel.name, host, Kind::Kernel { parameters, uses: uses.collect() });
            if kernels.iter().filter(|it| full_name(&it.0.name) == full_name(&kernel.name)).count() > 1 {
                added.name += &overload_ending(kernel, host);
            }
            symbols.push(added);
        }
        if problems.is_empty() { Ok(Self { symbols, types: reader.types }) } else { Err(problems) }
    }

    /// The user's `.h` files that define some of its types.
    pub fn headers(&self) -> BTreeSet<&Path> {
        let origins = self.types.structs.iter().map(|it| &it.origin);
        origins.filter_map(|it| if let Origin::Header(path, _) = it { Some(path.as_path()) } else { None }).collect()
    }

    pub fn has_kernels(&self) -> bool {
        self.symbols.iter().any(|it| matches!(it.kind, Kind::Kernel { .. }))
    }

    /// The items of `clport_module::symbols`.
    pub(crate) fn symbol_table(&self, ptx: &[u8]) -> Vec<[String; 4]> {
        let names = crate::cuda::names_in(ptx);
        let row = |it: &Symbol| {
            let kind = match it.kind {
                Kind::Kernel { .. } => 'k',
                Kind::Variable { .. } => 'v',
                Kind::Reference(_) => 'r',
            };
            let in_ptx = crate::cuda::name_among(it, &self.symbols, &names);
            [format!("{kind} {}", it.name), it.in_module.clone(), in_ptx, it.expression.clone()]
        };
        self.symbols.iter().map(row).collect()
    }
}

pub(crate) fn refusal(kernel: &str, parameter: &str, obstacle: &str, location: Option<Location>) -> Diagnostic {
    Diagnostic::new(
        Code::Binding,
        format!("the parameter `{parameter}` of `{kernel}` is or holds {obstacle}"),
        location,
    )
}

/// Fails if two symbols would give one name to what is generated.
pub(crate) fn require_distinct(names: &[(String, &Symbol)]) -> Result<(), Vec<Diagnostic>> {
    let mut owners = HashMap::new();
    let clashes = names.iter().filter_map(|(name, symbol)| {
        let earlier: &Symbol = owners.insert(name, *symbol)?;
        let message = format!("`{}` and `{}` would both be called through `{name}`", earlier.word, symbol.word);
        Some(Diagnostic::new(Code::Binding, message, symbol.location.clone()))
    });
    clashes.map(|it| vec![it]).next().map_or(Ok(()), Err)
}

fn address_of(host: &HostName) -> String {
    match &host.signature {
        Some(signature) => format!("static_cast<{}>(&{})", signature.replacen("void", "void (*)", 1), host.path),
        None => format!("&{}", host.path),
    }
}

/// The words of its parameters' types.
fn overload_ending(kernel: &Function, host: &HostName) -> String {
    let signature = host.signature.as_deref().filter(|_| !kernel.parameters.is_empty()).unwrap_or_default();
    let words = signature.split(|it: char| !it.is_alphanumeric() && it != '_').skip(1);
    words.filter(|it| !matches!(*it, "" | "const" | "struct" | "__restrict")).map(|it| format!("_{it}")).collect()
}

/// What a module's description says of variables.
#[derive(Default)]
struct Described<'a> {
    /// Their symbols, by their names in OpenCL.
    variables: HashMap<&'a str, &'a str>,
    /// By a kernel's symbol, those of the variables that it receives.
    received: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Described<'a> {
    fn read(description: &'a str) -> Self {
        let (mut all, mut kernel) = (Self::default(), "");
        for line in description.lines() {
            match Vec::from_iter(line.split(' '))[..] {
                ["variable" | "managed", name, _, symbol] => drop(all.variables.insert(name, symbol)),
                ["kernel", _, symbol] => kernel = symbol,
                ["hidden", _, name] => all.received.entry(kernel).or_default().extend(all.variables.get(name)),
                _ => {}
            }
        }
        all
    }
}
