//! The settings of a marked block, which are written as clauses: `name(blur) in(a[n], b) block(32, 8)`.

/// Each clause with what it does.
pub const CLAUSES: [(&str, &str); 15] = [
    ("name", "The name of the kernel and of its host function"),
    ("in", "Arrays that are only read, each perhaps with its count of elements: `a[n]`"),
    ("out", "Arrays that are written, and not read"),
    ("inout", "Arrays that are read and written"),
    ("temporary", "Arrays that hand-written kernels use, and that are never copied"),
    ("block", "The threads of a block on up to three axes"),
    ("grid", "The blocks of the grid on up to three axes"),
    ("device", "The number of the device"),
    ("backend", "`opencl` or `cuda`"),
    ("independent", "Vouches that no trip touches what another writes"),
    ("fuse", "Lets a multiplication and an addition be rounded once"),
    ("reorder", "Lets a sum or a product of reals be formed in any order"),
    ("source", "The file that holds the hand-written kernels"),
    ("kernel", "A call of a hand-written kernel, perhaps followed by its own `grid`, `block` and `shared`"),
    ("shared", "The bytes of dynamic shared memory for hand-written kernels"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BackEnd {
    OpenCl,
    Cuda,
}

impl BackEnd {
    pub fn name(self) -> &'static str {
        if self == BackEnd::Cuda { "cuda" } else { "opencl" }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
    Temporary,
}

#[derive(Clone, Debug)]
pub struct Listed {
    pub name: String,
    pub direction: Direction,
    pub count: Option<String>,
}

/// Each number is an expression of the program's language.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub grid: Vec<String>,
    pub block: Vec<String>,
    pub shared: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Launch {
    pub kernel: String,
    pub arguments: Vec<String>,
    pub shape: Shape,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub name: Option<String>,
    pub arrays: Vec<Listed>,
    pub shape: Shape,
    pub device: Option<String>,
    pub back_end: Option<BackEnd>,
    pub is_independent: bool,
    pub fuses: bool,
    pub reorders: bool,
    pub source: Option<String>,
    pub launches: Vec<Launch>,
}

pub fn unknown<'a>(what: &str, given: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let nearest = valid.into_iter().min_by_key(|it| strsim::damerau_levenshtein(it, given));
    format!("there is no {what} `{given}`{}", nearest.map(|it| format!(": did you mean `{it}`?")).unwrap_or_default())
}

/// Splits where `is_joint` holds outside all brackets and quotes.
fn split(text: &str, is_joint: impl Fn(char) -> bool) -> Result<Vec<&str>, String> {
    let (mut parts, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0, false);
    for (at, letter) in text.char_indices() {
        is_quoted ^= letter == '"';
        depth +=
            i32::from(!is_quoted) * (i32::from(matches!(letter, '(' | '[')) - i32::from(matches!(letter, ')' | ']')));
        if depth == 0 && !is_quoted && is_joint(letter) && (letter == ',' || !text[at..].trim_start().starts_with('('))
        {
            parts.push(&text[start..at]);
            start = at + letter.len_utf8();
        }
    }
    if depth != 0 || is_quoted {
        return Err(format!("a bracket or a quote in `{}` is not closed", text.trim()));
    }
    Ok(parts.into_iter().chain([&text[start..]]).map(str::trim).filter(|it| !it.is_empty()).collect())
}

/// `f(a, b)` as `f` and its arguments.
fn call(text: &str) -> Result<(&str, Vec<&str>), String> {
    let Some((name, rest)) = text.split_once('(') else { return Ok((text, Vec::new())) };
    let inner = rest.strip_suffix(')').ok_or_else(|| format!("`{text}` must end with its bracket"))?;
    Ok((name.trim(), split(inner, |it| it == ',')?))
}

fn word(clause: &str, text: &str) -> Result<String, String> {
    let is_word = text.starts_with(|it: char| !it.is_ascii_digit())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if is_word { Ok(text.into()) } else { Err(format!("`{clause}` takes a name, and `{text}` is none")) }
}

impl Shape {
    fn set(&mut self, name: &str, values: &[&str]) -> Result<(), String> {
        let all = Vec::from_iter(values.iter().map(|it| it.to_string()));
        match (name, values.len()) {
            ("grid", 1..=3) => self.grid = all,
            ("block", 1..=3) => self.block = all,
            ("shared", 1) => self.shared = all.into_iter().next(),
            ("grid" | "block", _) => return Err(format!("`{name}` takes one to three sizes")),
            ("shared", _) => return Err("`shared` takes one size".into()),
            _ => return Err(unknown("setting of a kernel", name, ["grid", "block", "shared"])),
        }
        Ok(())
    }
}

impl Settings {
    pub fn parse(clauses: &str) -> Result<Self, String> {
        let mut settings = Self::default();
        for clause in split(clauses, |it| it.is_whitespace() || it == ',')? {
            let (name, values) = call(clause)?;
            settings.set(name, &values)?;
        }
        Ok(settings)
    }

    pub fn set(&mut self, name: &str, values: &[&str]) -> Result<(), String> {
        let direction = [
            ("in", Direction::In),
            ("out", Direction::Out),
            ("inout", Direction::InOut),
            ("temporary", Direction::Temporary),
        ];
        if let Some(&(_, direction)) = direction.iter().find(|it| it.0 == name) {
            for value in values {
                let sized = value.strip_suffix(']').and_then(|it| it.split_once('['));
                let (array, count) =
                    sized.map_or((*value, None), |(array, count)| (array.trim(), Some(count.replace("][", ") * ("))));
                if count.as_ref().is_some_and(|it| it.contains(':') && !it.contains('?') || it.trim().is_empty()) {
                    return Err(format!(
                        "`{value}` must give a count of elements from the first on, as in `{array}[n]`"
                    ));
                }
                self.arrays.push(Listed { name: array.into(), direction, count: count.map(|it| format!("({it})")) });
            }
            return Ok(());
        }
        match (name, values) {
            ("name", [value]) => self.name = Some(word(name, value)?),
            ("grid" | "block" | "shared", _) => self.shape.set(name, values)?,
            ("device", [value]) => self.device = Some(value.to_string()),
            ("backend", ["opencl"]) => self.back_end = Some(BackEnd::OpenCl),
            ("backend", ["cuda"]) => self.back_end = Some(BackEnd::Cuda),
            ("backend", [value]) => return Err(unknown("back end", value, ["opencl", "cuda"])),
            ("independent", []) => self.is_independent = true,
            ("fuse", []) => self.fuses = true,
            ("reorder", []) => self.reorders = true,
            ("source", [value]) => self.source = Some(value.trim_matches('"').into()),
            ("kernel", [first, rest @ ..]) => {
                let (kernel, arguments) = call(first)?;
                let mut shape = Shape::default();
                rest.iter().try_for_each(|it| call(it).and_then(|(name, values)| shape.set(name, &values)))?;
                let arguments = arguments.into_iter().map(String::from).collect();
                self.launches.push(Launch { kernel: word(name, kernel)?, arguments, shape });
            }
            ("independent" | "fuse" | "reorder", _) => return Err(format!("`{name}` takes no value")),
            _ if CLAUSES.iter().any(|it| it.0 == name) => return Err(format!("`{name}` takes one value in brackets")),
            _ => return Err(unknown("setting", name, CLAUSES.map(|it| it.0))),
        }
        Ok(())
    }

    /// The items of a `kernel` clause, from one text.
    pub fn add_launch(&mut self, text: &str) -> Result<(), String> {
        self.set("kernel", &split(text, |it| it == ',')?)
    }
}
