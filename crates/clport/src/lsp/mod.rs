//! `clport lsp`: a language server on standard input and output, for C, Java, CUDA and `clport.toml`.

mod config;
mod cuda;
mod loops;
mod protocol;

use crate::failure::{Failure, Outcome};
use crate::offload::{can_have_marks, with_deep_stack};
use clport_translate::Options;
use lsp_server::{Connection, ErrorCode, Message, Notification, Response};
use protocol::Document;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};

#[derive(Default)]
struct Server {
    /// From the client's setting `flags`.
    options: Options,
    documents: HashMap<String, Document>,
    translations: HashMap<String, cuda::Shown>,
}

pub fn run() -> Outcome {
    let (connection, threads) = Connection::stdio();
    let capabilities = json!({
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "hoverProvider": true,
        "codeActionProvider": true,
        "completionProvider": {},
    });
    let broken = |error: &dyn std::error::Error| Failure::failed(format!("the editor's messages broke off: {error}"));
    let start = connection.initialize(capabilities).map_err(|it| broken(&it))?;
    let flags = start["initializationOptions"]["flags"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let line = Vec::from_iter(flags.chain(["any.cu"]).map(OsString::from));
    let mut server = Server { options: crate::nvcc::parse(&line)?.options, ..Server::default() };
    for message in &connection.receiver {
        // A bug that one file brings out leaves the server to the others.
        let reply = match message {
            Message::Request(request) if connection.handle_shutdown(&request).map_err(|it| broken(&it))? => break,
            Message::Request(request) => {
                Some(Message::Response(match guarded(|| server.answer(&request.method, &request.params)) {
                    Some(Some(result)) => Response::new_ok(request.id, result),
                    Some(None) => Response::new_err(request.id, ErrorCode::MethodNotFound as i32, request.method),
                    None => Response::new_err(
                        request.id,
                        ErrorCode::InternalError as i32,
                        "clport has met a bug of its own".into(),
                    ),
                }))
            }
            Message::Notification(note) => {
                guarded(|| server.notice(&note.method, &note.params)).flatten().map(Message::Notification)
            }
            Message::Response(_) => None,
        };
        reply.into_iter().try_for_each(|it| connection.sender.send(it)).map_err(|it| broken(&it))?;
    }
    drop(connection);
    threads.join().map_err(|it| broken(&it))
}

fn guarded<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(|| with_deep_stack(work))).ok()
}

impl Server {
    /// Gives the diagnostics that the document now has.
    fn notice(&mut self, method: &str, parameters: &Value) -> Option<Notification> {
        let uri = parameters["textDocument"]["uri"].as_str()?;
        let publish = |found: Vec<Value>| {
            Some(Notification::new("textDocument/publishDiagnostics".into(), json!({"uri": uri, "diagnostics": found})))
        };
        let event = method.strip_prefix("textDocument/")?;
        let text = match event {
            "didOpen" => parameters["textDocument"]["text"].as_str(),
            "didChange" => parameters["contentChanges"].as_array()?.last()?["text"].as_str(),
            "didSave" => None,
            "didClose" => {
                self.translations.remove(uri);
                return self.documents.remove(uri).and_then(|_| publish(Vec::new()));
            }
            _ => return None,
        };
        if let Some(text) = text {
            self.documents.insert(uri.into(), Document::new(uri, text)?);
        }
        let document = self.documents.get(uri)?;
        let problems = if document.is_config() {
            config::check(document)
        } else if can_have_marks(&document.path) {
            loops::check(document, &self.options)
        } else if document.path.extension().is_some_and(|it| it == "cu") && event != "didChange" {
            let (problems, shown) = cuda::translate(document, &self.options);
            self.translations.insert(uri.into(), shown);
            problems
        } else {
            return None;
        };
        publish(problems.iter().map(|it| document.diagnostic(it)).collect())
    }

    fn answer(&self, method: &str, parameters: &Value) -> Option<Value> {
        let uri = parameters["textDocument"]["uri"].as_str().unwrap_or_default();
        let document = self.documents.get(uri);
        let line = |position: &Value| position["line"].as_u64().unwrap_or(0) as u32 + 1;
        let source = document.filter(|it| can_have_marks(&it.path));
        Some(match method {
            "textDocument/hover" => {
                let line = line(&parameters["position"]);
                let text = source
                    .and_then(|it| loops::hover(it, line, &self.options))
                    .or_else(|| self.translations.get(uri)?.at(line));
                text.map_or(Value::Null, |it| json!({"contents": {"kind": "markdown", "value": it}}))
            }
            "textDocument/codeAction" => source
                .and_then(|it| loops::action(it, line(&parameters["range"]["start"]), &self.options))
                .into_iter()
                .collect(),
            "textDocument/completion" => document
                .filter(|it| it.is_config())
                .map(|it| config::completions(it, line(&parameters["position"])))
                .unwrap_or_default()
                .into(),
            _ => return None,
        })
    }
}
