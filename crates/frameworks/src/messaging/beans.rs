//! Finds a service's beans by their names, as expressions and function definitions refer to them.

use seamline_model::facts::TypeFacts;
use seamline_model::{EdgeKind, Extent, NodeId, Symbol};

use super::reader::{Place, Reader};

const BEAN: &str = "org.springframework.context.annotation.Bean";

const STEREOTYPES: &[&str] = &[
    "org.springframework.boot.autoconfigure.SpringBootApplication",
    "org.springframework.context.annotation.Configuration",
    "org.springframework.stereotype.Component",
    "org.springframework.stereotype.Service",
];

pub(super) enum Bean {
    /// A `@Bean` method, with the class that it returns if that is the project's.
    Method(NodeId, Option<NodeId>),
    Class(NodeId),
}

impl Reader<'_> {
    /// Those of these symbols that are in this file's service, or that this file can see.
    pub(super) fn within_reach(&self, ids: Vec<NodeId>) -> Vec<(NodeId, Symbol)> {
        let program = self.context.program;
        let is_near = |id: &NodeId| {
            program.service(*id).as_deref() == self.context.service
                || self.file.types.first().is_some_and(|ty| program.sees(ty.id, *id))
        };
        ids.into_iter().filter(is_near).filter_map(|id| Some((id, program.symbol(id)?.symbol()?.clone()))).collect()
    }

    pub(super) fn bean_methods(&self) -> Vec<(NodeId, Symbol)> {
        self.annotated_with(BEAN)
    }

    pub(super) fn annotated_with(&self, annotation: &str) -> Vec<(NodeId, Symbol)> {
        self.within_reach(self.context.program.targets(NodeId::library(annotation), EdgeKind::Annotates))
    }

    /// Absent also where several have the name.
    pub(super) fn bean_named(&self, name: &str, user: NodeId) -> Option<Bean> {
        let components = STEREOTYPES.iter().flat_map(|stereotype| self.annotated_with(stereotype));
        let is_named =
            |symbol: &Symbol| symbol.bean.as_ref().is_some_and(|bean| bean.names.iter().any(|it| it == name));
        let named = self.bean_methods().into_iter().chain(components).filter(|(_, symbol)| is_named(symbol));
        let mut ids: Vec<_> = named.map(|(id, _)| id).collect();
        ids.sort_unstable();
        ids.dedup();
        let [id] = crate::beans::of_nearest_setup(self.context.program, user, ids)[..] else { return None };
        if self.context.program.symbol(id)?.symbol()?.kind.is_type() {
            return Some(Bean::Class(id));
        }
        let file = self.context.program.summary(id)?;
        let method = file.types.iter().flat_map(|ty| &ty.methods).find(|method| method.id == id)?;
        Some(Bean::Method(id, method.returns.as_ref().filter(|ty| ty.in_project).and_then(|ty| ty.id)))
    }

    /// Of the method with which a class implements a framework's interface; failing that, of the class.
    pub(super) fn place_of<'n>(&self, ty: &TypeFacts, method: &'n str) -> Place<'n> {
        let (member, extent) = self.member_of(ty.id, &[method]).unwrap_or((ty.id, ty.extent));
        let extent = if self.file.body(member).is_some() { extent } else { ty.extent };
        Place { member, name: method, extent, strategy: "interface" }
    }

    /// The member with a body, and with one of these names, that a class declares or inherits.
    pub(super) fn member_of(&self, class: NodeId, names: &[&str]) -> Option<(NodeId, Extent)> {
        let program = self.context.program;
        let file = program.summary(class)?;
        let ancestors = file.types.iter().filter(|ty| ty.id == class).flat_map(|ty| &ty.ancestors);
        let inherited = ancestors.filter(|parent| parent.ty.in_project).filter_map(|parent| parent.ty.id);
        std::iter::once(class).chain(inherited).find_map(|owner| {
            let file = program.summary(owner)?;
            let members: Vec<_> = file.bodies.iter().filter_map(|body| program.symbol(body.member)).collect();
            names.iter().find_map(|name| {
                let fits = |symbol: &Symbol| symbol.parent == Some(owner) && symbol.name == name;
                members.iter().find(|node| node.symbol().is_some_and(fits)).map(|node| (node.id, node.extent))
            })
        })
    }
}
