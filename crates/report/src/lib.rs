//! Says what of a project translates, what does not and why, and what its kernels need of a device.
//!
//! [`Report::new`] sorts a project's translations into one model, by the files that the user knows. Each format is a
//! view of that model, and the JSON is the model itself. So a new kind of finding is a field in `model.rs`, filled in
//! `gather.rs` and shown in `text.rs` and `templates/`.

mod gather;
mod html;
mod model;
mod names;
mod needs;
mod readable;
mod sarif;
mod text;

pub use gather::{Subject, Unit};
pub use model::{Kind, Report};

impl Report {
    pub fn text(&self) -> String {
        text::text(self)
    }

    pub fn json(&self) -> String {
        pretty(self)
    }

    pub fn sarif(&self) -> String {
        pretty(&sarif::log(self))
    }

    pub fn html(&self) -> String {
        html::page(self)
    }
}

fn pretty(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("the model has only strings for keys") + "\n"
}

/// A number with its noun, as in `1 error` and `2 errors`.
fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
