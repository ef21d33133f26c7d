//! Takes a fact from a client or a producer to the handlers that it reaches.

use seamline_model::NodeId;
use seamline_model::summary::ExprId;

use crate::calls::parameter;
use crate::catalog::{self, Carrier};
use crate::code::{Operand, Sending};
use crate::project::{Route, Sender};
use crate::search::{Entry, Fact, Search, Waiter};
use crate::taint::{Danger, Part, Taint};
use crate::trail::Step;

impl Search<'_> {
    /// The fact's value is an argument of a declared client's method.
    pub(crate) fn request(&mut self, fact: &Fact, id: ExprId, operand: Operand, method: NodeId, sender: &Sender) {
        let (Operand::Arg(arg), Some(call)) = (operand, fact.code.call(id)) else { return };
        let Some(code) = self.code_or_gap(method) else { return };
        let declared = code.facts(method).and_then(|facts| catalog::declared_carrier(facts, parameter(call, arg)));
        self.send(fact, &Sending { sender: sender.clone(), call: id, last: id }, &declared.unwrap_or(Carrier::Body));
    }

    pub(crate) fn send(&mut self, fact: &Fact, sending: &Sending, carrier: &Carrier) {
        let Sending { sender, call, last } = sending;
        let Some(line) = fact.code.call(*call).map(|call| call.line) else { return };
        if sender.is_open {
            let target = if sender.is_http { "URL" } else { "topic" };
            self.gap(&fact.code, *call, format!("tainted data is sent to a {target} that is not fully known"));
        }
        let (carrier, taint) = match fact.taint.head() {
            Some(Part::Headers) => (&Carrier::Header, fact.taint.inner()),
            Some(Part::Result) => (carrier, fact.taint.inner()),
            _ => (carrier, fact.taint.clone()),
        };
        let taint = taint.unescaped(Danger::Url);
        for route in &sender.routes {
            let told = self.told(fact, *call, line, format!("sent to {}", route.name));
            if let Some(member) = fact.code.owner(*call).filter(|_| self.project.is_sink(route.handler)) {
                self.reach(&told, (member, sender.byte), route.handler);
            }
            let Some(code) = self.code_or_gap(route.handler) else { continue };
            for input in self.inputs(&code, route) {
                let Some(taint) = received(route, carrier, &input.carrier, &taint) else { continue };
                let step = Step::new(route.handler, None, format!("parameter {}", input.name));
                let at = Fact { trail: self.trails.then(told.trail, step), ..told.on(*last, taint) };
                let entry = Entry::Method { method: route.handler, heir: None, input: Some(input.expr) };
                if sender.is_http {
                    self.enter(Waiter { at, is_remote: true }, &code, entry);
                } else {
                    self.start(at.context, at.trail, &code, entry, &at.taint);
                }
            }
        }
    }
}

/// The taint of a handler's parameter, for data that was sent in one place.
fn received(route: &Route, sent: &Carrier, read: &Carrier, taint: &Taint) -> Option<Taint> {
    let fits = match (sent, read) {
        (Carrier::Segment(from_end), _) => {
            let segment = route.name.trim_end_matches('/').rsplit('/').nth(*from_end)?;
            let name = segment.split_once('{')?.1.trim_start_matches('*').split([':', '}']).next()?;
            return received(route, &Carrier::Path(name.into()), read, taint);
        }
        (Carrier::Path(name) | Carrier::Query(name), Carrier::Form) => return taint.under(Part::Field(name.clone())),
        (Carrier::Form | Carrier::Url, Carrier::Query(name) | Carrier::Path(name)) => return taint.field(name),
        (Carrier::Path(_) | Carrier::Query(_) | Carrier::Url | Carrier::Form, Carrier::Url | Carrier::Form) => true,
        (_, Carrier::Whole) => return Some(if *sent == Carrier::Body { taint.clone() } else { taint.flat() }),
        _ => sent == read,
    };
    fits.then(|| taint.clone())
}
