//! Raw JSON-RPC sessions with the server.

use std::fs::File;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use seamline_query::TOOLS;
use seamline_store::Store;
use serde_json::{Value, json};

use crate::project::{Project, strings};

pub(crate) struct Session {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Session {
    pub(crate) fn start(project: &Project, flags: &[&str]) -> Self {
        Self::of(&mut project.command(&[&["serve"], flags].concat()))
    }

    pub(crate) fn of(command: &mut Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the server starts");
        let replies = BufReader::new(server.stdout.take().expect("its stdout")).lines();
        let mut session = Self { server, replies };
        let client = json!({"name": "test", "version": "1"});
        let hello = session
            .ask("initialize", &json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}));
        assert_eq!(hello["result"]["serverInfo"]["name"], "seamline");
        session.write("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n");
        session
    }

    fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.server.stdin.as_mut().expect("its stdin").write_all(bytes.as_ref()).expect("a live server");
    }

    fn send(&mut self, id: usize, method: &str, params: &Value) {
        self.write(format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})));
    }

    fn read(&mut self) -> Option<Value> {
        Some(serde_json::from_str(&self.replies.next()?.expect("a line")).expect("only protocol on stdout"))
    }

    pub(crate) fn ask(&mut self, method: &str, params: &Value) -> Value {
        self.send(0, method, params);
        self.read().expect("an answer")
    }

    pub(crate) fn call(&mut self, tool: &str, arguments: &Value) -> Value {
        reply_in(&self.ask("tools/call", &json!({"name": tool, "arguments": arguments})))
    }

    /// Asks until the index has caught up, so that a slow machine fails no test.
    pub(crate) fn settled(&mut self, tool: &str, arguments: &Value) -> Value {
        let is_late = |reply: &Value| reply["message"].as_str().is_some_and(|it| it.contains("Ask again shortly"));
        let replies = std::iter::repeat_with(|| self.call(tool, arguments));
        replies.take(60).find(|reply| !is_late(reply)).expect("the index catches up")
    }

    /// Closes stdin, and returns what the server still says.
    pub(crate) fn finish(mut self) -> Vec<Value> {
        drop(self.server.stdin.take());
        let rest = std::iter::from_fn(|| self.read()).collect();
        assert!(self.server.wait().expect("an exit").success());
        rest
    }
}

fn reply_in(response: &Value) -> Value {
    let result = &response["result"];
    let [text] = strings(&result["content"], "/text")[..] else { panic!("not one text block: {response}") };
    let reply: Value = serde_json::from_str(text).expect("a JSON reply");
    assert_eq!(result["isError"] == true, reply["success"] == false);
    assert!(result.get("structuredContent").is_none());
    reply
}

#[test]
fn every_listed_tool_is_described_and_answers() {
    let shop = Project::shop();
    let mut session = Session::start(&shop, &["--tools", "all"]);
    let listed = session.ask("tools/list", &json!({}))["result"]["tools"].take();
    assert_eq!(strings(&listed, "/name"), TOOLS.iter().map(|tool| tool.name).collect::<Vec<_>>());
    assert_eq!(strings(&session.call("describe_api", &json!({}))["tools"], "/name"), strings(&listed, "/name"));
    for tool in listed.as_array().unwrap() {
        assert!(tool["annotations"]["readOnlyHint"] == true && tool.get("outputSchema").is_none());
        let refusal = session.call(tool["name"].as_str().unwrap(), &json!({"no_such_argument": 1}));
        assert!(refusal["message"].as_str().unwrap().contains("no_such_argument"));
    }
    for (tool, arguments) in [
        ("overview", json!({})),
        ("search", json!({"query": "reserve stock"})),
        ("find", json!({"kind": "route", "filter": {}})),
        ("describe", json!({"id": "OrderController"})),
        ("neighbors", json!({"ids": "OrderService", "direction": "in", "edge_types": "IMPLEMENTS"})),
        ("resolve", json!({"identifier": "OrderService"})),
    ] {
        assert_eq!(session.call(tool, &arguments)["outcome"], "complete", "{tool}");
    }
    session.finish();
}

#[test]
fn the_tool_list_is_small_and_never_waits_for_the_index() {
    let shop = Project::shop();
    let lock = Store::open(shop.root().join(".seamline")).lock().unwrap();
    let mut session = Session::start(&shop, &[]);
    for id in 1..=20 {
        session.send(id, "tools/call", &json!({"name": "resolve", "arguments": {"identifier": "Order"}}));
    }
    let listed = session.ask("tools/list", &json!({}));
    assert!(listed["result"]["tools"].is_array() && listed.to_string().len() <= 12_000, "{listed}");

    drop(lock);
    let mut answers = session.finish();
    answers.sort_by_key(|answer| answer["id"].as_u64());
    assert_eq!(answers.iter().map(|answer| answer["id"].clone()).collect::<Value>(), (1..=20).collect::<Value>());
    assert!(answers.iter().all(|answer| reply_in(answer)["status"] == "one"));
}

#[test]
fn nonsense_is_survived() {
    let project = Project::new("//- A.java\nclass A {}");
    let mut session = Session::start(&project, &[]);
    session.write(b"not json\n\n\xff\xfe\n{\"jsonrpc\":\n{\"jsonrpc\":\"2.0\",\"id\":9,\"result\":{}}\n");
    assert_eq!(session.ask("no/such/method", &json!({}))["error"]["code"], -32601);
    assert_eq!(session.call("no_such_tool", &json!({}))["outcome"], "error");
    session.write(r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"describe_api"}}"#);
    assert_eq!(reply_in(&session.finish()[0])["name"], "seamline");
}

#[test]
fn a_call_sees_the_edits_before_it() {
    let project = Project::new("//- A.java\nclass A {}");
    let mut session = Session::start(&project, &[]);
    for round in 0..5 {
        project.write("A.java", format!("class A {{ void step{round}() {{}} }}"));
        assert_eq!(session.call("resolve", &json!({"identifier": format!("step{round}")}))["status"], "one");
    }
    session.finish();
}

#[test]
fn the_server_can_answer_in_text_and_only_from_its_sets() {
    let project = Project::new("//- A.java\nclass A {}");
    let resolve = json!({"name": "resolve", "arguments": {"identifier": "A"}});
    let mut session = Session::start(&project, &["--format", "text"]);
    let text = session.ask("tools/call", &resolve)["result"]["content"][0]["text"].take();
    assert_eq!(text, "1 match [complete, generation 1]\nA.java\n  1 A");
    session.finish();

    let mut session = Session::start(&project, &["--tools", "graph,lsp"]);
    assert_eq!(reply_in(&session.ask("tools/call", &resolve))["outcome"], "unsupported");
    session.finish();
}

#[test]
fn the_server_exits_when_nothing_is_asked() {
    let project = Project::new("//- empty\n");
    let output = project.command(&["serve"]).stdin(File::open(project.root().join("empty")).unwrap()).output().unwrap();
    assert!(output.status.success() && output.stdout.is_empty(), "{output:?}");
}
