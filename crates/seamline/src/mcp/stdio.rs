//! Stdio for MCP, which reports the end of its input only when every request has been answered.
//!
//! `rmcp` by itself waits five seconds for outstanding calls, and a first index can take longer.

use std::collections::HashSet;
use std::future;
use std::io::{self, Write};
use std::thread::{self, JoinHandle};

use rmcp::model::{ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::service::ServerInitializeError;
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use seamline_query::Failure;
use tokio::sync::{mpsc, watch};

use super::Server;
use super::inbox::{self, Incoming};

/// Serves until stdin closes and all that was asked is answered.
pub(crate) fn serve(server: Server) -> Result<(), Failure> {
    server.projects.open_all();
    let failed = |error: &dyn std::error::Error| Failure::new(format!("the MCP session failed: {error}"));
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(|error| failed(&error))?;
    let (stdio, writer) = Stdio::start().map_err(|error| failed(&error))?;
    let ended = runtime.block_on(async {
        match server.serve(stdio).await {
            Ok(session) => session.waiting().await.map(drop).map_err(|error| failed(&error)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(failed(&error)),
        }
    });
    // An update that is cut short commits nothing, so there is no need to wait for one.
    runtime.shutdown_background();
    // It ends once it has written what the session left.
    let _ = writer.join();
    ended
}

struct Stdio {
    input: mpsc::Receiver<Incoming>,
    /// Unbounded, since a client may write all its requests before it reads a reply.
    output: std::sync::mpsc::Sender<ServerJsonRpcMessage>,
    unanswered: watch::Sender<HashSet<RequestId>>,
}

impl Stdio {
    /// Tokio's own stdio would pass each message through its thread pool several times.
    fn start() -> io::Result<(Self, JoinHandle<()>)> {
        let (sender, input) = mpsc::channel(1);
        thread::Builder::new().name("stdin".into()).spawn(move || {
            let mut stdin = io::stdin().lock();
            while let Ok(Some(incoming)) = inbox::next(&mut stdin)
                && sender.blocking_send(incoming).is_ok()
            {}
        })?;
        let ((output, messages), unanswered) = (std::sync::mpsc::channel(), watch::Sender::<HashSet<_>>::default());
        let pending = unanswered.clone();
        let writer = thread::Builder::new().name("stdout".into()).spawn(move || {
            for message in messages {
                // A client that has stopped reading closes stdin too, which ends the session.
                let _ = write(&message);
                let answered = match message {
                    JsonRpcMessage::Response(response) => Some(response.id),
                    JsonRpcMessage::Error(error) => error.id,
                    JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_) => None,
                };
                pending.send_if_modified(|ids| answered.is_some_and(|id| ids.remove(&id)));
            }
        })?;
        Ok((Self { input, output, unanswered }, writer))
    }

    fn post(&self, message: ServerJsonRpcMessage) -> io::Result<()> {
        self.output.send(message).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

fn write(message: &ServerJsonRpcMessage) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    io::stdout().write_all(&line)
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        future::ready(self.post(message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let message = match self.input.recv().await {
                Some(Incoming::Message(message)) => *message,
                Some(Incoming::Refused(id, error)) => {
                    self.unanswered.send_modify(|ids| ids.extend(id.clone()));
                    self.post(ServerJsonRpcMessage::error(error, id)).ok()?;
                    continue;
                }
                None => {
                    self.unanswered.subscribe().wait_for(HashSet::is_empty).await.ok()?;
                    return None;
                }
            };
            match &message {
                JsonRpcMessage::Request(request) => {
                    self.unanswered.send_if_modified(|ids| ids.insert(request.id.clone()));
                }
                JsonRpcMessage::Notification(notice) => {
                    // A cancelled request gets no answer.
                    if let ClientNotification::CancelledNotification(cancelled) = &notice.notification
                        && let Some(id) = &cancelled.params.request_id
                    {
                        self.unanswered.send_if_modified(|ids| ids.remove(id));
                    }
                }
                // The server asks nothing, and a stray answer before the handshake would end the session.
                JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => continue,
            }
            return Some(message);
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
