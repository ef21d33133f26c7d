//! Injection points, and the `INJECTS` edges to the types that they declare.

use seamline_model::facts::{Annotation, MethodFacts, TypeFacts, TypeUse, Value, Variable};
use seamline_model::{
    Demand, Detail, Edge, EdgeAttrs, EdgeKind, EntryPoint, Extent, FileGraph, Injection, InjectionMechanism, Modifiers,
    Node, NodeId, Str, Symbol, SymbolKind, TypeArgs,
};

use crate::tables::{self, Meaning, Place};
use crate::{annotations, beans};

/// A field or parameter that the container fills with beans.
pub(crate) struct Point<'a> {
    pub(crate) variable: &'a Variable,
    /// The field, or the constructor or method of the parameter.
    pub(crate) member: NodeId,
    /// That of the beans: the element type of a collection or provider.
    pub(crate) ty: &'a TypeUse,
    pub(crate) line: u32,
    pub(crate) injection: Injection,
}

impl<'a> Point<'a> {
    /// `around` are the annotations of a setter, or of the field that a generated constructor's parameter stands for.
    fn new(
        variable: &'a Variable,
        member: NodeId,
        around: &[Annotation],
        mechanism: InjectionMechanism,
        annotation: Option<Str>,
    ) -> Self {
        let (ty, mut demand) = demand(variable, around);
        demand.factory = Some(member).filter(|_| mechanism == InjectionMechanism::BeanMethod);
        let injection = Injection { mechanism, annotation, field_or_param: variable.name.clone(), demand };
        Self { variable, member, ty, line: variable.line, injection }
    }
}

pub(crate) fn add_edges(ty: &TypeFacts, graph: &mut FileGraph) {
    for Point { ty: target, line, injection, .. } in points(ty) {
        let Some(to) = target.id else { continue };
        if !target.in_project && !graph.library_nodes.iter().any(|node| node.id == to) {
            let detail = Detail::Symbol(Symbol::new(SymbolKind::Class, target.simple_name()));
            graph.library_nodes.push(Node { id: to, fqn: target.name.to_string(), extent: Extent::default(), detail });
        }
        let attrs = EdgeAttrs::Injection(Box::new(injection));
        graph.edges.push(Edge { kind: EdgeKind::Injects, from: ty.id, to, line, attrs });
    }
}

/// In source order.
pub(crate) fn points(ty: &TypeFacts) -> Vec<Point<'_>> {
    let mut points = Vec::new();
    for field in ty.fields.iter().filter(|field| !field.modifiers.contains(Modifiers::STATIC)) {
        let annotation = named(&field.annotations, Meaning::Inject);
        // A record component's annotation is its constructor parameter's.
        if annotation.is_some() && ty.kind != SymbolKind::Record {
            points.extend(field.id.map(|id| Point::new(field, id, &[], InjectionMechanism::Field, annotation)));
        }
    }
    for constructor in called_constructors(ty) {
        points.extend(constructor.params.iter().filter_map(|param| constructor_point(ty, constructor, param)));
    }
    for method in ty.methods.iter().filter(|method| !is_constructor(method) && !is_setting(&method.annotations)) {
        // A bean method's own qualifiers are those of its result.
        let (mechanism, meaning, around) = if beans::is_factory(method) {
            (InjectionMechanism::BeanMethod, Meaning::Entry(EntryPoint::Bean), &[][..])
        } else {
            (InjectionMechanism::Setter, Meaning::Inject, &method.annotations[..])
        };
        let Some(annotation) = named(&method.annotations, meaning) else { continue };
        let point = |param| Point::new(param, method.id, around, mechanism, Some(annotation.clone()));
        points.extend(method.params.iter().map(point));
    }
    points.retain(|point| !is_setting(&point.variable.annotations) && !is_value(point.ty));
    points.sort_by_key(|point| (point.line, point.member));
    points
}

/// The parameter of a generated constructor stands for a field, and lies where that does.
fn constructor_point<'a>(ty: &TypeFacts, constructor: &MethodFacts, param: &'a Variable) -> Option<Point<'a>> {
    let is_generated = constructor.modifiers.contains(Modifiers::SYNTHETIC);
    let field = ty.fields.iter().find(|field| is_generated && field.name == param.name);
    let around = field.map_or(&[][..], |field| &field.annotations);
    if is_setting(around) {
        return None;
    }
    let (mechanism, annotation) = if is_generated && ty.kind != SymbolKind::Record {
        (InjectionMechanism::LombokRequiredArgs, named(&ty.annotations, Meaning::GeneratesConstructor))
    } else {
        (InjectionMechanism::Constructor, named(&constructor.annotations, Meaning::Inject))
    };
    let point = Point::new(param, constructor.id, around, mechanism, annotation);
    Some(Point { line: field.map_or(param.line, |field| field.line), ..point })
}

/// The constructors that ask for injection; failing those, a bean's only constructor or its empty one.
pub(crate) fn called_constructors(ty: &TypeFacts) -> Vec<&MethodFacts> {
    let asks = |constructor: &&MethodFacts| named(&constructor.annotations, Meaning::Inject).is_some();
    let annotated: Vec<_> = constructors(ty).filter(asks).collect();
    let is_bean = || annotations::of_type(ty).any(|meaning| meaning == Meaning::Bean);
    if !annotated.is_empty() || ty.modifiers.contains(Modifiers::ABSTRACT) || !is_bean() {
        return annotated;
    }
    let has_only_one = constructors(ty).count() == 1;
    constructors(ty).filter(|constructor| has_only_one || constructor.params.is_empty()).collect()
}

pub(crate) fn constructors(ty: &TypeFacts) -> impl Iterator<Item = &MethodFacts> {
    ty.methods.iter().filter(|method| is_constructor(method))
}

fn is_constructor(method: &MethodFacts) -> bool {
    method.name == "<init>"
}

/// The simple name of the annotation that has this meaning.
fn named(annotations: &[Annotation], wanted: Meaning) -> Option<Str> {
    let ((), merged) = annotations::find(annotations, |meaning| (meaning == wanted).then_some(()))?;
    Some(merged.written().ty.simple_name().into())
}

fn is_setting(annotations: &[Annotation]) -> bool {
    named(annotations, Meaning::Setting).is_some()
}

/// The type of the beans that a variable receives, and what else it asks of them.
pub(crate) fn demand<'a>(variable: &'a Variable, around: &[Annotation]) -> (&'a TypeUse, Demand) {
    let is = |ty, wanted| tables::meanings(Place::Dependency, ty).any(|meaning| meaning == wanted);
    let mut ty = &variable.ty;
    let mut is_collection = ty.array_dimensions > 0;
    while let Some(element) = ty.args.last().filter(|_| is(ty, Meaning::Wrapper)) {
        is_collection |= is(ty, Meaning::Collection) || element.array_dimensions > 0;
        ty = element;
    }
    let written = [&variable.annotations[..], around];
    let by_name = written.iter().find_map(|it| annotations::find(it, |it| (it == Meaning::ByName).then_some(())));
    let names = by_name.iter().flat_map(|((), resource)| beans::texts(resource.items(&["name"])));
    let demand = Demand {
        qualifiers: written.into_iter().flat_map(qualifiers).chain(names).collect(),
        name: variable.name.clone(),
        is_by_name: by_name.is_some(),
        is_collection,
        type_args: type_args(ty),
        factory: None,
    };
    (ty, demand)
}

pub(crate) fn type_args(ty: &TypeUse) -> TypeArgs {
    ty.args.iter().map(|arg| arg.id.filter(|_| !arg.is("java.lang.Object"))).collect()
}

/// A qualifier is the name that it gives, or else the annotation itself with its elements.
pub(crate) fn qualifiers(annotations: &[Annotation]) -> Vec<Str> {
    let is_qualifier =
        |it: &&Annotation| tables::meanings(Place::Annotation, &it.ty).any(|it| it == Meaning::Qualifier);
    let text = |annotation: &Annotation| {
        let qualifier = std::iter::once(annotation).chain(annotations::carried_by(annotation)).find(is_qualifier)?;
        let mut values: Vec<_> = annotation.values.iter().map(|(key, it)| format!("{key}={}", spelling(it))).collect();
        values.sort_unstable();
        let name = qualifier.value("value").map(spelling).filter(|name| !name.is_empty());
        Some(name.unwrap_or_else(|| format!("@{}({})", annotation.ty.name, values.join(","))).into())
    };
    annotations.iter().filter_map(text).collect()
}

fn spelling(value: &Value) -> String {
    match value {
        Value::Text(text) => text.clone(),
        Value::EnumConstant(name) | Value::Unknown(name) => name.to_string(),
        Value::Class(ty) => ty.name.to_string(),
        Value::Annotation(annotation) => annotation.ty.name.to_string(),
        Value::List(items) | Value::Partial(items) => items.iter().map(spelling).collect::<Vec<_>>().join(" "),
    }
}

/// Strings, numbers and the like are settings, not collaborators. A raw collection names no collaborator.
fn is_value(ty: &TypeUse) -> bool {
    ty.name.strip_prefix("java.lang.").is_some_and(|name| VALUE_TYPES.contains(&name))
        || tables::meanings(Place::Dependency, ty).any(|meaning| meaning == Meaning::Wrapper)
}

const VALUE_TYPES: &[&str] =
    &["Boolean", "Byte", "Character", "Class", "Double", "Float", "Integer", "Long", "Object", "Short", "String"];
