//! Reads annotations as Spring does: through the project's own annotations that carry them.

use seamline_model::SymbolKind;
use seamline_model::facts::{Annotation, AnnotationElement, TypeFacts, TypeUse, Value};

use crate::tables::{self, Meaning, Place};

const ALIAS_FOR: &str = "org.springframework.core.annotation.AliasFor";

/// All that these annotations mean, in the order in which they are written.
pub(crate) fn meanings(annotations: &[Annotation]) -> impl Iterator<Item = Meaning> + use<> {
    fn collect(annotations: &[Annotation], found: &mut Vec<Meaning>) {
        for annotation in annotations {
            found.extend(tables::meanings(Place::Annotation, &annotation.ty));
            collect(carried_by(annotation), found);
        }
    }
    let mut found = Vec::new();
    collect(annotations, &mut found);
    found.into_iter()
}

/// An annotation type passes its annotations on to the types that use it, and takes nothing from them itself.
pub(crate) fn of_type(ty: &TypeFacts) -> impl Iterator<Item = Meaning> + use<> {
    meanings(if ty.kind == SymbolKind::Annotation { &[] } else { &ty.annotations })
}

/// The first annotation with a meaning that `pick` accepts. One that is written beats one that another carries.
pub(crate) fn find<T>(
    annotations: &[Annotation],
    pick: impl Fn(Meaning) -> Option<T> + Copy,
) -> Option<(T, Merged<'_>)> {
    let written = annotations.iter().find_map(|annotation| {
        let picked = tables::meanings(Place::Annotation, &annotation.ty).find_map(pick)?;
        Some((picked, Merged { chain: vec![annotation] }))
    });
    written.or_else(|| {
        annotations.iter().find_map(|carrier| {
            let (picked, mut merged) = find(carried_by(carrier), pick)?;
            merged.chain.push(carrier);
            Some((picked, merged))
        })
    })
}

/// All that the project's own annotations among these are annotated with, however indirectly.
pub(crate) fn carried(annotations: &[Annotation]) -> Vec<&Annotation> {
    let mut all: Vec<&Annotation> = annotations.iter().flat_map(carried_by).collect();
    let mut next = 0;
    while let Some(&annotation) = all.get(next) {
        all.extend(carried_by(annotation));
        next += 1;
    }
    all
}

pub(crate) fn carried_by(annotation: &Annotation) -> &[Annotation] {
    annotation.declaration.as_ref().map_or(&[], |declaration| &declaration.annotations)
}

/// Every use of an annotation: written, repeated in its container, or carried by one of the project's own.
pub(crate) fn all<'a>(annotations: &'a [Annotation], fqn: &str) -> Vec<Merged<'a>> {
    let mut uses = Vec::new();
    for annotation in annotations {
        let written = Merged { chain: vec![annotation] };
        uses.extend(written.nested("value").filter(|repeated| repeated.written().ty.is(fqn)));
        if annotation.ty.is(fqn) {
            uses.push(written);
        }
        for mut carried in all(carried_by(annotation), fqn) {
            carried.chain.push(annotation);
            uses.push(carried);
        }
    }
    uses
}

fn elements(annotation: &Annotation) -> &[AnnotationElement] {
    annotation.declaration.as_ref().map_or(&[], |declaration| &declaration.elements)
}

/// The first annotation with this meaning.
pub(crate) fn marked(annotations: &[Annotation], meaning: Meaning) -> Option<Merged<'_>> {
    find(annotations, |found| (found == meaning).then_some(())).map(|((), annotation)| annotation)
}

/// A framework's annotation, together with the project's annotations that carry it and may override its elements.
pub(crate) struct Merged<'a> {
    /// From the framework's annotation out to the one on the declaration. Never empty.
    chain: Vec<&'a Annotation>,
}

impl<'a> Merged<'a> {
    /// The annotation that stands on the declaration.
    pub(crate) fn written(&self) -> &'a Annotation {
        self.chain[self.chain.len() - 1]
    }

    /// The annotations that an element holds.
    pub(crate) fn nested(&self, name: &str) -> impl Iterator<Item = Merged<'a>> + use<'a> {
        self.items(&[name]).iter().filter_map(|item| {
            if let Value::Annotation(nested) = item { Some(Merged { chain: vec![nested] }) } else { None }
        })
    }

    /// The items of an element that goes by any of these names.
    pub(crate) fn items(&self, names: &[&str]) -> &'a [Value] {
        value(&self.chain, names).map_or(&[], Value::items)
    }
}

/// What a carrier's element is given, else its default, else what is written on the annotation itself.
fn value<'a>(chain: &[&'a Annotation], names: &[&str]) -> Option<&'a Value> {
    let (&annotation, carriers) = chain.split_first()?;
    let is_given = |value: &&Value| !value.items().is_empty();
    let overriding = carriers.iter().enumerate().rev().flat_map(|(index, &carrier)| {
        let overrides = move |element: &&AnnotationElement| {
            let by_convention = index == 0 && element.name != "value" && names.contains(&element.name.as_str());
            by_convention || is_alias(element, &carrier.ty, &annotation.ty, names)
        };
        elements(carrier).iter().filter(overrides).map(move |element| (&carriers[index..], element))
    });
    let passed = overriding.clone().find_map(|(outer, element)| value(outer, &[&element.name]));
    let by_default = || overriding.filter_map(|(_, element)| element.default.as_ref()).find(is_given);
    passed.or_else(by_default).or_else(|| {
        let mirrors =
            elements(annotation).iter().filter(|other| is_alias(other, &annotation.ty, &annotation.ty, names));
        let spellings = names.iter().copied().chain(mirrors.map(|mirror| mirror.name.as_str()));
        spellings.filter_map(|name| annotation.value(name)).find(is_given)
    })
}

/// Whether an element of `owner` is declared an alias for one of these elements of `target`.
fn is_alias(element: &AnnotationElement, owner: &TypeUse, target: &TypeUse, names: &[&str]) -> bool {
    let Some(alias) = element.annotations.iter().find(|annotation| annotation.ty.is(ALIAS_FOR)) else { return false };
    let aimed_at = if let Some(Value::Class(class)) = alias.value("annotation") { class } else { owner };
    let name = match alias.value("attribute").or_else(|| alias.value("value")) {
        Some(Value::Text(name)) => name.as_str(),
        _ => element.name.as_str(),
    };
    aimed_at.simple_name() == target.simple_name() && names.contains(&name)
}
