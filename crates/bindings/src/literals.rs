//! Bytes as string literals that C and Java both read.

/// C99 need not take a literal of more than 4,095 bytes, nor Java one of more than 65,535.
pub const LONGEST_IN_C: usize = 4000;
pub const LONGEST_IN_JAVA: usize = 30_000;

pub fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b'\n' => text += "\\n",
            b'"' | b'\\' => text.extend(['\\', byte.into()]),
            // Two question marks may begin a trigraph.
            b'?' if text.ends_with('?') => text += "\\077",
            0 => text.push(' '),
            b' '..=b'~' => text.push(byte.into()),
            _ => text += &format!("\\{byte:03o}"),
        }
    }
    text + "\""
}

/// A text as the items of a list. Each is a literal a line, with `joint` between them.
pub fn pieces(bytes: &[u8], longest: usize, joint: &str) -> Vec<String> {
    let lines = |piece: &[u8]| Vec::from_iter(piece.split_inclusive(|&byte| byte == b'\n').map(quoted)).join(joint);
    bytes.chunks(longest).map(lines).collect()
}
