//! What one call runs, and what the caller of the tool said of it.

use seamline_model::summary::Call;
use seamline_model::{EdgeAttrs, EdgeKind, Modifiers, Node, Reach, Role};
use seamline_store::{Direction, Stored};
use seamline_taint::{Callee, Mark, Runs};

use super::project::sender_of;
use super::selection::Selection;
use crate::dispatch::Dispatcher;
use crate::failure::Result;
use crate::gaps::own_sites;
use crate::graph::{Graph, has_modifier, is_instance_method, members};
use crate::hop::{Hop, Via};
use crate::lookup::Target;

const MYBATIS: &str = "org.apache.ibatis.annotations.";
const MAPSTRUCT: &str = "org.mapstruct.Mapper";

pub(super) struct Callees<'a, 'g> {
    pub(super) graph: &'g Graph<'g>,
    pub(super) dispatcher: &'a mut Dispatcher<'g>,
    pub(super) sinks: &'a Selection,
    pub(super) sanitizers: &'a Selection,
}

impl Callees<'_, '_> {
    /// `classes` are those of the receiver, where the caller made it.
    pub(super) fn of(&mut self, from: &Target, call: &Call, classes: &[Stored<Node>]) -> Result<Callee> {
        let file = from.node.holder();
        let mut edges = file.edges_of(from.node.id, Direction::Out);
        let edge = edges.find(|edge| matches!(&edge.attrs, EdgeAttrs::Call(it) if it.byte == call.byte));
        let other = edge.as_ref().map(|edge| self.graph.node_from(file, edge.to)).transpose()?.flatten();
        let Some((edge, other)) = edge.zip(other) else { return Ok(unbound(&from.node, call)) };
        let hop = Hop { edge, other, via: Via::Direct };
        let dispatched = self.dispatcher.targets(from, &hop, file.entry())?;
        let made = self.run_on(&from.node, &hop, classes)?;
        let is_too_wide = dispatched.is_too_wide && made.is_none();
        let targets = made.unwrap_or(dispatched.targets);
        let mut runs: Vec<_> = targets.iter().map(|target| self.runs(target)).collect::<Result<_>>()?;
        runs.extend(is_too_wide.then_some(Runs::Unknown("which has too many implementations to follow")));
        let is_abstract = hop.other.file().is_some()
            && has_modifier(&hop.other, Modifiers::ABSTRACT)
            && runs.iter().all(|runs| matches!(runs, Runs::Code { .. } | Runs::Unknown(_)));
        Ok(Callee { runs, mark: self.mark(&from.node, &hop, call, &targets), is_abstract })
    }

    /// What runs on objects of these very classes. An anonymous class is made by its superclass's constructor.
    fn run_on(&mut self, caller: &Stored<Node>, hop: &Hop, classes: &[Stored<Node>]) -> Result<Option<Vec<Target>>> {
        if classes.is_empty() || !is_instance_method(&hop.other) || members(caller).next().is_some() {
            return Ok(None);
        }
        let mut targets = Vec::new();
        for class in classes {
            let Some(node) = self.dispatcher.hierarchy.implementation(class, &hop.other)? else { return Ok(None) };
            let is_inherited = node.symbol().and_then(|it| it.parent) != Some(class.id);
            targets.push(Target { node, receiver: is_inherited.then(|| class.clone()) });
        }
        Ok(Some(targets))
    }

    fn runs(&self, Target { node, receiver }: &Target) -> Result<Runs> {
        if node.file().is_none() {
            return Ok(Runs::Library);
        }
        if !has_modifier(node, Modifiers::ABSTRACT | Modifiers::NATIVE) {
            return Ok(Runs::Code { method: node.id, heir: receiver.as_ref().map(|ty| ty.id) });
        }
        for edge in self.graph.edges(node.id, Direction::Out, &[EdgeKind::DeclaresClient])? {
            if let Some(client) = self.graph.node_from(edge.holder(), edge.to)? {
                return Ok(Runs::Request { method: node.id, sender: sender_of(self.graph, &client)? });
            }
        }
        Ok(match receiver.as_ref().unwrap_or(node).symbol().map(|symbol| symbol.role) {
            Some(Role::Mapper) if node.holder().library_nodes().any(|it| it.fqn == MAPSTRUCT) => Runs::Mapping,
            _ if node.holder().library_nodes().any(|it| it.fqn.starts_with(MYBATIS)) => Runs::Statement(node.id),
            Some(Role::Mapper) => Runs::Statement(node.id),
            Some(Role::Repository) => Runs::Query,
            _ => Runs::Unknown("which has no code in the tree"),
        })
    }

    fn mark(&self, member: &Node, hop: &Hop, call: &Call, targets: &[Target]) -> Option<Mark> {
        let (callee, receiver) = (&hop.other, hop.call().and_then(|call| call.receiver_type));
        let mut nodes = targets.iter().map(|target| &target.node);
        if self.sanitizers.has_callee(callee, receiver)
            || nodes.clone().all(|it| self.sanitizers.has_callee(it, receiver))
        {
            let is_void = callee.symbol().is_some_and(|it| it.signature.split_whitespace().any(|word| word == "void"));
            return Some(if is_void { Mark::Validator } else { Mark::Sanitizer });
        }
        let sink = nodes.find(|it| self.sinks.has_callee(it, receiver));
        let sink = sink.or_else(|| self.sinks.has_callee(callee, receiver).then_some(callee));
        let at_site = self.sinks.has_site(member.id, call.byte).then_some(Mark::Sink(None));
        sink.map(|sink| Mark::Sink(sink.file().map(|_| sink.id))).or(at_site)
    }
}

/// Of a call that has no edge: one in generated code, or an unresolved one.
fn unbound(caller: &Stored<Node>, call: &Call) -> Callee {
    let code = |method| Runs::Code { method, heir: None };
    let site = own_sites(caller).find(|site| site.byte == call.byte);
    let runs = match (call.callee.id, site.as_ref().map(|site| &site.reach)) {
        (Some(method), _) => vec![code(method)],
        (None, Some(Reach::Candidates(methods))) if call.callee.owner.is_empty() && !methods.is_empty() => {
            vec![Runs::Unknown("whose overload is not known")]
        }
        (None, _) => vec![Runs::Library],
    };
    Callee { runs, ..Callee::default() }
}
