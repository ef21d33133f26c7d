//! Folds the older releases of a class into its newest, so that one table serves projects on any of them.
//!
//! What the newest release says always stands. An older method is added only if it would take no call from a
//! newer one, and never as abstract, so an interface that is functional in both releases stays so.

use std::collections::{BTreeMap, BTreeSet};

use seamline_jvm_decl::{CONSTRUCTOR, TypeParam, TypeRef};

use crate::signature::{self, MethodSignature};
use crate::stub::{Method, Stub, access};

const OBJECT: &str = "java/lang/Object";

/// By name.
pub(super) type Classes = BTreeMap<String, Stub>;

/// The name of a class type, as stubs spell it.
pub(super) fn class_name(ty: &TypeRef) -> Option<String> {
    let TypeRef::Qualified(class) = ty else { return None };
    let name = class.segments.iter().map(|segment| segment.name.as_str()).collect::<Vec<_>>().join(".");
    Some(if class.package.is_empty() { name } else { format!("{}/{name}", class.package.replace('.', "/")) })
}

fn supertypes(stub: &Stub) -> Vec<String> {
    let header = signature::class(&stub.signature);
    header.iter().flat_map(|header| header.superclass.iter().chain(&header.interfaces)).filter_map(class_name).collect()
}

/// The class itself and all its supertypes, whether they are known or not.
pub(super) fn ancestry(classes: &Classes, name: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::from([OBJECT.to_owned()]);
    let mut pending = vec![name.to_owned()];
    while let Some(name) = pending.pop() {
        let stub = classes.get(&name);
        if found.insert(name) {
            pending.extend(stub.into_iter().flat_map(supertypes));
        }
    }
    found
}

/// The class of `older`'s name in `classes`, with what `older` adds to it.
pub(super) fn merge(classes: &Classes, older: &Stub) -> Option<Stub> {
    let newer = classes.get(&older.name)?;
    let mut merged = newer.clone();
    let variables = |stub| type_params(stub).into_iter().map(|param| param.name).collect::<Vec<_>>();
    let is_alike = variables(newer) == variables(older) && is_interface(newer) == is_interface(older);
    let carries_over = |flags: u16| is_alike || flags & access::STATIC != 0;
    let ancestors = ancestry(classes, &newer.name);
    let lineage: Vec<&Stub> = ancestors.iter().filter_map(|name| classes.get(name)).collect();

    let members = older.member_types.iter().filter(|name| !newer.member_types.contains(name));
    merged.member_types.extend(members.cloned());
    // A record's instance fields are its components, and patterns count them.
    let fields = older.fields.iter().filter(|field| {
        let is_component = newer.is_record && field.access & access::STATIC == 0;
        let is_taken = lineage.iter().flat_map(|stub| &stub.fields).any(|known| known.name == field.name);
        carries_over(field.access) && !is_component && !is_taken
    });
    merged.fields.extend(fields.cloned());
    for method in older.methods.iter().filter(|method| carries_over(method.access)) {
        let owners = if method.name == CONSTRUCTOR { &[newer][..] } else { &lineage };
        if !owners.iter().any(|owner| covers(classes, owner, older, method)) {
            merged.methods.push(Method { access: method.access & !access::ABSTRACT, ..method.clone() });
        }
    }

    if is_alike && !(may_be_functional(classes, newer) && may_be_functional(classes, older)) {
        for interface in signature::interfaces(&older.signature)? {
            let name = class_name(&signature::field(interface)?)?;
            let above = ancestry(classes, &name);
            let is_sound = !above.contains(&newer.name) && above.iter().all(|name| classes.contains_key(name));
            if is_sound && !ancestors.contains(&name) {
                merged.signature.push_str(interface);
            }
        }
    }
    Some(merged)
}

/// Overloads count as one method, so this errs towards yes.
fn may_be_functional(classes: &Classes, stub: &Stub) -> bool {
    let ancestors: BTreeSet<_> = supertypes(stub).iter().flat_map(|name| ancestry(classes, name)).collect();
    let methods = ancestors.iter().filter_map(|name| classes.get(name)).chain([stub]).flat_map(|stub| &stub.methods);
    let (required, provided): (Vec<_>, Vec<_>) = methods.partition(|method| method.access & access::ABSTRACT != 0);
    let names = required.iter().map(|method| &method.name);
    let open: BTreeSet<_> = names.filter(|name| provided.iter().all(|method| method.name != **name)).collect();
    is_interface(stub) && open.len() <= 1
}

fn is_interface(stub: &Stub) -> bool {
    stub.access & access::INTERFACE != 0
}

fn type_params(stub: &Stub) -> Vec<TypeParam> {
    signature::class(&stub.signature).map(|header| header.type_params).unwrap_or_default()
}

/// Whether `owner` has a method with the erasure of `old`, or one that takes wider classes in its place.
fn covers(classes: &Classes, owner: &Stub, old_owner: &Stub, old: &Method) -> bool {
    let Some(old_signature) = signature::method(&old.signature) else { return true };
    let old_params = erased_params(old_owner, &old_signature);
    let namesakes = owner.methods.iter().filter(|method| method.name == old.name);
    namesakes.filter_map(|method| signature::method(&method.signature)).any(|new| {
        let new_params = erased_params(owner, &new);
        new_params.len() == old_params.len()
            && new.params.iter().zip(new_params.iter().zip(&old_params)).all(|(written, (new, old))| {
                new == old || matches!(written, TypeRef::Qualified(_)) && ancestry(classes, old).contains(new)
            })
    })
}

fn erased_params(owner: &Stub, method: &MethodSignature) -> Vec<String> {
    let variables = [method.type_params.clone(), type_params(owner)].concat();
    method.params.iter().map(|ty| erase(ty, &variables)).collect()
}

fn erase(ty: &TypeRef, variables: &[TypeParam]) -> String {
    match ty {
        TypeRef::Primitive(primitive) => primitive.keyword().to_owned(),
        TypeRef::Array(element) => erase(element, variables) + "[]",
        TypeRef::Named(segments) => {
            let (own, others): (Vec<_>, Vec<_>) =
                variables.iter().cloned().partition(|variable| variable.name == segments[0].name);
            let bound = own.first().and_then(|variable| variable.bounds.first());
            bound.map_or_else(|| OBJECT.to_owned(), |bound| erase(bound, &others))
        }
        _ => class_name(ty).unwrap_or_default(),
    }
}
