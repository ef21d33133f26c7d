//! The resolved declarations that frameworks read.

use seamline_jvm_decl::kotlin::Role;
use seamline_jvm_decl::{AnnotationUse, CONSTRUCTOR, Constant, MethodDecl};
use seamline_model::facts::{
    Ancestor, Annotation, AnnotationElement, AnnotationType, MethodFacts, TypeFacts, TypeUse, Value, Variable,
};
use seamline_model::{Extent, Key, Modifiers};

use super::Emitter;
use crate::ty::{ClassId, ClassTy, FieldId, MethodId, Ty};
use crate::world::{Symbol, TypeScope, known};

/// How many annotation types deep meta-annotations are followed, and how deep the bounds of type variables.
const MAX_DEPTH: usize = 5;

/// Where a declaration is read from.
struct Reading {
    /// The type whose facts these are, where the declaration is another's. Nothing may depend on the lines of
    /// another file, since an edit that only moves them binds no other file again.
    seen_from: Option<Extent>,
    /// The annotation types being read.
    open: Vec<ClassId>,
}

impl Reading {
    fn line(&self, line: u32) -> u32 {
        self.seen_from.map_or(line, |extent| extent.line)
    }
}

/// Whether a method carries an annotation that is not the language's own.
fn is_annotated(decl: &MethodDecl) -> bool {
    let mut all = decl.annotations.iter().chain(decl.params.iter().flat_map(|param| &param.annotations));
    all.any(|annotation| {
        !matches!(annotation.name.as_str(), "Override" | "Deprecated" | "SuppressWarnings" | "SafeVarargs")
    })
}

impl Emitter<'_> {
    pub(super) fn type_facts(&mut self, id: ClassId) -> TypeFacts {
        let world = self.world;
        let (class, ancestors) = (&world[id], world.ancestors(id));
        let own = &mut Reading { seen_from: None, open: Vec::new() };
        let foreign = &mut Reading { seen_from: Some(class.decl.extent), open: Vec::new() };
        let supertypes = || ancestors.iter().skip(1).filter(|ancestor| ancestor.id.key != known::OBJECT);
        let ancestor = |ty: &ClassTy| Ancestor {
            ty: self.type_use(&ty.clone().into(), 0),
            annotations: self.annotations(&world[ty.id].decl.annotations, ty.id, foreign),
        };
        let ancestors = supertypes().map(ancestor).collect();
        let mut inherited: Vec<MethodId> = Vec::new();
        let mut hidden: Vec<MethodId> = Vec::new();
        let annotated_above =
            |owner: &ClassTy| world[owner.id].is_source() && world[owner.id].decl.methods.iter().any(is_annotated);
        let has_annotated_above = supertypes().any(annotated_above);
        let mut methods = Vec::new();
        for method in class.methods() {
            let overridden = if has_annotated_above { self.overridden(method) } else { Vec::new() };
            methods.extend(self.method_facts(method, &overridden, own, foreign));
            hidden.extend(overridden);
        }
        if has_annotated_above {
            let is_inheritable = |method: &MethodId| {
                let decl = world.method(*method);
                !decl.modifiers.intersects(Modifiers::PRIVATE | Modifiers::STATIC) && decl.name != CONSTRUCTOR
            };
            for owner in supertypes().filter(|owner| world[owner.id].is_source()) {
                self.types.names.insert(seamline_model::Export::every_member(world[owner.id].name));
                inherited.extend(world[owner.id].methods().filter(is_inheritable));
            }
        }
        let mut inherited_methods = Vec::new();
        for method in inherited {
            if !hidden.contains(&method) {
                let overridden = self.overridden(method);
                let reading = &mut Reading { seen_from: foreign.seen_from, open: Vec::new() };
                inherited_methods.extend(self.method_facts(method, &overridden, reading, foreign));
                hidden.extend(overridden);
            }
        }
        TypeFacts {
            id: world.node_id(Symbol::Class(id)),
            fqn: world.class_fqn(id).to_owned(),
            kind: class.decl.kind,
            modifiers: class.decl.modifiers,
            extent: class.decl.extent,
            annotations: self.annotations(&class.decl.annotations, id, own),
            ancestors,
            fields: class.fields().map(|field| self.field_facts(field, own)).collect(),
            methods,
            inherited_methods,
        }
    }

    fn field_facts(&mut self, field: FieldId, reading: &mut Reading) -> Variable {
        let world = self.world;
        let decl = world.field(field);
        Variable {
            id: Some(world.node_id(Symbol::Field(field))),
            name: decl.name.clone(),
            modifiers: decl.modifiers,
            line: decl.extent.line,
            ty: self.type_use(world.field_type(field), 0),
            annotations: self.annotations(&decl.annotations, field.class, reading),
        }
    }

    /// Absent for a method that no framework would notice.
    fn method_facts(
        &mut self,
        method: MethodId,
        overridden: &[MethodId],
        reading: &mut Reading,
        foreign: &mut Reading,
    ) -> Option<MethodFacts> {
        let world = self.world;
        let annotated = overridden.iter().filter(|other| is_annotated(world.method(**other)));
        let overrides: Vec<_> = annotated.map(|other| self.method_alone(*other, foreign)).collect();
        let decl = world.method(method);
        let is_constructor = decl.name == CONSTRUCTOR && !matches!(decl.role(), Some(Role::Overload(_)));
        let matters = !overrides.is_empty() || is_annotated(decl) || is_constructor;
        matters.then(|| MethodFacts { overrides, ..self.method_alone(method, reading) })
    }

    fn method_alone(&mut self, method: MethodId, reading: &mut Reading) -> MethodFacts {
        let world = self.world;
        let (decl, signature) = (world.method(method), world.signature(method));
        let params = decl.params.iter().zip(&signature.params).map(|(param, ty)| Variable {
            id: None,
            name: param.name.clone(),
            modifiers: Modifiers::empty(),
            line: reading.line(decl.extent.line),
            ty: self.type_use(ty, 0),
            annotations: self.annotations(&param.annotations, method.class, reading),
        });
        MethodFacts {
            params: params.collect(),
            id: world.node_id(Symbol::Method(method)),
            fqn: world.fqn(Symbol::Method(method)),
            name: decl.name.clone(),
            modifiers: decl.modifiers,
            extent: reading.seen_from.unwrap_or(decl.extent),
            annotations: self.annotations(&decl.annotations, method.class, reading),
            returns: Some(world.result_type(method)).filter(|ty| **ty != Ty::Void).map(|ty| self.type_use(ty, 0)),
            overrides: Vec::new(),
        }
    }

    fn type_use(&mut self, ty: &Ty, depth: usize) -> TypeUse {
        let world = self.world;
        let plain = |name: &str| TypeUse {
            name: name.into(),
            id: None,
            in_project: false,
            args: Vec::new(),
            array_dimensions: 0,
        };
        match self.types.upper_bound(ty) {
            Ty::Primitive(primitive) => plain(primitive.keyword()),
            Ty::Array(element) if depth < usize::from(u8::MAX) => {
                let element = self.type_use(&element, depth + 1);
                TypeUse { array_dimensions: element.array_dimensions.saturating_add(1), ..element }
            }
            Ty::Intersection(parts) if depth < MAX_DEPTH => self.type_use(&parts[0], depth + 1),
            Ty::Class(found) => {
                let class = &world[found.id];
                self.types.touch(class.id);
                // The arguments of a variable's bound are left out, since they may mention the variable.
                let args = if matches!(ty, Ty::Var(_)) { &[] } else { found.args() };
                TypeUse {
                    id: (!class.is_nameless()).then(|| world.node_id(Symbol::Class(class.id))),
                    in_project: class.is_source(),
                    args: args.iter().skip(class.outer_params()).map(|arg| self.type_use(arg, depth + 1)).collect(),
                    ..plain(world.class_fqn(class.id))
                }
            }
            _ => plain("?"),
        }
    }

    fn annotations(&mut self, written: &[AnnotationUse], user: ClassId, reading: &mut Reading) -> Vec<Annotation> {
        let mut all: Vec<Annotation> =
            written.iter().map(|annotation| self.annotation(annotation, user, reading)).collect();
        all.retain(|annotation| !annotation.ty.name.starts_with("java.lang.annotation."));
        all
    }

    fn annotation(&mut self, written: &AnnotationUse, user: ClassId, reading: &mut Reading) -> Annotation {
        let class = self.annotation_class(written, user);
        let follows = self.world[class].is_source() && reading.open.len() < MAX_DEPTH && !reading.open.contains(&class);
        Annotation {
            ty: self.type_use(&class.into(), 0),
            line: reading.line(written.line),
            values: written.args.iter().map(|(name, value)| (name.clone(), self.value(value, user, reading))).collect(),
            declaration: follows
                .then(|| Box::new(self.annotation_type(class, reading.line(written.line), &reading.open))),
        }
    }

    fn annotation_type(&mut self, class: ClassId, line: u32, open: &[ClassId]) -> AnnotationType {
        let decl = &self.world[class].decl;
        let seen_from = Some(Extent { line, end_line: line, ..Extent::default() });
        let reading = &mut Reading { seen_from, open: open.iter().copied().chain([class]).collect() };
        let elements = decl.methods.iter().map(|element| AnnotationElement {
            name: element.name.clone(),
            default: element.default.as_ref().map(|default| self.value(default, class, reading)),
            annotations: self.annotations(&element.annotations, class, reading),
        });
        AnnotationType {
            elements: elements.collect(),
            annotations: self.annotations(&decl.annotations, class, reading),
        }
    }

    fn value(&mut self, constant: &Constant, user: ClassId, reading: &mut Reading) -> Value {
        match constant {
            Constant::List(items) => Value::List(items.iter().map(|item| self.value(item, user, reading)).collect()),
            Constant::Annotation(annotation) => Value::Annotation(Box::new(self.annotation(annotation, user, reading))),
            Constant::Class(ty) => Value::Class(self.type_use(&self.world.resolve(ty, &TypeScope::body(user)), 0)),
            _ => self.world.constant(constant, user),
        }
    }
}

/// Hashes what a subtype or an annotated declaration in another file can read of these facts: all but lines.
pub(super) fn shared_part(facts: &TypeFacts) -> Key {
    fn of_type(ty: &TypeUse) -> Key {
        let own = Key::of(&ty.name)
            .and(Key(ty.id.map_or(0, seamline_model::NodeId::to_bits)))
            .and(Key(ty.array_dimensions.into()));
        ty.args.iter().map(of_type).fold(own, Key::and)
    }
    fn of_value(value: &Value) -> Key {
        match value {
            Value::Text(text) => Key::of(text),
            Value::EnumConstant(name) => Key::of(name).and(Key(1)),
            Value::Unknown(name) => Key::of(name).and(Key(2)),
            Value::Class(ty) => of_type(ty),
            Value::Annotation(annotation) => of_annotations(std::slice::from_ref(annotation)),
            Value::List(items) | Value::Partial(items) => items.iter().map(of_value).fold(Key(3), Key::and),
        }
    }
    fn of_annotations(annotations: &[Annotation]) -> Key {
        let of_element = |element: &AnnotationElement| {
            element
                .default
                .iter()
                .map(of_value)
                .fold(Key::of(&element.name), Key::and)
                .and(of_annotations(&element.annotations))
        };
        let of_declaration =
            |ty: &AnnotationType| ty.elements.iter().map(of_element).fold(of_annotations(&ty.annotations), Key::and);
        let of_one = |annotation: &Annotation| {
            let values = annotation.values.iter().map(|(name, value)| Key::of(name).and(of_value(value)));
            values.chain(annotation.declaration.as_deref().map(of_declaration)).fold(of_type(&annotation.ty), Key::and)
        };
        annotations.iter().map(of_one).fold(Key(4), Key::and)
    }
    let of_method = |method: &MethodFacts| {
        let params = method.params.iter().map(|param| Key::of(&param.name).and(of_annotations(&param.annotations)));
        params.fold(Key::of(&method.fqn).and(of_annotations(&method.annotations)), Key::and)
    };
    facts
        .methods
        .iter()
        .filter(|method| method.name != CONSTRUCTOR)
        .map(of_method)
        .fold(of_annotations(&facts.annotations), Key::and)
}
