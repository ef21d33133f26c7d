//! Asks an OpenAI-compatible server for a chat completion, and tries again within bounds.

use std::cell::Cell;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};

use crate::{Error, Result};

/// Its value is sent as a bearer token.
pub const API_KEY_VARIABLE: &str = "SEAMLINE_LABEL_API_KEY";

pub(super) const TEMPERATURE: f64 = 0.0;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_mins(1);
const LARGEST_REPLY: u64 = 1 << 20;

/// Enough for a model that thinks aloud before it answers.
const MAX_TOKENS: u32 = 1024;

pub struct Endpoint {
    url: String,
    pub(super) model: String,
    key: Option<String>,
    retries: u32,
    agent: Agent,
    /// Not every server takes a schema for its reply.
    takes_schema: Cell<bool>,
}

/// Why a request gave no answer.
pub(super) enum Refusal {
    /// Another try may do better, after the pause that the server asked for.
    Passing(String, Option<Duration>),
    /// The model's text is no answer.
    Garbled(String),
    /// This request will never do.
    Request(String),
    /// No request will do.
    Fatal(String),
}

impl Endpoint {
    /// `url` is the server's, that of its API, or that of its chat completions.
    pub fn new(url: &str, model: &str, timeout: Duration, retries: u32) -> Result<Self> {
        let is_http = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.host().is_some();
        let uri = url.trim().parse().ok().filter(is_http).ok_or_else(|| {
            Error::Endpoint(format!("`{url}` is no HTTP URL. Give one such as http://localhost:11434/v1."))
        })?;
        let base = match uri.path().trim_end_matches('/') {
            "" => "/v1",
            path => path.trim_end_matches("/chat/completions"),
        };
        let (scheme, authority) = (uri.scheme_str().unwrap_or_default(), uri.authority().map_or("", |it| it.as_str()));
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
        Ok(Self {
            url: format!("{scheme}://{authority}{base}/chat/completions{query}"),
            model: model.to_owned(),
            key: std::env::var(API_KEY_VARIABLE).ok().filter(|key| !key.is_empty()),
            retries,
            agent: agent(&uri, timeout),
            takes_schema: Cell::new(true),
        })
    }

    /// `read` makes an answer of the model's text, which should be JSON that fits `schema`.
    pub(super) fn ask<T>(
        &self,
        messages: &Value,
        schema: &Value,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<T, Refusal> {
        let attempt = || {
            let text = self.complete(messages, schema)?;
            read(&text).ok_or_else(|| Refusal::Garbled(format!("the model gave no label, but `{}`", clip(&text))))
        };
        for retry in 0..self.retries {
            let asked = match attempt() {
                Err(Refusal::Passing(_, asked)) => asked,
                Err(Refusal::Garbled(_)) => Some(Duration::ZERO),
                settled => return settled,
            };
            std::thread::sleep(asked.unwrap_or(FIRST_PAUSE * (1 << retry.min(8))).min(LONGEST_PAUSE));
        }
        attempt()
    }

    fn complete(&self, messages: &Value, schema: &Value) -> Result<String, Refusal> {
        let mut body =
            json!({"model": self.model, "messages": messages, "temperature": TEMPERATURE, "max_tokens": MAX_TOKENS});
        if !self.takes_schema.get() {
            return self.post(&body);
        }
        let plain = body.clone();
        body["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "label", "schema": schema}});
        match self.post(&body) {
            Err(Refusal::Request(_)) => self.post(&plain).inspect(|_| self.takes_schema.set(false)),
            reply => reply,
        }
    }

    fn post(&self, body: &Value) -> Result<String, Refusal> {
        let mut request = self.agent.post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let broken = |error: ureq::Error| Refusal::Passing(format!("the request failed ({error})"), None);
        let mut reply = request.send(body.to_string()).map_err(broken)?;
        let pause = reply.headers().get("retry-after").and_then(|it| it.to_str().ok()?.trim().parse().ok());
        let text =
            reply.body_mut().with_config().limit(LARGEST_REPLY).lossy_utf8(true).read_to_string().map_err(broken)?;
        let (status, json) = (reply.status(), serde_json::from_str::<Value>(&text).unwrap_or_default());
        let said = clip(json["error"]["message"].as_str().unwrap_or(&text));
        let said = format!("the server answered {status}: `{said}`");
        match status {
            _ if status.is_success() => match json["choices"][0].get("message") {
                Some(message) => Ok(message["content"].as_str().unwrap_or_default().to_owned()),
                None => Err(Refusal::Passing(format!("{said}, which is no chat completion"), None)),
            },
            StatusCode::BAD_REQUEST | StatusCode::PAYLOAD_TOO_LARGE | StatusCode::UNPROCESSABLE_ENTITY => {
                Err(Refusal::Request(said))
            }
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Err(Refusal::Fatal(format!(
                "the server answered {status}. Set {API_KEY_VARIABLE} to a key that it takes"
            ))),
            _ if status.is_server_error()
                || [StatusCode::TOO_MANY_REQUESTS, StatusCode::REQUEST_TIMEOUT].contains(&status) =>
            {
                Err(Refusal::Passing(said, pause.map(Duration::from_secs)))
            }
            _ => Err(Refusal::Fatal(format!("{said}. Check --endpoint and --model"))),
        }
    }
}

/// Source code goes to the named server alone: no redirect is followed, and this machine is reached without a proxy.
fn agent(uri: &Uri, timeout: Duration) -> Agent {
    #[expect(deprecated, reason = "the other provider takes minutes to build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
    let config = Agent::config_builder().tls_config(tls.build()).timeout_global(Some(timeout));
    let config = config.http_status_as_error(false).max_redirects(0);
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    if is_local { config.proxy(None) } else { config }.build().into()
}

fn clip(text: &str) -> String {
    super::prompt::one_line(text, 200)
}
