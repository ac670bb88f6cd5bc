//! Reads the text of an `asm` statement. It knows PTX's grammar, and none of its instructions.

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    /// `%0`.
    Argument(usize),
    /// A register, a special register, a label or the sink `_`.
    Name(String),
    Integer(i64),
    /// The bits of a literal such as `0f3F800000`.
    Single(u32),
    Double(f64),
    Not(Box<Operand>),
    /// `a.b1`, `%tid.x`.
    Part(Box<Operand>, String),
    /// `d|p`.
    Pair(Box<Operand>, Box<Operand>),
    Vector(Vec<Operand>),
    /// `[base+offset]`.
    Address(Box<Operand>, i64),
    /// A form that no translated instruction takes.
    Other,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub guard: Option<Operand>,
    /// With its modifiers, as in `add.cc.u32`.
    pub name: String,
    pub opcode: String,
    /// Those that the translation has not yet taken.
    pub modifiers: Vec<String>,
    pub operands: Vec<Operand>,
    /// All registers, labels and symbols that it mentions.
    pub names: Vec<String>,
}

impl Instruction {
    /// The `%0`, `%1`… in its first operand, where every instruction has its destinations.
    pub fn written_arguments(&self) -> Vec<usize> {
        fn within(operand: &Operand) -> Vec<usize> {
            match operand {
                Operand::Argument(at) => vec![*at],
                Operand::Pair(first, second) => [within(first), within(second)].concat(),
                Operand::Vector(all) => all.iter().flat_map(within).collect(),
                _ => Vec::new(),
            }
        }
        let only_reads = matches!(&*self.name, "bar.warp.sync" | "nanosleep.u32");
        self.operands.first().filter(|_| !only_reads).map(within).unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub enum Line {
    Open,
    Close,
    /// The type, and each name with the count of `name<count>`.
    Registers(String, Vec<(String, Option<u64>)>),
    Label(String),
    Instruction(Instruction),
}

/// The text for Clang, which unlike nvcc wants `%%` before every register's name.
pub fn escaped(text: &str) -> String {
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('%') {
        result += before;
        result += if after.starts_with(|it: char| it.is_ascii_digit() || it == '=') { "%" } else { "%%" };
        rest = after.strip_prefix('%').unwrap_or(after);
    }
    result + rest
}

/// The text as NVIDIA's assembler would see it, but for the operands in registers. `constants` has all operands.
fn substituted(text: &str, constants: &[Option<i64>]) -> Result<String, String> {
    let (mut result, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('%') {
        result += before;
        let digits;
        (digits, rest) = after.split_at(after.find(|it: char| !it.is_ascii_digit()).unwrap_or(after.len()));
        if digits.is_empty() {
            result += if after.starts_with('=') { "_" } else { "%" };
            rest = after.strip_prefix(['%', '=']).unwrap_or(after);
            continue;
        }
        match digits.parse().ok().and_then(|at: usize| constants.get(at)) {
            Some(Some(value)) => result += &value.to_string(),
            Some(None) => result += &format!("%{digits}"),
            None => return Err(format!("it has no operand `%{digits}`")),
        }
    }
    Ok(result + rest)
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$' | '%' | '.')
}

fn tokens(mut rest: &str) -> Vec<&str> {
    let mut all = Vec::new();
    while let Some(first) = rest.chars().next() {
        let through = |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let length = match first {
            '/' if rest.starts_with("//") => through("\n", 2),
            '/' if rest.starts_with("/*") => through("*/", 2),
            '"' => through("\"", 1),
            '<' | '>' if rest[1..].starts_with(first) => 2,
            _ if is_word(first) => word_length(rest),
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        if !first.is_whitespace() && !token.starts_with("//") && !token.starts_with("/*") {
            all.push(token);
        }
    }
    all
}

/// A word goes on over the `::` of `shared::cta` and the sign of `1e-5`, and ends before the `%` of an operand.
fn word_length(text: &str) -> usize {
    let mut length = 1;
    loop {
        length += text[length..].find(|it| !is_word(it) || it == '%').unwrap_or(text.len() - length);
        let (word, rest) = text.split_at(length);
        let is_mantissa = word.strip_suffix(['e', 'E']).is_some_and(|it| it.parse::<f64>().is_ok());
        length += match rest {
            _ if rest.starts_with("::") => 2,
            _ if is_mantissa && rest.starts_with(['-', '+']) => 1,
            _ => return length,
        };
    }
}

pub fn parse(text: &str, constants: &[Option<i64>]) -> Result<Vec<Line>, String> {
    let text = substituted(text, constants)?;
    let all = tokens(&text);
    // `%%7` has become `%7` by now.
    let index = |word: &str| word.strip_prefix('%')?.split('.').next()?.parse::<usize>().ok();
    if let Some(word) = all.iter().find(|it| index(it).is_some_and(|at| at >= constants.len())) {
        return Err(format!("it has no operand `{word}`"));
    }
    let (mut lines, mut rest) = (Vec::new(), &all[..]);
    while !rest.is_empty() {
        let (line, length) = match rest {
            ["{", ..] => (Some(Line::Open), 1),
            ["}", ..] => (Some(Line::Close), 1),
            [";", ..] => (None, 1),
            [label, ":", ..] => (Some(Line::Label(label.to_string())), 2),
            _ => {
                let end = rest.iter().position(|it| *it == ";");
                let end = end.ok_or_else(|| format!("`{}` does not end in `;`", rest[0]))?;
                (line(&rest[..end])?, end + 1)
            }
        };
        lines.extend(line);
        rest = &rest[length..];
    }
    Ok(lines)
}

fn line(all: &[&str]) -> Result<Option<Line>, String> {
    let (guard, rest) = match all {
        ["@", "!", _, rest @ ..] => (Some(operand(&all[1..3])), rest),
        ["@", _, rest @ ..] => (Some(operand(&all[1..2])), rest),
        _ => (None, all),
    };
    // White space may stand before a modifier.
    let is_modifier = |it: &&&str| it.starts_with('.') && it.parse::<f64>().is_err();
    let count = 1 + rest.iter().skip(1).take_while(is_modifier).count();
    let (name, list) = rest.split_at_checked(count).ok_or("a guard has no instruction")?;
    let name = name.concat();
    if let Some(ty) = name.strip_prefix(".reg.") {
        let declarator = |it: &[&str]| match it {
            [name] => Ok((name.to_string(), None)),
            [name, "<", count, ">"] if count.parse::<u64>().is_ok() => Ok((name.to_string(), count.parse().ok())),
            _ => Err(format!("`{}` is no name for a register", it.join(" "))),
        };
        return Ok(Some(Line::Registers(
            ty.into(),
            items(list)?.into_iter().map(declarator).collect::<Result<_, _>>()?,
        )));
    }
    if name == ".pragma" {
        return Ok(None);
    }
    if !name.starts_with(|it: char| it.is_ascii_lowercase()) {
        return Err(format!("`{name}` is neither an instruction nor a declaration of registers"));
    }
    let mentioned = all[..all.len() - rest.len()].iter().chain(list).filter(|it| is_name(it));
    let names = mentioned.map(|it| it.split('.').next().unwrap_or_default().to_string()).collect();
    let mut modifiers: Vec<String> = name.split('.').map(Into::into).collect();
    let (opcode, operands) = (modifiers.remove(0), items(list)?.into_iter().map(operand).collect());
    Ok(Some(Line::Instruction(Instruction { guard, name, opcode, modifiers, operands, names })))
}

fn is_name(word: &str) -> bool {
    word.strip_prefix('%').unwrap_or(word).starts_with(|it: char| it.is_ascii_alphabetic() || matches!(it, '_' | '$'))
}

/// The parts of a list, between its commas.
fn items<'a, 'b>(list: &'a [&'b str]) -> Result<Vec<&'a [&'b str]>, String> {
    let mut depth = 0;
    let separates = |token: &&str| {
        depth += i32::from(matches!(*token, "(" | "[" | "{")) - i32::from(matches!(*token, ")" | "]" | "}"));
        depth == 0 && *token == ","
    };
    let all: Vec<_> = list.split(separates).filter(|_| !list.is_empty()).collect();
    let is_hollow = list.windows(2).any(|pair| matches!(pair, ["[", "]"] | ["{", "}"]));
    if depth != 0 || is_hollow || all.iter().any(|it| it.is_empty()) {
        return Err(format!("`{}` is no list of operands", list.join(" ")));
    }
    Ok(all)
}

fn operand(all: &[&str]) -> Operand {
    let inner = |part: &[&str]| Box::new(operand(part));
    if let Some(value) = constant(all) {
        return Operand::Integer(value);
    }
    match all {
        [word] => single(word).unwrap_or(Operand::Other),
        ["-", word] => match single(word) {
            Some(Operand::Double(value)) => Operand::Double(-value),
            _ => Operand::Other,
        },
        ["!", _] => Operand::Not(inner(&all[1..])),
        [_, "|", _] => Operand::Pair(inner(&all[..1]), inner(&all[2..])),
        ["{", list @ .., "}"] => {
            items(list).map_or(Operand::Other, |it| Operand::Vector(it.into_iter().map(operand).collect()))
        }
        ["[", _, "]"] => Operand::Address(inner(&all[1..2]), 0),
        ["[", _, "+" | "-", .., "]"] => constant(&all[2..all.len() - 1])
            .map_or(Operand::Other, |offset| Operand::Address(inner(&all[1..2]), offset)),
        _ => Operand::Other,
    }
}

fn single(word: &str) -> Option<Operand> {
    if word.starts_with(|it: char| it.is_ascii_digit() || it == '.') {
        return match word.get(..2) {
            Some("0f" | "0F") => u32::from_str_radix(&word[2..], 16).ok().map(Operand::Single),
            Some("0d" | "0D") => u64::from_str_radix(&word[2..], 16).ok().map(f64::from_bits).map(Operand::Double),
            _ => word.parse().ok().map(Operand::Double),
        };
    }
    match word.split_once('.') {
        Some((whole, part)) => Some(Operand::Part(Box::new(single(whole)?), part.into())),
        None if is_name(word) => Some(Operand::Name(word.into())),
        None => word.strip_prefix('%')?.parse().ok().map(Operand::Argument),
    }
}

/// The value of an integer expression.
fn constant(all: &[&str]) -> Option<i64> {
    const LOOSEST_FIRST: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/"]];
    let mut depth = 0;
    let mut is_infix = |at: &usize| {
        depth += i32::from(all[*at] == "(") - i32::from(all[*at] == ")");
        depth == 0 && *at > 0 && (all[at - 1] == ")" || all[at - 1].starts_with(is_word))
    };
    let infixes: Vec<usize> = (0..all.len()).filter(|at| is_infix(at)).collect();
    let split = LOOSEST_FIRST.iter().find_map(|level| infixes.iter().rfind(|at| level.contains(&all[**at])));
    if let Some(&at) = split {
        let (left, right) = (constant(&all[..at])?, constant(&all[at + 1..])?);
        return match all[at] {
            "|" => Some(left | right),
            "^" => Some(left ^ right),
            "&" => Some(left & right),
            "<<" => left.checked_shl(right.try_into().ok()?),
            "+" => Some(left.wrapping_add(right)),
            "-" => Some(left.wrapping_sub(right)),
            "*" => Some(left.wrapping_mul(right)),
            // For the rest it would matter which literals are unsigned.
            _ if left < 0 || right < 0 => None,
            ">>" => left.checked_shr(right.try_into().ok()?),
            _ => left.checked_div(right),
        };
    }
    match all {
        ["WARP_SZ"] => Some(32),
        ["+", rest @ ..] | ["(", rest @ .., ")"] => constant(rest),
        ["-", rest @ ..] => constant(rest).map(i64::wrapping_neg),
        ["~", rest @ ..] => constant(rest).map(|it| !it),
        [word] => {
            let word = word.strip_suffix('U').unwrap_or(word);
            let (digits, radix) = match word.get(..2) {
                Some("0x" | "0X") => (&word[2..], 16),
                Some("0b" | "0B") => (&word[2..], 2),
                _ => (word, if word.starts_with('0') { 8 } else { 10 }),
            };
            u64::from_str_radix(digits, radix).ok().map(|it| it as i64)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn operands(text: &str) -> Vec<Operand> {
        match parse(text, &[None, Some(-3)]).unwrap().pop() {
            Some(Line::Instruction(it)) => it.operands,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn constants_follow_c() {
        let all = operands("op 1 + 2 * 3, (0xF0 & 0xCC) ^ 0xAA, 8 - 2 - 1, 010, 2 * %1, ~0U; // add;");
        assert_eq!(all, [7, 0x6a, 5, 8, -6, -1].map(Operand::Integer));
    }

    #[test]
    fn addresses_take_offsets() {
        let at = |offset| Operand::Address(Box::new(Operand::Argument(0)), offset);
        assert_eq!(operands("ld.shared::cta.u8 [%0], [%0+%1], [%0 - 4 + 1];"), [at(0), at(-3), at(-3)]);
    }

    #[test]
    fn reals_keep_their_exponents() {
        let wanted = [Operand::Double(-1.5e-3), Operand::Single(0x3f80_0000), Operand::Double(2.0)];
        assert_eq!(operands("op -1.5e-3, 0f3F800000, 0d4000000000000000;"), wanted);
    }

    #[test]
    fn an_operand_that_is_not_there_is_refused() {
        for text in ["mov.u32 %0, %1;", "mov.u32 %0, %%1;", "vadd %0, %%1.b0;"] {
            assert!(parse(text, &[None]).unwrap_err().contains("no operand `%1"), "{text}");
        }
    }

    #[test]
    fn names_get_two_percent_signs() {
        assert_eq!(escaped("mov %0, %laneid, %%clock; L%=:"), "mov %0, %%laneid, %%clock; L%=:");
    }
}
