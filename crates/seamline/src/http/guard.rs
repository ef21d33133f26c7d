//! Who may ask. A reply holds source code, so it must reach neither a web page that the user happens to visit, nor a
//! stranger on the network.

use std::env;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use hyper::header::{AUTHORIZATION, HOST, HeaderName, HeaderValue, ORIGIN, WWW_AUTHENTICATE};
use hyper::http::uri::Authority;
use hyper::{HeaderMap, StatusCode};
use seamline_query::Failure;
use subtle::ConstantTimeEq;

use super::{Response, refuse};

pub(crate) const TOKEN_VARIABLE: &str = "SEAMLINE_HTTP_TOKEN";

#[derive(Clone)]
pub(super) struct Guard {
    is_local: bool,
    token: Option<Arc<str>>,
}

impl Guard {
    pub(super) fn for_address(address: SocketAddr) -> Result<Self, Failure> {
        let is_local = address.ip().to_canonical().is_loopback();
        let token = env::var_os(TOKEN_VARIABLE).map(|token| token.to_string_lossy().trim().to_owned());
        match token.filter(|token| !token.is_empty()) {
            None if !is_local => Err(Failure::new(format!(
                "{address} can be reached from other machines, so it needs a bearer token. Set {TOKEN_VARIABLE} to a \
                 long random text, or listen on 127.0.0.1."
            ))),
            Some(token) if !token.bytes().all(|byte| byte.is_ascii_graphic()) => Err(Failure::new(format!(
                "{TOKEN_VARIABLE} cannot be sent in a header. Use only ASCII letters, digits and punctuation."
            ))),
            token => Ok(Self { is_local, token: token.map(Arc::from) }),
        }
    }

    pub(super) fn refusal(&self, headers: &HeaderMap) -> Option<Response> {
        // A page on another site can point its own name at this machine, but cannot hide that name.
        let host = only(headers, &HOST).and_then(authority).filter(|host| !self.is_local || is_loopback(host));
        let Some(host) = host else {
            return Some(refuse(StatusCode::FORBIDDEN, "The Host header must name this server, as localhost does."));
        };
        let origin = only(headers, &ORIGIN).and_then(|it| it.strip_prefix("http://").or(it.strip_prefix("https://")));
        let is_own = origin.and_then(authority).is_some_and(|origin| origin == host || is_loopback(&origin));
        if headers.contains_key(ORIGIN) && !is_own {
            return Some(refuse(StatusCode::FORBIDDEN, "Pages from another Origin may not use this server."));
        }
        let token = self.token.as_ref()?;
        let given = only(headers, &AUTHORIZATION).and_then(|it| it.split_once(' '));
        if given.is_some_and(|(scheme, given)| {
            scheme.eq_ignore_ascii_case("bearer") && bool::from(given.trim().as_bytes().ct_eq(token.as_bytes()))
        }) {
            return None;
        }
        let reason = format!("Send `Authorization: Bearer` with the server's {TOKEN_VARIABLE}.");
        let mut refusal = refuse(StatusCode::UNAUTHORIZED, &reason);
        refusal.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        Some(refusal)
    }
}

/// A header that is given twice could be read either way, so it counts as unreadable.
fn only<'a>(headers: &'a HeaderMap, name: &HeaderName) -> Option<&'a str> {
    let mut values = headers.get_all(name).iter();
    values.next().filter(|_| values.next().is_none())?.to_str().ok()
}

fn authority(text: &str) -> Option<Authority> {
    text.parse().ok().filter(|_| !text.contains('@'))
}

fn is_loopback(authority: &Authority) -> bool {
    let host = authority.host();
    let address = host.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.to_canonical().is_loopback())
}
