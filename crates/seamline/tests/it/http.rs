//! `serve --http`, asked over a socket on this machine.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::project::Project;

const TOKEN: &str = "SEAMLINE_HTTP_TOKEN";

/// A server that is ended with this.
pub(crate) struct Served {
    child: Child,
    pub(crate) port: u16,
}

impl Served {
    /// The command must name its URL on stderr.
    pub(crate) fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::null()).stderr(Stdio::piped()).spawn().expect("the server starts");
        let mut line = String::new();
        BufReader::new(child.stderr.as_mut().expect("its stderr")).read_line(&mut line).expect("a line");
        let mut served = Self { child, port: 0 };
        let port = line.rsplit(':').next().and_then(|rest| rest.split('/').next()?.trim().parse().ok());
        served.port = port.unwrap_or_else(|| panic!("no URL in {line}"));
        served
    }

    /// The status, and all of the response. `request` is a verb and a path.
    pub(crate) fn ask(&self, request: &str, headers: &[&str], body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).expect("a connection");
        let has_host = headers.iter().any(|header| header.starts_with("Host:"));
        let own = format!("{request} HTTP/1.1\r\nConnection: close\r\nContent-Length: {}", body.len());
        let lines = [&[own.as_str()][..], if has_host { &[][..] } else { &["Host: localhost"] }, headers, &["", body]];
        // A refusal may come before the body is read.
        let _ = stream.write_all(lines.concat().join("\r\n").as_bytes());
        let mut response = String::new();
        let _ = stream.read_to_string(&mut response);
        (response.split(' ').nth(1).and_then(|status| status.parse().ok()).expect("a status"), response)
    }

    fn post(&self, headers: &[&str], body: &str) -> (u16, String) {
        let usual = ["Content-Type: application/json", "Accept: application/json, text/event-stream"];
        self.ask("POST /mcp", &[&usual, headers].concat(), body)
    }

    fn status(&self, headers: &[&str]) -> u16 {
        self.post(headers, r#"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#).0
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn project() -> Project {
    Project::new("//- A.java\nclass A {}")
}

fn serve(project: &Project, address: &str, token: &str) -> Command {
    let mut command = project.command(&["serve", "--http", address]);
    command.env(TOKEN, token);
    command
}

#[test]
fn a_call_needs_no_session_and_sees_the_edits_before_it() {
    let project = project();
    assert!(project.run(&["index"]).status.success());
    let served = Served::start(&mut serve(&project, "0", ""));
    project.write("A.java", "class A { void step() {} }");
    let params = json!({"name": "resolve", "arguments": {"identifier": "step"}});
    let (status, response) =
        served.post(&[], &json!({"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": params}).to_string());
    let body: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
    assert_eq!((status, &body["id"]), (200, &json!(7)));
    assert!(body["result"]["content"][0]["text"].as_str().unwrap().contains("A#step()"), "{body}");
}

#[test]
fn other_sites_are_refused() {
    let project = project();
    let served = Served::start(&mut serve(&project, "localhost:0", ""));
    for (headers, status) in [
        (&["Host: 127.0.0.1:9"][..], 200),
        (&["Host: [::1]:9", "Origin: http://localhost:6274"], 200),
        (&["Host: site.example"], 403),
        (&["Host: localhost.site.example"], 403),
        (&["Host: site.example@localhost"], 403),
        (&["Host: localhost", "Host: site.example"], 403),
        (&["Host: site.example", "Origin: http://site.example"], 403),
        (&["Origin: https://site.example"], 403),
        (&["Origin: http://127.0.0.1.site.example"], 403),
        (&["Origin: null"], 403),
    ] {
        assert_eq!(served.status(headers), status, "{headers:?}");
    }
}

#[test]
fn a_token_is_needed_beyond_loopback_and_checked_wherever_it_is_set() {
    let project = project();
    for (token, cause) in [("", "needs a bearer token"), ("zwölf", "cannot be sent")] {
        let output = serve(&project, "0.0.0.0:0", token).output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
    for (address, other_host) in [("0.0.0.0:0", 200), ("127.0.0.1:0", 403)] {
        let served = Served::start(&mut serve(&project, address, "open-sesame"));
        for (headers, status) in [
            (&[][..], 401),
            (&["Authorization: Bearer open"], 401),
            (&["Authorization: Basic open-sesame"], 401),
            (&["Authorization: bearer open-sesame"], 200),
            (&["Authorization: Bearer open-sesame", "Host: graph.example"], other_host),
            (&["Authorization: Bearer open-sesame", "Origin: https://site.example"], 403),
        ] {
            assert_eq!(served.status(headers), status, "{address} {headers:?}");
        }
    }
}

#[test]
fn bad_requests_and_a_taken_port_are_named() {
    let project = project();
    let served = Served::start(&mut serve(&project, "0", ""));
    assert!(served.ask("GET /", &[], "").1.ends_with("MCP is served at /mcp.\n"));
    assert_eq!(served.ask("GET /mcp", &["Accept: text/event-stream"], "").0, 405);
    assert!((400..500).contains(&served.post(&[], "{").0));
    assert_eq!(served.status(&[]), 200);

    let second = serve(&project, &served.port.to_string(), "").output().unwrap();
    assert!(String::from_utf8_lossy(&second.stderr).contains("Choose another port"), "{second:?}");
    assert_eq!(serve(&project, "graph.example:80", "").output().unwrap().status.code(), Some(2));
}
