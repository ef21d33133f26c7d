//! The methods and constructors that a framework calls.

use seamline_model::facts::{MethodFacts, TypeFacts};
use seamline_model::{EntryPoint, Modifiers, NodeId, Role};

use crate::tables::Meaning;
use crate::{annotations, brownfield, injection};

pub(crate) fn of(ty: &TypeFacts, role: Role) -> impl Iterator<Item = (NodeId, EntryPoint)> {
    let with_bodies = ty.methods.iter().filter(|method| !method.modifiers.contains(Modifiers::ABSTRACT));
    let methods = with_bodies.filter_map(move |method| Some((method.id, entry_point(method, role)?)));
    let constructors = injection::called_constructors(ty).into_iter();
    methods.chain(constructors.map(|constructor| (constructor.id, EntryPoint::Injection)))
}

fn entry_point(method: &MethodFacts, role: Role) -> Option<EntryPoint> {
    let on_params = method.params.iter().flat_map(|param| annotations::meanings(&param.annotations));
    let written = annotations::meanings(&method.annotations).find_map(Meaning::entry_point);
    // A client's fallback overrides mapped methods too, and serves nothing.
    let is_inherited = |entry: &EntryPoint| *entry != EntryPoint::Handler || role == Role::Controller;
    let inherited = || method_meanings(method).filter_map(Meaning::entry_point).find(is_inherited);
    let observes = || on_params.filter_map(Meaning::entry_point).find(|entry| *entry == EntryPoint::Listener);
    written.or_else(inherited).or_else(observes).or_else(|| brownfield::entry_point(method))
}

/// What the annotations of a method, and of the methods that it overrides, mean.
pub(crate) fn method_meanings(method: &MethodFacts) -> impl Iterator<Item = Meaning> {
    std::iter::once(method).chain(&method.overrides).flat_map(|method| annotations::meanings(&method.annotations))
}
