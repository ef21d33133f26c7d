//! Which declarations are beans, and which of them the container supplies to an injection point.

use seamline_model::facts::{Annotation, MethodFacts, TypeFacts, TypeUse, Value, Variable};
use seamline_model::{
    Bean, CodeGraph, Demand, EdgeKind, EntryPoint, Injection, Modifiers, NodeId, Precedence, Role, Str, SymbolKind,
};

use crate::injection::{self, qualifiers, type_args};
use crate::tables::Meaning;
use crate::{annotations, roles};

/// The type, if it is a bean, and its bean methods.
pub(crate) fn declared(ty: &TypeFacts, role: Role) -> impl Iterator<Item = (NodeId, Bean)> {
    let is_conditional = has(&ty.annotations, Meaning::Conditional);
    let methods = ty.methods.iter().filter(|method| is_factory(method));
    let methods = methods.filter_map(move |method| Some((method.id, of_method(method, is_conditional)?)));
    of_type(ty, role).map(|bean| (ty.id, bean)).into_iter().chain(methods)
}

pub(crate) fn is_factory(method: &MethodFacts) -> bool {
    has(&method.annotations, Meaning::Entry(EntryPoint::Bean))
}

fn has(annotations: &[Annotation], wanted: Meaning) -> bool {
    annotations::meanings(annotations).any(|meaning| meaning == wanted)
}

fn of_type(ty: &TypeFacts, role: Role) -> Option<Bean> {
    let is_abstract = ty.kind == SymbolKind::Interface || ty.modifiers.contains(Modifiers::ABSTRACT);
    let is_interface = ty.kind == SymbolKind::Interface;
    let is_component = has(&ty.annotations, Meaning::Bean);
    let precedence = match role {
        _ if ty.kind == SymbolKind::Annotation || has(&ty.annotations, Meaning::NoBean) => return None,
        _ if is_component && !is_abstract => Precedence::Normal,
        Role::Mapper if is_abstract => Precedence::Normal,
        Role::Repository if is_interface && roles::inherits(ty, Role::Repository) => Precedence::Normal,
        // A scanner or a bean method registers these, unless a class or that method stands in for them.
        Role::Repository | Role::Client if is_interface => Precedence::Fallback,
        Role::Config if !is_abstract => Precedence::Fallback,
        _ => return None,
    };
    let stereotype = annotations::find(&ty.annotations, |meaning| (meaning == Meaning::Bean).then_some(()));
    // On a JAX-RS resource, the value is a path.
    let given = stereotype.map(|((), stereotype)| texts(stereotype.items(&["value"]))).unwrap_or_default();
    let mut names: Vec<Str> = given.into_iter().filter(|name| !name.contains('/')).collect();
    if names.is_empty() {
        names.push(default_name(roles::simple_name(ty)));
    }
    Some(bean(names, precedence, &ty.annotations, ty.ancestors.iter().map(|ancestor| &ancestor.ty)))
}

fn of_method(method: &MethodFacts, is_in_conditional: bool) -> Option<Bean> {
    let returns = method.returns.as_ref()?;
    let is_bean = |meaning| (meaning == Meaning::Entry(EntryPoint::Bean)).then_some(());
    let mut names = texts(annotations::find(&method.annotations, is_bean)?.1.items(&["name", "value"]));
    if names.is_empty() {
        names.push(method.name.clone());
    }
    let bean = bean(names, Precedence::Normal, &method.annotations, [returns]);
    Some(Bean { is_conditional: bean.is_conditional || is_in_conditional, ..bean })
}

fn bean<'a>(
    names: Vec<Str>,
    usual: Precedence,
    annotations: &[Annotation],
    types: impl IntoIterator<Item = &'a TypeUse>,
) -> Bean {
    let stated = annotations::find(annotations, |meaning| match meaning {
        Meaning::Precedence(precedence) => Some(precedence),
        _ => None,
    });
    let declines = |flag: &[Value]| matches!(flag, [Value::Text(text)] if text == "false");
    let stated = stated.filter(|(_, annotation)| !declines(annotation.items(&["primary"])));
    let generic = types.into_iter().filter(|ty| !ty.args.is_empty());
    Bean {
        names,
        qualifiers: qualifiers(annotations),
        precedence: stated.map_or(usual, |(precedence, _)| precedence),
        is_conditional: has(annotations, Meaning::Conditional),
        type_args: generic.filter_map(|ty| Some((ty.id?, type_args(ty)))).collect(),
    }
}

pub(crate) fn texts(values: &[Value]) -> Vec<Str> {
    let texts = values.iter().filter_map(|value| if let Value::Text(text) = value { Some(text) } else { None });
    texts.filter(|text| !text.is_empty()).map(Str::from).collect()
}

/// As `java.beans.Introspector#decapitalize`, which leaves `URLReader` alone.
fn default_name(name: &str) -> Str {
    let mut chars = name.chars();
    match (chars.next(), chars.clone().next()) {
        (Some(first), second) if !second.is_some_and(char::is_uppercase) => first.to_lowercase().chain(chars).collect(),
        _ => name.into(),
    }
}

/// The beans that the container supplies to an injection point of the type `holder`, whose edge ends at `ty`.
///
/// Each is a class, an interface that a framework implements, or a bean method. There are several for a collection,
/// and where profiles, conditions or the service that runs the holder decide. There is none where a library's bean
/// is supplied.
pub fn beans(graph: &dyn CodeGraph, holder: NodeId, ty: NodeId, injection: &Injection) -> Vec<NodeId> {
    supply(graph, holder, ty, &injection.demand)
}

/// The same for a field or parameter of `holder`, whatever its type.
pub fn supplied_to(graph: &dyn CodeGraph, holder: NodeId, variable: &Variable) -> Vec<NodeId> {
    let (ty, demand) = injection::demand(variable, &[]);
    ty.id.map(|ty| supply(graph, holder, ty, &demand)).unwrap_or_default()
}

struct Candidate {
    id: NodeId,
    bean: Bean,
    /// The service that depends on the holder's module and brings this bean. Absent for the holder's own beans.
    dependent: Option<Str>,
}

fn supply(graph: &dyn CodeGraph, holder: NodeId, ty: NodeId, demand: &Demand) -> Vec<NodeId> {
    let is_qualified = |bean: &Bean| {
        demand.qualifiers.iter().all(|wanted| bean.names.contains(wanted) || bean.qualifiers.contains(wanted))
    };
    let home = graph.service(holder);
    let mut candidates = Vec::new();
    for (id, bean) in of_subtypes(graph, ty).filter(|(_, bean)| is_qualified(bean)) {
        let service = graph.service(id);
        let is_own = graph.sees(holder, id) || (home.is_some() && service == home);
        if (is_own || graph.sees(id, holder)) && fits_type_args(graph, &bean, ty, demand) {
            candidates.push(Candidate { id, bean, dependent: service.filter(|_| !is_own) });
        }
    }
    // A bean is given itself only as a last resort, and a bean method never.
    candidates.retain(|candidate| Some(candidate.id) != demand.factory);
    if demand.factory.is_none() && candidates.iter().any(|candidate| candidate.id != holder) {
        candidates.retain(|candidate| candidate.id != holder);
    }

    // Each service that runs the holder has a container of its own.
    let mut containers: Vec<_> = candidates.iter().map(|candidate| &candidate.dependent).collect();
    containers.sort_unstable();
    containers.dedup();
    let chosen = containers.into_iter().flat_map(|service| {
        let held = candidates.iter().filter(|it| it.dependent.is_none() || it.dependent == *service);
        choose(held.collect(), ty, demand)
    });
    let chosen: Vec<NodeId> = chosen.collect();
    candidates.iter().map(|candidate| candidate.id).filter(|id| chosen.contains(id)).collect()
}

fn of_subtypes(graph: &dyn CodeGraph, ty: NodeId) -> impl Iterator<Item = (NodeId, Bean)> {
    let types = hierarchy(ty, |id, kind| graph.sources(id, kind));
    let methods: Vec<_> = types.iter().flat_map(|&id| graph.sources(id, EdgeKind::ReturnsType)).collect();
    types.into_iter().chain(methods).filter_map(|id| Some((id, *graph.symbol(id)?.symbol_mut()?.bean.take()?)))
}

/// A type, and all that lie above or below it.
fn hierarchy(ty: NodeId, step: impl Fn(NodeId, EdgeKind) -> Vec<NodeId>) -> Vec<NodeId> {
    let mut types = vec![ty];
    let mut next = 0;
    while let Some(&id) = types.get(next) {
        for found in [EdgeKind::Extends, EdgeKind::Implements].into_iter().flat_map(|kind| step(id, kind)) {
            if !types.contains(&found) {
                types.push(found);
            }
        }
        next += 1;
    }
    types
}

fn args_for(bean: &Bean, ty: NodeId) -> &[Option<NodeId>] {
    bean.type_args.iter().find(|(id, _)| *id == ty).map_or(&[], |(_, args)| args)
}

/// A wildcard or a type variable is known only by its bound, so an argument may lie above or below the other.
fn fits_type_args(graph: &dyn CodeGraph, bean: &Bean, ty: NodeId, demand: &Demand) -> bool {
    let is_below = |low, high| hierarchy(low, |id, kind| graph.targets(id, kind)).contains(&high);
    let mut known = args_for(bean, ty).iter().zip(&demand.type_args).filter_map(|(given, wanted)| given.zip(*wanted));
    known.all(|(given, wanted)| given == wanted || is_below(given, wanted) || is_below(wanted, given))
}

/// Applies the container's preferences in turn. A preferred bean that may not exist leaves the others in the running.
fn choose(mut rest: Vec<&Candidate>, ty: NodeId, demand: &Demand) -> Vec<NodeId> {
    let is_exact = |bean: &Bean| !demand.type_args.is_empty() && args_for(bean, ty) == demand.type_args;
    let is_regular = |bean: &Bean| bean.precedence != Precedence::Fallback;
    let is_primary = |bean: &Bean| bean.precedence == Precedence::Primary;
    let is_named = |bean: &Bean| bean.names.contains(&demand.name);
    let preferences: &[&dyn Fn(&Bean) -> bool] = match (demand.is_collection, demand.is_by_name) {
        (true, _) => &[&is_regular],
        (false, true) => &[&is_named, &is_exact, &is_regular, &is_primary],
        (false, false) => &[&is_exact, &is_regular, &is_primary, &is_named],
    };
    let mut chosen = Vec::new();
    for is_preferred in preferences {
        let (preferred, others): (Vec<_>, _) = rest.into_iter().partition(|it| is_preferred(&it.bean));
        if preferred.iter().any(|it| !it.bean.is_conditional) {
            rest = preferred;
        } else {
            chosen.extend(preferred);
            rest = others;
        }
    }
    chosen.iter().chain(&rest).map(|candidate| candidate.id).collect()
}

/// Conditional bean methods in different packages belong to different setups of an application, and a class is of the
/// setup that lies nearest to it. Any other candidates are all kept.
pub(crate) fn of_nearest_setup(graph: &dyn CodeGraph, holder: NodeId, candidates: Vec<NodeId>) -> Vec<NodeId> {
    let Some(holder) = graph.symbol(holder).filter(|_| candidates.len() > 1) else { return candidates };
    let shared_packages = |id: &NodeId| {
        let node = graph.symbol(*id)?;
        node.symbol().filter(|it| it.kind.is_callable())?.bean.as_ref().filter(|bean| bean.is_conditional)?;
        Some(node.fqn.split('.').zip(holder.fqn.split('.')).take_while(|(a, b)| a == b).count())
    };
    let Some(nearness) = candidates.iter().map(shared_packages).collect::<Option<Vec<_>>>() else { return candidates };
    let nearest = nearness.iter().max();
    candidates.into_iter().zip(&nearness).filter(|(_, it)| Some(*it) == nearest).map(|(id, _)| id).collect()
}
