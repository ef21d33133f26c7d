//! Which value of a sending call goes where in its request or message.

use std::rc::Rc;

use seamline_model::summary::{Call, Expr, ExprId};

use crate::catalog::{self, Carrier, Layout};
use crate::code::{Code, Operand, Sending, Use};
use crate::project::Sender;

/// These stand in a URL's text for an expression, and for a variable of a template.
const HOLE: char = '\u{1}';
const VARIABLE: char = '\u{2}';
/// A URL with more pieces is taken as one.
const MAX_PIECES: usize = 64;

pub(crate) fn sent_values(code: &Code, sender: Sender) -> Vec<(ExprId, Use)> {
    let is_site = |id: &ExprId| code.call(*id).is_some_and(|call| call.byte == sender.byte);
    let Some(site) = code.ids().find(is_site) else { return Vec::new() };
    let chain = chain(code, site);
    let calls = chain.iter().filter_map(|id| code.call(*id));
    let values: Vec<_> = if sender.is_http {
        calls.flat_map(|call| request_parts(code, call)).collect()
    } else {
        code.call(site).and_then(|call| payload(code, call)).map(|value| (value, Carrier::Body)).into_iter().collect()
    };
    let sending = Rc::new(Sending { sender, call: site, last: chain.last().copied().unwrap_or(site) });
    values.into_iter().map(|(value, carrier)| (value, Use::Sent(sending.clone(), carrier))).collect()
}

/// The calls of the same library before and after one, in order.
fn chain(code: &Code, site: ExprId) -> Vec<ExprId> {
    let package = |id: ExprId| code.call(id).and_then(|call| call.callee.owner.split(char::is_uppercase).next());
    let is_same = |id: &ExprId| package(*id) == package(site);
    let earlier = |id: &ExprId| Some(code.original(code.call(*id)?.receiver?)).filter(is_same);
    let later = |id: &ExprId| {
        let user = |how: &Use| if let Use::Operand(call, Operand::Receiver) = how { Some(*call) } else { None };
        code.uses(*id).iter().filter_map(user).find(is_same)
    };
    let mut chain: Vec<_> = std::iter::successors(Some(site), earlier).collect();
    chain.reverse();
    chain.extend(std::iter::successors(later(&site), later));
    chain
}

/// The last argument that is data, or else a lambda that makes the message.
fn payload(code: &Code, call: &Call) -> Option<ExprId> {
    let is_data = |at: &usize| {
        let arg = &call.args[*at];
        !matches!(code[arg.value], Expr::Lambda { .. }) && !arg.ty.as_ref().is_some_and(catalog::is_send_option)
    };
    let data = (0..call.args.len()).rfind(is_data).filter(|at| *at > 0 || call.callee.name != "send");
    data.map_or(call.args.last(), |at| call.args.get(at)).map(|arg| arg.value)
}

fn request_parts(code: &Code, call: &Call) -> Vec<(ExprId, Carrier)> {
    let args = |from: usize| call.args.iter().skip(from).map(|arg| arg.value);
    let all = |from: usize, carrier: Carrier| args(from).map(|value| (value, carrier.clone())).collect();
    match catalog::layout(&call.callee.owner, &call.callee.name) {
        Some(Layout::Url { body, variables }) => {
            let Some(url) = call.args.first() else { return Vec::new() };
            let (mut parts, slots) = url_parts(code, url.value);
            let slot = |at: usize| slots.get(at).filter(|_| call.is_spread).cloned().unwrap_or(Carrier::Url);
            parts.extend(args(variables).enumerate().map(|(at, value)| (value, slot(at))));
            // `exchange(request, type)` has all in its first argument.
            parts.extend(body.and_then(|at| call.args.get(at).or(Some(url))).map(|arg| (arg.value, Carrier::Body)));
            parts
        }
        Some(Layout::Body) => args(0).take(1).map(|value| (value, Carrier::Body)).collect(),
        Some(Layout::Header) => all(0, Carrier::Header),
        Some(Layout::Query) => all(1, code.key(call).map_or(Carrier::Url, |name| Carrier::Query(name.into()))),
        Some(Layout::Variable) => all(1, code.key(call).map_or(Carrier::Url, |name| Carrier::Path(name.into()))),
        None => Vec::new(),
    }
}

/// The places of the values that a URL is joined from, and of its template's variables.
fn url_parts(code: &Code, url: ExprId) -> (Vec<(ExprId, Carrier)>, Vec<Carrier>) {
    let (mut pending, mut text, mut holes) = (vec![url], String::new(), Vec::new());
    for _ in 0..MAX_PIECES {
        let Some(piece) = pending.pop() else { break };
        match &code[code.original(piece)] {
            Expr::Concat(parts) => pending.extend(parts.iter().rev()),
            Expr::Text(literal) => text.extend(literal.chars().filter(|c| ![HOLE, VARIABLE].contains(c))),
            _ => {
                text.push(HOLE);
                holes.push(piece);
            }
        }
    }
    if !pending.is_empty() {
        return (vec![(url, Carrier::Url)], Vec::new());
    }
    let text = text.replace('{', &VARIABLE.to_string());
    let place = |(at, _): (usize, &str)| {
        let (before, after) = text.split_at(at);
        let path_after = after.split('?').next().unwrap_or_default().trim_end_matches('/');
        match before.rsplit_once(['?', '&']).map(|(_, pair)| pair.split_once('=')) {
            Some(Some((name, _))) if !name.contains(HOLE) => Carrier::Query(name.into()),
            None if before.contains('/') || path_after.contains('/') => {
                Carrier::Segment(path_after.matches('/').count())
            }
            _ => Carrier::Url,
        }
    };
    (
        holes.into_iter().zip(text.match_indices(HOLE).map(place)).collect(),
        text.match_indices(VARIABLE).map(place).collect(),
    )
}
