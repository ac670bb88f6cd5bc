//! Keeps the source's names apart from a language's words, and from those that generated code uses.

use std::collections::HashSet;

pub struct Names(HashSet<String>);

impl Names {
    pub fn beside(reserved: &str) -> Self {
        Self(reserved.split_whitespace().map(String::from).collect())
    }

    /// The name itself if it is free, and otherwise with underscores after it.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = identifier(wanted);
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

/// Any text as a word of ASCII.
pub fn identifier(text: &str) -> String {
    let word: String = text.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
    if word.starts_with(|it: char| !it.is_ascii_digit()) { word } else { format!("k{word}") }
}
