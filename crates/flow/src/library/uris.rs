//! Operations on URIs and their builders.

use seamline_model::{Part, Template};

use super::Operands;
use crate::text::joined;
use crate::value::{each, unknown};
use crate::{Flow, Outcome, Shape, Uri, Value};

#[derive(Clone, Copy)]
pub(super) enum UriOp {
    /// The constructors of `URI` and `URL`.
    New,
    Resolve,
    GetHost,
    /// Makes a builder.
    Start,
    Overlay,
    Scheme,
    Host,
    Port,
    Path,
    Segments,
    ReplacePath,
    QueryParam,
    Query,
    /// Fills the variables of the template.
    Build,
}

type Change = fn(&mut Uri, Template);

const SCHEME: Change = |uri, scheme| uri.scheme = scheme;
const HOST: Change = |uri, host| uri.host = host;
const PORT: Change = |uri, port| uri.port = if port.known() == Some("-1") { Template::default() } else { port };
const PATH: Change = |uri, path| uri.add_path(&path);
const RESOLVE: Change = |uri, reference| *uri = std::mem::take(uri).resolve(Uri::parse(reference));

impl Flow<'_> {
    pub(super) fn uri_op(&self, op: UriOp, operands: &Operands<'_>) -> Option<Vec<Outcome>> {
        let empty = Value::literal("");
        Some(match (op, &operands.values[..]) {
            (UriOp::New, [text]) => self.present(text),
            (UriOp::New | UriOp::Resolve, [base, reference]) => self.change(base, &[(RESOLVE, reference)]),
            (UriOp::New, [scheme, host, port, path]) if operands.takes(2, &["int"]) => {
                self.change(&empty, &[(SCHEME, scheme), (HOST, host), (PORT, port), (PATH, path)])
            }
            (UriOp::New, [scheme, _, host, port, path, _, _]) => {
                self.change(&empty, &[(SCHEME, scheme), (HOST, host), (PORT, port), (PATH, path)])
            }
            (UriOp::New, [scheme, host, path, rest @ ..])
                if !rest.is_empty() || operands.call?.callee.owner == "java.net.URL" =>
            {
                self.change(&empty, &[(SCHEME, scheme), (HOST, host), (PATH, path)])
            }
            (UriOp::GetHost, [uri]) => self.each_text(uri, |uri| match Uri::parse(uri).host {
                host if host.parts().is_empty() => unknown("host"),
                host => Shape::Text(host).only(),
            }),
            (UriOp::Start, []) => self.change(&empty, &[]),
            (UriOp::Start, [text]) => self.change(text, &[]),
            (UriOp::Overlay, [uri, other]) => self.change(uri, &[(|uri, other| uri.overlay(Uri::parse(other)), other)]),
            (UriOp::Scheme, [uri, scheme]) => self.change(uri, &[(SCHEME, scheme)]),
            (UriOp::Host, [uri, host]) => self.change(uri, &[(HOST, host)]),
            (UriOp::Port, [uri, port]) => self.change(uri, &[(PORT, port)]),
            (UriOp::Path, [uri, path]) => self.change(uri, &[(PATH, path)]),
            (UriOp::ReplacePath, [uri, path]) => self.change(uri, &[(replace_path, path)]),
            (UriOp::Segments, [uri, segments @ ..]) => {
                let add: Change = |uri, segment| uri.add_segment(&segment);
                self.change(uri, &self.gathered(segments).iter().map(|segment| (add, segment)).collect::<Vec<_>>())
            }
            // A query does not choose the route, so its values are not worth following.
            (UriOp::QueryParam, [uri, name, ..]) => {
                let name = self.known(name).unwrap_or_else(|| "query".into());
                let pair = Value::text(joined(&format!("{name}=").as_str().into(), &Template::hole(name)));
                self.change(uri, &[(|uri, pair| uri.add_query(&pair), &pair)])
            }
            (UriOp::Query, [uri, _]) => {
                self.change(uri, &[(|uri, query| uri.add_query(&query), &Value::unknown("query"))])
            }
            (UriOp::Build, [uri, variables @ ..]) if variables.is_empty() || operands.takes(0, &["boolean"]) => {
                self.present(uri)
            }
            (UriOp::Build, [uri, variables @ ..]) => self.change(&self.expanded(uri, variables).into(), &[]),
            _ => return None,
        })
    }

    /// Makes each change in turn, with each string that its value may be. A null changes nothing.
    fn change(&self, uri: &Value, changes: &[(Change, &Value)]) -> Vec<Outcome> {
        let built = |uri| Shape::Uri(Box::new(uri)).only();
        let start = each(self.present(uri), |shape| match shape {
            Shape::Uri(uri) => built(*uri),
            other => self.each_text(&other.into(), |text| built(Uri::parse(text))),
        });
        changes.iter().fold(start, |uris, (change, value)| {
            each(uris, |shape| match shape {
                Shape::Uri(uri) if !matches!(self.present(value)[..], [Outcome { shape: Shape::Null, .. }]) => self
                    .each_text(value, |text| {
                        let mut uri = (*uri).clone();
                        change(&mut uri, text);
                        built(uri)
                    }),
                other => other.only(),
            })
        })
    }
}

/// An unknown start stays, since it holds the host.
fn replace_path(uri: &mut Uri, path: Template) {
    let start = uri.path.parts().first().filter(|part| uri.host.parts().is_empty() && matches!(part, Part::Hole(_)));
    uri.path = match start {
        Some(start) => joined(&Template::from_iter([start.clone()]), &path),
        None => path,
    };
}
