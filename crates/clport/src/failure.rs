//! How a command ends when it does not succeed: with an exit status, and a message unless one was shown already.

use crate::render;
use std::io;
use std::path::Path;
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Failure>;

/// In a message, the first line says what happened and any further lines say what to do.
#[derive(Debug)]
pub struct Failure {
    pub status: u8,
    pub message: Option<String>,
}

impl Failure {
    /// The input could not be translated or built.
    pub fn failed(message: impl Into<String>) -> Self {
        Self { status: 1, message: Some(message.into()) }
    }

    pub fn wrong_call(message: impl Into<String>) -> Self {
        Self { status: 2, message: Some(message.into()) }
    }

    /// For when diagnostics or another program have said all there is to say.
    pub fn quiet(status: u8) -> Self {
        Self { status, message: None }
    }

    /// For `map_err` on an operation on a file.
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::failed(format!("{}: {error}", path.display()))
    }

    pub fn report(self) -> ExitCode {
        if let Some(message) = &self.message {
            render::error(message);
        }
        ExitCode::from(self.status)
    }
}

impl From<clport_port::Error> for Failure {
    fn from(error: clport_port::Error) -> Self {
        match error {
            clport_port::Error::Destination(message) => Self::wrong_call(message),
            other => Self::failed(other.to_string()),
        }
    }
}
