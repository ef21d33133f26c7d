//! A language server for tests, which does what the word at a position tells it to.
//!
//! It logs each method in `log`. With the argument `loading` it is busy until there is a file `loaded`, with `push` it
//! only publishes diagnostics, and with `broken` it does not start.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, Read, Write};
use std::path::Path;
use std::time::Duration;
use std::{env, process, thread};

use serde_json::{Value, json};

fn send(message: &Value) {
    let body = message.to_string();
    let mut out = io::stdout().lock();
    let _ = write!(out, "Content-Length: {}\r\nContent-Type: application/json\r\n\r\n{body}", body.len());
    let _ = out.flush();
}

fn notify(method: &str, params: &Value) {
    send(&json!({"method": method, "params": params}));
}

fn receive() -> Option<Value> {
    let (mut input, mut header) = (io::stdin().lock(), String::new());
    while !header.ends_with("\r\n\r\n") {
        input.read_line(&mut header).ok().filter(|count| *count > 0)?;
    }
    let mut body = vec![0; header.trim().strip_prefix("Content-Length: ")?.parse().ok()?];
    input.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

fn has_flag(flag: &str) -> bool {
    env::args().any(|argument| argument == flag)
}

fn await_file(name: &str) {
    while !Path::new(name).exists() {
        thread::sleep(Duration::from_millis(5));
    }
}

/// Each word with its range, in UTF-16.
fn words(text: &str) -> Vec<(&str, Value)> {
    let mut words = Vec::new();
    for (line, text) in text.lines().enumerate() {
        let mut start = 0;
        for word in text.split(' ') {
            let end = start + word.encode_utf16().count();
            let point = |character| json!({"line": line, "character": character});
            words.push((word, json!({"start": point(start), "end": point(end)})));
            start = end + 1;
        }
    }
    words
}

fn diagnostics(text: &str) -> Value {
    let faults = words(text).into_iter().filter(|(word, _)| word.starts_with("bad"));
    faults.map(|(word, range)| json!({"range": range, "message": word, "code": 7})).collect()
}

#[derive(Default)]
struct Server {
    texts: BTreeMap<String, String>,
}

impl Server {
    fn handle(&mut self, id: &Value, method: &str, params: &Value) {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let result = match method {
            "initialize" => Self::initialize(),
            "exit" => process::exit(0),
            "textDocument/didOpen" => return self.store(uri, &params["textDocument"]["text"], params),
            "textDocument/didChange" => return self.store(uri, &params["contentChanges"][0]["text"], params),
            "textDocument/didClose" => return drop(self.texts.remove(uri)),
            "textDocument/diagnostic" if has_flag("push") => {
                return send(&json!({"id": id, "error": {"code": -32601, "message": "no such method"}}));
            }
            "textDocument/diagnostic" => {
                if self.texts[uri].contains("slow") {
                    await_file("checked");
                }
                json!({"kind": "full", "items": diagnostics(&self.texts[uri])})
            }
            _ if params["position"].is_object() => return self.answer_at(id, method, uri, &params["position"]),
            _ if id.is_null() => return,
            _ => Value::Null,
        };
        send(&json!({"id": id, "result": result}));
    }

    fn initialize() -> Value {
        let progress = |token, value| notify("$/progress", &json!({"token": token, "value": value}));
        if has_flag("loading") {
            progress(1, json!({"kind": "begin", "title": "Setting up workspace"}));
            thread::spawn(move || {
                await_file("loaded");
                progress(2, json!({"kind": "begin", "title": "Error loading workspace", "message": "no module"}));
                progress(1, json!({"kind": "end"}));
            });
        }
        send(&json!({"id": "edit", "method": "workspace/applyEdit", "params": {}}));
        json!({"capabilities": {}})
    }

    fn store(&mut self, uri: &str, text: &Value, params: &Value) {
        let text = text.as_str().unwrap_or_default();
        if has_flag("push") {
            let publish = |version, text| {
                let params = json!({"uri": uri, "version": version, "diagnostics": diagnostics(text)});
                notify("textDocument/publishDiagnostics", &params);
            };
            publish(params["textDocument"]["version"].as_u64(), text);
            if self.texts.get(uri).is_some_and(|old| old != text) {
                publish(None, "bad_and_outdated");
            }
        }
        self.texts.insert(uri.to_owned(), text.to_owned());
    }

    fn answer_at(&self, id: &Value, method: &str, uri: &str, position: &Value) {
        let found = words(&self.texts[uri]).into_iter().find(|(_, range)| range["start"] == *position);
        let Some((word, range)) = found else { return send(&json!({"id": id, "result": null})) };
        let is_first_time = || File::create_new(word).is_ok();
        let result = match (word, method) {
            ("crash", _) => {
                eprintln!("out of memory");
                process::exit(1)
            }
            ("crash_once", _) if is_first_time() => process::exit(1),
            ("hang", _) => return await_file("never"),
            ("modified", _) if is_first_time() => return send(&json!({"id": id, "error": {"code": -32801}})),
            ("refuse", _) => return send(&json!({"id": id, "error": {"code": 0, "message": "no identifier"}})),
            ("garble", _) => json!(42),
            (_, "textDocument/hover") => json!({"contents": [{"language": "go", "value": word}, "", "Docs."]}),
            (_, "textDocument/definition") => json!([
                {"targetUri": uri, "targetRange": null, "targetSelectionRange": range},
                {"uri": "jdt://contents/a.jar/a/B.class?=long", "range": range},
            ]),
            _ => {
                let uses = self.texts.iter().flat_map(|(uri, text)| words(text).into_iter().map(move |it| (uri, it)));
                uses.filter(|(_, it)| it.0 == word).map(|(uri, it)| json!({"uri": uri, "range": it.1})).collect()
            }
        };
        send(&json!({"id": id, "result": result}));
    }
}

fn main() -> io::Result<()> {
    if has_flag("broken") {
        return Err(io::Error::other("needs a newer runtime"));
    }
    // Shows that this process lives.
    let alive = File::create("alive")?;
    alive.lock()?;
    let mut log = fs::OpenOptions::new().create(true).append(true).open("log")?;
    println!("A banner from the launcher");
    let mut server = Server::default();
    while let Some(message) = receive() {
        let changes = message["params"]["changes"].as_array().into_iter().flatten();
        let details: Vec<_> = changes.map(|change| change["type"].to_string()).collect();
        let method =
            message["method"].as_str().unwrap_or(if message["error"].is_null() { "granted" } else { "denied" });
        writeln!(log, "{method}{}", details.concat())?;
        if message["method"].is_string() {
            server.handle(&message["id"], method, &message["params"]);
        }
    }
    Ok(())
}
