//! From tokens to text, with all that can be taken over from the source.

mod align;
pub mod baked;
mod expand;
mod files;
mod fold;
mod layout;
mod libraries;
mod readings;
mod trivia;

pub use files::files;
pub use readings::Readings;
pub use trivia::UNTRANSLATED;
