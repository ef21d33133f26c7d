//! A server's process. Each of its pipes has a thread, so that a server that hangs blocks no caller.

use std::io::{self, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::heard::{Heard, RequestId};
use crate::language::Language;
use crate::wire;

/// How long a server is given for each step of leaving.
const GRACE: Duration = Duration::from_secs(1);

pub(crate) struct Connection {
    pub(crate) language: &'static Language,
    child: Child,
    /// `None` closes the server's input.
    outbox: Sender<Option<Value>>,
    shared: Arc<Shared>,
    last_id: u64,
}

struct Shared {
    heard: Mutex<Heard>,
    news: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Heard> {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn update<T>(&self, change: impl FnOnce(&mut Heard) -> T) -> T {
        let result = change(&mut self.lock());
        self.news.notify_all();
        result
    }

    fn listen(&self, output: impl Read, outbox: &Sender<Option<Value>>) {
        let mut output = BufReader::new(output);
        let cause = loop {
            match wire::read(&mut output) {
                Ok(Some(message)) => {
                    if let Some(response) = self.update(|heard| heard.receive(message)) {
                        let _ = outbox.send(Some(response));
                    }
                }
                Ok(None) => break "it closed its output".to_owned(),
                Err(error) => break format!("its output cannot be read ({error})"),
            }
        };
        self.update(|heard| heard.end(cause));
    }

    fn overhear(&self, errors: impl Read) {
        let mut errors = BufReader::new(errors);
        while let Ok(Some(line)) = wire::read_line(&mut errors) {
            self.lock().remember(&line);
        }
        self.update(|heard| heard.has_all_words = true);
    }
}

impl Connection {
    pub(crate) fn start(language: &'static Language, command: &mut Command) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let (outbox, queue) = mpsc::channel();
        let shared = Arc::new(Shared { heard: Mutex::new(Heard::new(language)), news: Condvar::new() });
        let connection = Self { language, child, outbox: outbox.clone(), shared: shared.clone(), last_id: 0 };
        let ((mut input, output), errors) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let listener = shared.clone();
        thread::Builder::new().spawn(move || listener.listen(output, &outbox))?;
        thread::Builder::new().spawn(move || shared.overhear(errors))?;
        thread::Builder::new()
            .spawn(move || queue.iter().map_while(|it| it).try_for_each(|it| wire::write(&mut input, &it)))?;
        Ok(connection)
    }

    pub(crate) fn heard(&self) -> MutexGuard<'_, Heard> {
        self.shared.lock()
    }

    pub(crate) fn notify(&self, method: &str, params: Value) {
        self.send(None, method, params);
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> RequestId {
        self.last_id += 1;
        self.heard().expect(RequestId(self.last_id));
        self.send(Some(self.last_id), method, params);
        RequestId(self.last_id)
    }

    fn send(&self, id: Option<u64>, method: &str, params: Value) {
        let fields = [("jsonrpc", "2.0".into()), ("id", id.into()), ("method", method.into()), ("params", params)];
        // The end of a server is noticed where its answer is awaited.
        let _ = self.outbox.send(Some(fields.into_iter().filter(|(_, value)| !value.is_null()).collect()));
    }

    pub(crate) fn cancel(&self, id: RequestId) {
        if self.heard().forget(id) {
            self.notify("$/cancelRequest", json!({"id": id.0}));
        }
    }

    /// `None` if the deadline comes first.
    pub(crate) fn answer(&self, id: RequestId, deadline: Instant) -> Result<Option<Value>> {
        self.wait(deadline, |heard| heard.take_answer(id))?.transpose()
    }

    /// Waits until `look` finds something in what was heard. `None` if the deadline comes first.
    pub(crate) fn wait<T>(
        &self,
        deadline: Instant,
        mut look: impl FnMut(&mut Heard) -> Option<T>,
    ) -> Result<Option<T>> {
        let (news, mut found) = (&self.shared.news, None);
        let is_waiting = |heard: &mut Heard| {
            heard.ended.is_none() && {
                found = look(heard);
                found.is_none()
            }
        };
        let left = deadline.saturating_duration_since(Instant::now());
        let (heard, _) =
            news.wait_timeout_while(self.heard(), left, is_waiting).unwrap_or_else(PoisonError::into_inner);
        if heard.ended.is_none() {
            return Ok(found);
        }
        let last_words = news.wait_timeout_while(heard, GRACE, |heard| !heard.has_all_words);
        let cause = last_words.unwrap_or_else(PoisonError::into_inner).0.cause_of_end();
        Err(Error::Crashed { server: self.language.server, cause })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let farewell = self.request("shutdown", Value::Null);
        let _ = self.answer(farewell, Instant::now() + GRACE);
        self.notify("exit", Value::Null);
        let _ = self.outbox.send(None);
        let deadline = Instant::now() + GRACE;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(10));
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
