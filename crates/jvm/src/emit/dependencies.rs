//! What the file read, and fingerprints of what it offers to other files.

use seamline_jvm_decl::kotlin::{Form, renamed_key};
use seamline_model::facts::TypeFacts;
use seamline_model::{Dependencies, Export, Key, SymbolKind};

use super::Emitter;
use crate::ty::{ClassId, FieldId, MethodId, Ty};
use crate::world::{Symbol, World};

impl Emitter<'_> {
    pub(super) fn dependencies(&mut self, classes: &[ClassId], facts: &[TypeFacts]) -> Dependencies {
        let world = self.world;
        let mut exports = Vec::new();
        for (id, facts) in classes.iter().zip(facts) {
            let (class, owner) = (&world[*id], world[*id].name);
            let header = self.header(*id, facts);
            exports.push(Export { owner, member: None, fingerprint: header });
            let fields = class.fields().map(|field| (&world.field(field).name, field_fingerprint(world, field)));
            let methods = class.methods().map(|method| (&world.method(method).name, method_fingerprint(world, method)));
            exports.extend(fields.chain(methods).map(|(name, fingerprint)| Export {
                owner,
                member: Some(Key::of(name)),
                fingerprint,
            }));
            if class.decl.kotlin.is_some() {
                add_kotlin_exports(world, *id, &mut exports);
            }
        }
        exports.sort_by_key(|export| (export.owner, export.member));
        exports.dedup_by(|next, kept| {
            let is_same = (next.owner, next.member) == (kept.owner, kept.member);
            if is_same {
                kept.fingerprint = kept.fingerprint.and(next.fingerprint);
            }
            is_same
        });

        // Looking into a class looks into its supertypes, and finding it may have gone through its outer classes.
        let mut names = std::mem::take(&mut self.types.names);
        for slot in &self.types.touched {
            for ancestor in world.ancestors(world.slot(*slot).id).iter() {
                names.extend(world.enclosing(ancestor.id).map(|class| class.name));
                names.extend(world[ancestor.id].companion(world).map(|companion| world[companion].name));
            }
        }
        let mut uses: Vec<Key> = names.into_iter().collect();
        uses.sort_unstable();
        Dependencies { uses, exports }
    }

    fn header(&self, id: ClassId, facts: &TypeFacts) -> Key {
        let world = self.world;
        let class = &world[id];
        let kind = Key(u64::from(class.decl.modifiers.bits()) << 8 | class.decl.kind as u64);
        let bounds = class.params.iter().map(|param| type_fingerprint(world, world.bound(*param)));
        let ancestors = world.ancestors(id);
        let ancestors = ancestors.iter().map(|ancestor| type_fingerprint(world, &ancestor.clone().into()));
        // A record pattern depends on the order of the components, and an annotation's users on its defaults.
        let is_record = class.decl.kind == SymbolKind::Record;
        let components = class.decl.fields.iter().filter(|_| is_record).map(|field| Key::of(&field.name));
        let defaults = class.decl.methods.iter().filter_map(|method| method.default.as_deref());
        let defaults = defaults.map(|default| Key::of(&format!("{default:?}{:?}", world.constant(default, id))));
        bounds
            .chain(ancestors)
            .chain(components)
            .chain(defaults)
            .fold(kind.and(super::facts::shared_part(facts)), Key::and)
    }
}

/// What Kotlin's callers depend on besides the JVM's view, and the names under which they find it.
fn add_kotlin_exports(world: &World, id: ClassId, exports: &mut Vec<Export>) {
    let (class, owner) = (&world[id], world[id].name);
    let is_facade = class.decl.kotlin == Some(Form::Facade);
    let aliased = if class.decl.kotlin == Some(Form::Alias) { world.aliased(id) } else { Ty::Unknown };
    let companion = class.companion(world).map(|companion| world[companion].name).unwrap_or_default();
    let form = Key::of(&format!("{:?}", class.decl.kotlin));
    exports.push(Export {
        owner,
        member: None,
        fingerprint: form.and(companion).and(type_fingerprint(world, &aliased)),
    });
    let mut add = |name: Key, member: Key, symbol: Symbol, fingerprint: Key| {
        let fingerprint = fingerprint.and(Key(world.is_cyclic(symbol).into()));
        exports.push(Export { owner, member: Some(member), fingerprint });
        exports.extend(is_facade.then_some(Export { owner: name, member: None, fingerprint }));
    };
    for field in class.fields() {
        let (name, symbol) = (Key::of(&world.field(field).name), Symbol::Field(field));
        add(name, name, symbol, field_fingerprint(world, field).and(Key(world.node_id(symbol).to_bits())));
    }
    for method in class.methods() {
        let decl = world.method(method);
        let name = Key::of(decl.renamed_from().unwrap_or(&decl.name));
        let details = decl.params.iter().map(|param| Key::of(&param.name));
        let details = details.fold(Key::of(&format!("{:?}", decl.kotlin)), Key::and);
        let member = if decl.renamed_from().is_some() { renamed_key(name) } else { name };
        add(name, member, Symbol::Method(method), method_fingerprint(world, method).and(details));
    }
}

fn field_fingerprint(world: &World, field: FieldId) -> Key {
    let decl = world.field(field);
    let flags = Key(u64::from(decl.modifiers.bits()) << 1 | u64::from(decl.is_enum_constant));
    let value = world.field_value(field).map(|value| Key::of(&format!("{value:?}")));
    flags.and(type_fingerprint(world, world.field_type(field))).and(value.unwrap_or_default())
}

fn method_fingerprint(world: &World, method: MethodId) -> Key {
    let signature = world.signature(method);
    let own =
        Key(world.node_id(Symbol::Method(method)).to_bits()).and(Key(world.method(method).modifiers.bits().into()));
    let types = signature.bounds.iter().chain(&signature.params).chain([world.result_type(method)]);
    types.map(|ty| type_fingerprint(world, ty)).fold(own, Key::and)
}

fn type_fingerprint(world: &World, ty: &Ty) -> Key {
    let own = match ty {
        Ty::Class(class) => {
            Key(world.node_id(Symbol::Class(class.id)).to_bits()).and(Key(
                u64::from(world[class.id].is_missing()) | u64::from(world[class.id].is_extension_function()) << 1
            ))
        }
        Ty::Var(var) => {
            world.slot(var.class_slot).name.and(Key(u64::from(var.index) << 1 | u64::from(var.method.is_some())))
        }
        Ty::Primitive(primitive) => Key::of(primitive.keyword()),
        Ty::Void => Key::constant("void"),
        Ty::Array(_) => Key::constant("[]"),
        Ty::Unbounded => Key::constant("?"),
        Ty::Extends(_) => Key::constant("extends"),
        Ty::Super(_) => Key::constant("super"),
        Ty::Intersection(_) => Key::constant("&"),
        Ty::Unknown | Ty::Null | Ty::Capture(_) | Ty::Infer(_) => Key::default(),
    };
    ty.parts().iter().map(|part| type_fingerprint(world, part)).fold(own, Key::and)
}
