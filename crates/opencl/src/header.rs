//! Writes the header that every translated file of a port includes.
//!
//! For a plain port it is cut from `opencl_host.h` and `opencl_kernels.h` in `runtime/plain`, whose paragraphs each start
//! with a comment and define names that begin with `opencl_`. A paragraph stays if something that stays uses a
//! name that it is the first to hold. The lines about warps stay only for kernels that have them.

use crate::Plan;
use clport_tree::{decode, lex};
use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

/// The set-up, with the kernels' paragraphs before its last.
static PLAIN: LazyLock<String> = LazyLock::new(|| {
    let set_up = include_str!("../../../runtime/plain/opencl_host.h");
    let kernels = include_str!("../../../runtime/plain/opencl_kernels.h");
    let (start, end) = set_up.split_at(set_up.rfind("\n// ").expect("the set-up has paragraphs"));
    [start, &kernels[kernels.find("\n// ").expect("the kernels have paragraphs")..], end].concat()
});

/// The names that a plain port takes for itself.
pub fn plain_words() -> impl Iterator<Item = &'static str> {
    let is_taken = |word: &&str| word.starts_with("opencl_") && *word != "opencl_host" || word.starts_with("OPENCL_");
    lex::words(&PLAIN).filter(is_taken)
}

impl Plan {
    /// `texts` are the finished host files.
    pub fn header<'a>(&self, texts: impl Iterator<Item = &'a [u8]>) -> String {
        let words = |bytes: &[u8]| {
            Vec::from_iter(
                lex::lex(bytes).iter().map(|it| &bytes[it.range()]).filter(|it| lex::is_word_byte(it[0])).map(decode),
            )
        };
        let used: HashSet<String> = texts.flat_map(words).collect();
        if self.is_plain { self.plain_header(used) } else { self.mixed_header(&used) }
    }

    fn mixed_header(&self, used: &HashSet<String>) -> String {
        let names = self.names.iter().filter(|it| used.contains(it.1));
        let lines: String = names.map(|(old, new)| format!("#define {new} {old}\n")).collect();
        format!(
            "// The helpers that this program needs besides OpenCL. Each does what the CUDA name beside it does.\n\
             #ifndef OPENCL_HOST_H\n#define OPENCL_HOST_H\n\n#include <clport.h>\n#include <clport/buffers.h>\n\n{lines}\n#endif\n"
        )
    }

    fn plain_header(&self, mut used: HashSet<String>) -> String {
        let is_needed = |line: &&str| used.contains("has_warps") || !line.contains("_warps");
        let plain: String = PLAIN.split_inclusive('\n').filter(is_needed).collect();
        let paragraphs: Vec<&str> = plain.split("\n\n// ").collect();
        let mut known = HashSet::new();
        let is_ours =
            |word: &&str| ["opencl_", "OPENCL_", "CLPORT_", "__CUDACC", "__NVCC"].iter().any(|it| word.starts_with(it));
        fn code(text: &str) -> &str {
            text.split_once('\n').map_or("", |it| it.1)
        }
        let defined: Vec<Vec<&str>> = paragraphs
            .iter()
            .map(|it| lex::words(code(it)).filter(is_ours).filter(|word| known.insert(*word)).collect())
            .collect();
        let mut kept = BTreeSet::from([0, paragraphs.len() - 1]);
        for at in (1..paragraphs.len()).rev() {
            if defined[at].iter().any(|it| used.contains(*it)) {
                used.extend(lex::words(code(paragraphs[at])).map(Into::into));
                kept.insert(at);
            }
        }
        let includes: String = self.headers.iter().map(|it| format!("#include <{it}>\n")).collect();
        let text = Vec::from_iter(kept.into_iter().map(|at| paragraphs[at])).join("\n\n// ");
        // Profiling slows every command of a queue.
        let text =
            if used.contains("opencl_elapsed_ms") { text } else { text.replace("CL_QUEUE_PROFILING_ENABLE", "0") };
        text.replacen("#include <CL/cl.h>\n", &format!("#include <CL/cl.h>\n{includes}"), 1)
    }
}
