//! The classes that the container puts in the field on which a call is made.

use seamline_model::{EdgeAttrs, EdgeKind, Node, NodeId, SymbolKind};
use seamline_store::{Direction, Stored};

use super::{Dispatcher, written};
use crate::beans;
use crate::failure::Result;
use crate::graph::{enclosing, is_type, members, simple_name};
use crate::hierarchy::Nodes;
use crate::hop::Hop;
use crate::lookup::Target;

impl Dispatcher<'_> {
    /// The classes of the beans that the receiver can be. Empty where it is not injected, or they are not all known.
    pub(super) fn beans(&mut self, caller: &Target, hop: &Hop, ty: Option<&Stored<Node>>) -> Result<Nodes> {
        let Some(field) = written(hop).and_then(|it| it.field.as_ref()) else { return Ok(Nodes::default()) };
        for holder in caller.receiver.clone().into_iter().chain(enclosing(&caller.node).filter(|it| is_type(it))) {
            let key = (holder.id, field.clone());
            if let Some(known) = self.injected.get(&key) {
                return Ok(known.clone());
            }
            let lineage = self.hierarchy.lineage(&holder)?;
            let is_field = |it: &Stored<Node>| it.symbol().is_some_and(|it| it.kind == SymbolKind::Field);
            let fields: Vec<_> = lineage.iter().flat_map(members).filter(is_field).collect();
            if fields.iter().any(|it| simple_name(it) == field) {
                let classes = self.supplied(&lineage, &fields, field, ty)?;
                return Ok(self.injected.entry(key).or_insert(classes).clone());
            }
        }
        Ok(Nodes::default())
    }

    fn supplied(
        &mut self,
        lineage: &[Stored<Node>],
        fields: &[Stored<Node>],
        field: &str,
        ty: Option<&Stored<Node>>,
    ) -> Result<Nodes> {
        for holder in lineage {
            let (mut named, mut typed) = (Vec::new(), Vec::new());
            for edge in self.graph.edges(holder.id, Direction::Out, &[EdgeKind::Injects])? {
                let EdgeAttrs::Injection(point) = &edge.attrs else { continue };
                let is_other_field = fields.iter().any(|it| simple_name(it) == point.field_or_param);
                if point.demand.factory.is_some() || point.demand.is_collection {
                    continue;
                }
                if point.field_or_param == field {
                    named.push(edge);
                } else if !is_other_field && ty.is_some_and(|ty| ty.id == edge.to) {
                    // A parameter need not have the name of the field that it fills.
                    typed.push(edge);
                }
            }
            let points = if named.is_empty() { typed } else { named };
            let mut classes = Vec::new();
            for point in &points {
                for bean in beans::supplied(self.graph, point)? {
                    let made = if is_type(&bean) { vec![bean] } else { self.made_by(&bean, point.to)? };
                    if made.is_empty() {
                        return Ok(Nodes::default());
                    }
                    classes.extend(made);
                }
            }
            if !points.is_empty() {
                return Ok(classes.into());
            }
        }
        Ok(Nodes::default())
    }

    /// The classes of the wanted type that a bean method constructs.
    fn made_by(&mut self, factory: &Stored<Node>, wanted: NodeId) -> Result<Vec<Stored<Node>>> {
        let mut classes: Vec<_> = members(factory).collect();
        for edge in self.graph.edges(factory.id, Direction::Out, &[EdgeKind::Constructs])? {
            classes.extend(self.graph.node(edge.to)?.filter(|it| it.file().is_some()));
        }
        let mut fitting = Vec::new();
        for class in classes {
            if self.hierarchy.is_subtype(&class, wanted)? {
                fitting.push(class);
            }
        }
        Ok(fitting)
    }
}
