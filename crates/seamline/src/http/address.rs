//! The address to listen on, as a user writes it. No name is looked up, so none can turn out to be a public one.

use std::net::{Ipv4Addr, SocketAddr};

pub(crate) fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let port = text.strip_prefix("localhost:").or_else(|| text.strip_prefix(':')).unwrap_or(text);
    let on_loopback = port.parse().map(|port| (Ipv4Addr::LOCALHOST, port).into());
    on_loopback.or_else(|_| text.parse()).map_err(|_| "give a port, or an IP address and a port, as in 127.0.0.1:7326")
}
