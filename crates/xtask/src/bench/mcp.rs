//! As little of an MCP client as timing needs, so that the figures are the server's.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::process;

pub(crate) const PATIENCE: Duration = Duration::from_mins(2);

pub(crate) struct Server {
    child: Child,
    lines: Receiver<String>,
    last_id: u64,
}

pub(crate) struct Reply {
    pub is_error: bool,
    pub text: String,
}

impl Server {
    /// Returns when the handshake is done.
    pub(crate) fn start(mut command: Command) -> Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().with_context(|| process::cannot_start(&command))?;
        let output = BufReader::new(child.stdout.take().context("the server has no output")?);
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut server = Self { child, lines, last_id: 0 };
        let client = json!({"name": "bench", "version": "1"});
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        server.request("initialize", &hello).with_context(|| format!("no handshake with {command:?}"))?;
        server.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        Ok(server)
    }

    pub(crate) fn call(&mut self, parameters: &Value) -> Result<Reply> {
        let result = self.request("tools/call", parameters)?;
        let text = result["content"][0]["text"].as_str().with_context(|| format!("no text in {result}"))?;
        Ok(Reply { is_error: result["isError"] == true, text: text.to_owned() })
    }

    fn request(&mut self, method: &str, parameters: &Value) -> Result<Value> {
        self.last_id += 1;
        self.send(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": parameters}))?;
        loop {
            let line = self.lines.recv_timeout(PATIENCE).with_context(|| format!("no reply to {method}"))?;
            let mut message: Value = serde_json::from_str(&line)?;
            if message["id"] == self.last_id && message["method"].is_null() {
                ensure!(message["error"].is_null(), "{method} failed: {}", message["error"]);
                return Ok(message["result"].take());
            }
        }
    }

    fn send(&mut self, message: &Value) -> Result<()> {
        let input = self.child.stdin.as_mut().context("the server has no input")?;
        Ok(input.write_all(format!("{message}\n").as_bytes())?)
    }
}

impl Drop for Server {
    /// Closing its input asks a server to leave. The next one may need its locks, so this waits.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        while self.lines.recv_timeout(Duration::from_secs(10)).is_ok() {}
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
