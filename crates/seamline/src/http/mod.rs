//! An HTTP server, which hands on only the requests that its guard admits.

mod address;
mod guard;

use std::convert::Infallible;
use std::net::SocketAddr;
use std::time::Duration;

use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::StatusCode;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue, X_CONTENT_TYPE_OPTIONS};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use seamline_query::Failure;
use tokio::net::TcpListener;

pub(crate) use self::address::address;
use self::guard::Guard;
pub(crate) use self::guard::TOKEN_VARIABLE;

pub(crate) type Request = hyper::Request<Incoming>;
pub(crate) type Response = hyper::Response<BoxBody<Bytes, Infallible>>;

/// Lets connections end, where the process has run out of them.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(50);

/// Serves until the process is ended. `ready` gets the address, with the port that was chosen for port 0.
pub(crate) fn serve<F: Future<Output = Response> + Send + 'static>(
    address: SocketAddr,
    ready: impl FnOnce(SocketAddr),
    handler: impl Fn(Request) -> F + Clone + Send + Sync + 'static,
) -> Result<Infallible, Failure> {
    let guard = Guard::for_address(address)?;
    let failed = |error| Failure::new(format!("cannot listen on {address}: {error}. Choose another port."));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    runtime.block_on(async {
        let listener = TcpListener::bind(address).await.map_err(failed)?;
        ready(listener.local_addr().map_err(failed)?);
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                continue;
            };
            // Only the speed of replies rests on it.
            let _ = stream.set_nodelay(true);
            let (guard, handler) = (guard.clone(), handler.clone());
            let service = service_fn(move |request: Request| {
                let answer = guard.refusal(request.headers()).map_or_else(|| Ok(handler(request)), Err);
                async {
                    Ok::<_, Infallible>(match answer {
                        Ok(answer) => answer.await,
                        Err(refusal) => refusal,
                    })
                }
            });
            tokio::spawn(
                http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service),
            );
        }
    })
}

pub(crate) fn respond(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = hyper::Response::new(Full::new(body.into()).boxed());
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

pub(crate) fn refuse(status: StatusCode, reason: &str) -> Response {
    respond(status, "text/plain; charset=utf-8", format!("{reason}\n"))
}
