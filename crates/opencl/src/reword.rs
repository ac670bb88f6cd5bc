//! The changes that need no context, made in the finished text of a host file. They reach into macros and into arms
//! that were not read: CUDA's names, keywords and headers, a kernel's function, and the table of kernels.

use crate::Plan;
use crate::vocabulary::KEYWORDS;
use clport_host::{Edit, apply};
use clport_tree::lex::{self, Kind, Lexeme};
use clport_tree::{decode, encode};

impl Plan {
    pub fn reword(&self, bytes: &[u8]) -> Vec<u8> {
        let tokens: Vec<Lexeme> = lex::lex(bytes).into_iter().filter(Lexeme::is_token).collect();
        let word = |at: usize| tokens.get(at).map_or(String::new(), |it| decode(&bytes[it.range()]));
        let line_end =
            |from: usize| from + bytes[from..].split_inclusive(|it| *it == b'\n').next().map_or(0, <[u8]>::len);
        let mut edits = Vec::new();
        for (at, token) in tokens.iter().enumerate().filter(|it| it.1.kind == Kind::Word) {
            let (this, before, after) = (word(at), word(at.wrapping_sub(1)), word(at + 1));
            let hash = token.directive.map(|start| tokens.partition_point(|it| it.start < start));
            let is_code =
                hash.is_none_or(|hash| word(hash + 1) == "define" && at > hash + 2) && before != "##" && after != "##";
            if this == "include" && hash == Some(at.wrapping_sub(1)) {
                let line = tokens[at - 1].start..line_end(token.end);
                let text = decode(&bytes[line.clone()]);
                let name = text.split(['"', '<', '>']).nth(1).unwrap_or_default();
                if self.dropped.contains(name) && text.matches("/*").count() == text.matches("*/").count() {
                    edits.push(Edit { bytes: line, text: String::new() });
                }
            } else if is_code && KEYWORDS.contains(&this.as_str()) {
                let rest = &bytes[token.end..line_end(token.end)];
                let stands_alone =
                    hash.is_none() && rest.trim_ascii().is_empty() && bytes[..token.start].ends_with(b"\n");
                let blanks = if stands_alone {
                    rest.len()
                } else {
                    rest.iter().take_while(|it| matches!(it, b' ' | b'\t')).count()
                };
                edits.push(Edit { bytes: token.start..token.end + blanks, text: String::new() });
            } else if let Some(name) = self.names.get(&this).filter(|_| is_code) {
                let is_simple = name == "opencl_finish_all" && !self.has_queues && after == "(" && word(at + 2) == ")";
                let (end, text) = if is_simple {
                    (tokens[at + 2].end, "clFinish(opencl_queue())")
                } else {
                    (token.end, name.as_str())
                };
                edits.push(Edit { bytes: token.start..end, text: text.into() });
            }
        }
        let bytes = apply(bytes, edits);
        if self.is_plain {
            encode(&decode(&bytes).split_inclusive('\n').map(plain_line).collect::<String>())
        } else {
            bytes
        }
    }
}

/// Rewrites the lines that clport itself has written for its runtime.
fn plain_line(line: &str) -> String {
    if line.starts_with("CLPORT_PROGRAM(") {
        return line.replace("CLPORT_PROGRAM(1)", "OPENCL_PROGRAM()");
    } else if line.starts_with("    program.kernel") {
        let mut text = line
            .find(">(::")
            .filter(|_| line.starts_with("    program.kernel<"))
            .map_or(line.into(), |at| format!("    program.kernel{}", &line[at + 1..]));
        for fact in [".static_shared(", ".max_threads(", ".min_blocks("] {
            if let Some((head, rest)) = text.split_once(fact) {
                text = head.to_string() + rest.split_once(')').map_or("", |it| it.1);
            }
        }
        return text;
    }
    let Some((head, (call, tail))) =
        line.split_once("clport::launch(").and_then(|(head, rest)| Some((head, rest.split_once(");")?)))
    else {
        return line.into();
    };
    let mut depth = 0;
    let ends_name =
        |it: char| (depth += i32::from("(<".contains(it)) - i32::from(")>".contains(it)), depth == 0 && it == ',').1;
    let (kernel, rest) = call.split_at(call.find(ends_name).unwrap_or(call.len()));
    let mut all = vec![format!("cl_kernel kernel_ = opencl_kernel({kernel}, launch_);")];
    let arguments = rest.split(", ").skip(1).enumerate();
    all.extend(arguments.map(|(at, name)| format!("clSetKernelArg(kernel_, {at}, sizeof {name}, &{name});")));
    all.push(format!("opencl_enqueue({kernel}, launch_);"));
    let newline = if line.ends_with("\r\n") { "\r\n" } else { "\n" };
    if head.trim().is_empty() {
        return head.to_string() + &all.join(&format!("{newline}{head}")) + tail;
    }
    let body: String = all.iter().map(|it| format!("{newline}    {it}")).collect();
    format!("{}{body}{newline}{}", head.trim_end(), plain_line(tail.trim_start_matches(' ')))
}
