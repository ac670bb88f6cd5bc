//! Every diagnostic, defined once. `clport explain` and the manual are made from this table, and a test
//! translates each example and expects its code.

use crate::Severity;

pub struct Entry {
    /// What users see and give to `clport explain`, such as `C0101`.
    pub id: &'static str,
    pub severity: Severity,
    pub title: &'static str,
    /// The way out, in one line.
    pub help: &'static str,
    pub explanation: &'static str,
    /// A CUDA file that draws this diagnostic, where a file alone can.
    pub example: Option<&'static str>,
}

macro_rules! catalog {
    ($($name:ident = $id:literal $severity:ident { $($field:ident: $value:expr,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Code { $($name),* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$name),*];

            pub fn entry(self) -> Entry {
                match self {
                    $(Code::$name => Entry { id: $id, severity: Severity::$severity, $($field: $value),* }),*
                }
            }
        }
    };
}

catalog! {
    InvalidSource = "C0101" Error {
        title: "The source is not valid CUDA",
        help: "correct the source, or pass the -I and -D flags that its build uses",
        explanation: "clport reads CUDA with Clang, and this message is Clang's. A missing header or an unknown name \
            most often means that a flag of the original build is missing.",
        example: Some("__global__ void fill(int *out) { out[0] = missing; }\n"),
    }
}
