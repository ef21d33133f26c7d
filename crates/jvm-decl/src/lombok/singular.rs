//! `@Singular`: the builder methods that fill a collection one element at a time.

use seamline_model::Str;

use super::builder::{Property, Setters};
use crate::{AnnotationUse, MethodDecl, TypeRef};

/// Plural endings and the singulars that Lombok gives them. The first that fits is taken.
const ENDINGS: &[(&str, &str)] = &[
    ("aliases", "alias"),
    ("analyses", "analysis"),
    ("axes", "axe"),
    ("buses", "bus"),
    ("children", "child"),
    ("crises", "crisis"),
    ("diagnoses", "diagnosis"),
    ("hives", "hive"),
    ("indices", "index"),
    ("leaves", "leaf"),
    ("matrices", "matrix"),
    ("men", "man"),
    ("mice", "mouse"),
    ("moves", "move"),
    ("movies", "movie"),
    ("quizzes", "quiz"),
    ("saves", "save"),
    ("shoes", "shoe"),
    ("statuses", "status"),
    ("theses", "thesis"),
    ("tives", "tive"),
    ("vertices", "vertex"),
    ("zombies", "zombie"),
    ("ches", "ch"),
    ("ies", "y"),
    ("lves", "lf"),
    ("oes", "o"),
    ("rves", "rf"),
    ("shes", "sh"),
    ("sses", "ss"),
    ("xes", "x"),
    ("s", ""),
];

/// The methods that add one element, add many, and clear.
pub(super) fn methods(property: &Property, singular: &AnnotationUse, setters: &Setters) -> Vec<MethodDecl> {
    let Some(collection) = property.ty.last_segment() else { return Vec::new() };
    let plural = &property.name;
    let one = singular.chosen_name("value").map_or_else(|| singular_of(plural), Str::from);
    let (package, bulk, params) = match collection.name.as_str() {
        "ImmutableTable" => {
            ("com.google.common.collect", "Table", ["rowKey", "columnKey", "value"].map(Str::from).into())
        }
        name if name.ends_with("Map") => ("java.util", "Map", vec![one.clone() + "Key", one.clone() + "Value"]),
        name if name.starts_with("Immutable") => ("java.lang", "Iterable", vec![one.clone()]),
        _ => ("java.util", "Collection", vec![one.clone()]),
    };
    let elements = (0..params.len()).map(|index| element_type(collection.args.get(index)));
    let bulk = TypeRef::qualified(package, bulk, elements.clone().map(|element| TypeRef::Extends(Box::new(element))));

    let add_one = setters.method(setters.prefix, &one, property.origin);
    vec![
        params.iter().zip(elements).fold(add_one, |method, (name, ty)| method.taking(name, ty)),
        setters.method(setters.prefix, plural, property.origin).taking(plural, bulk),
        setters.method("clear", plural, property.origin),
    ]
}

fn element_type(argument: Option<&TypeRef>) -> TypeRef {
    match argument {
        Some(TypeRef::Extends(bound)) => TypeRef::clone(bound),
        Some(TypeRef::Unbounded | TypeRef::Super(_)) | None => TypeRef::java_lang("Object"),
        Some(ty) => ty.clone(),
    }
}

fn singular_of(plural: &str) -> Str {
    let changed = ENDINGS.iter().find_map(|(ending, singular)| {
        let (stem, found) = plural.split_at_checked(plural.len().checked_sub(ending.len())?)?;
        // The letters that the two forms share keep their case: `topIndices` gives `topIndex`.
        let shared = ending.bytes().zip(singular.bytes()).take_while(|(ours, theirs)| ours == theirs).count();
        found.eq_ignore_ascii_case(ending).then(|| Str::from(stem) + &found[..shared] + &singular[shared..])
    });
    changed.unwrap_or_else(|| plural.into())
}
