//! What a name in an expression means: a local, else a property, else a class, else a package.

use seamline_jvm_decl::kotlin::{Form, Role};
use seamline_jvm_decl::type_key;
use seamline_kotlin_syntax::ast::{self, Expr, ExprKind, Ident};
use seamline_model::{CallStrategy, EdgeKind, Key, Modifiers};

use super::levels::{Level, Offer, Place, Shadow};
use super::overload::Fit;
use super::record::Site;
use super::scope::Link;
use super::{Checker, Passing, Source};
pub(super) use crate::body::Access;
use crate::body::looks_like_class;
use crate::ty::{ClassId, ClassTy, FieldId, Ty};
use crate::types::Sites;
use crate::world::{NamedType, Symbol};

/// The properties of Kotlin's own types that are methods of the JVM's.
const MAPPED_PROPERTIES: [(&str, &str); 7] = [
    ("entries", "entrySet"),
    ("keys", "keySet"),
    ("length", "length"),
    ("name", "name"),
    ("ordinal", "ordinal"),
    ("size", "size"),
    ("values", "values"),
];

pub(super) enum Meaning {
    Value(Ty),
    Super(Ty),
    Class(ClassId),
    /// Also any dotted name that was not found.
    Package(String),
}

impl<'a> Checker<'a> {
    pub(super) fn variable(&mut self, expr: &'a Expr<'a>, access: Access) -> Ty {
        let meaning = self.meaning(expr, access);
        self.as_value(&meaning)
    }

    pub(super) fn as_value(&self, meaning: &Meaning) -> Ty {
        match meaning {
            Meaning::Value(ty) | Meaning::Super(ty) => ty.clone(),
            Meaning::Class(class) => self.world.object_named(*class).map_or(Ty::Unknown, Ty::from),
            Meaning::Package(_) => Ty::Unknown,
        }
    }

    pub(super) fn meaning(&mut self, expr: &'a Expr<'a>, access: Access) -> Meaning {
        let meaning = match &expr.kind {
            ExprKind::Name(name) => self.simple_name(*name, access),
            ExprKind::Select(target, name) => self.selection(target, *name, access),
            ExprKind::Super(..) => return Meaning::Super(self.expr(expr)),
            _ => return Meaning::Value(self.expr(expr)),
        };
        match (meaning, self.path(expr).filter(|_| access != Access::Write)) {
            (Meaning::Value(ty), Some(path)) => Meaning::Value(self.narrowed(path, ty)),
            (Meaning::Class(class), _) => {
                self.types.touch(class);
                self.record(EdgeKind::References, Symbol::Class(class), expr.span.start);
                Meaning::Class(class)
            }
            (meaning, _) => meaning,
        }
    }

    pub(super) fn simple_name(&mut self, name: Ident<'a>, access: Access) -> Meaning {
        let world = self.world;
        for link in self.scope.iter().rev() {
            match *link {
                Link::Local(local, ref ty) if local == name.text => return Meaning::Value(ty.clone()),
                Link::Backing(field) if name.text == "field" => {
                    self.use_field(field, name, access);
                    return Meaning::Value(world.field_type(field).clone());
                }
                _ => {}
            }
        }
        let levels = self.levels(None, name.text);
        if let Some(ty) = self.property_at(&levels, name, access) {
            return Meaning::Value(ty);
        }
        let written = self.builtins.reference(&ast::Type::Named(vec![(name, Vec::new())]));
        match world.simple_type(name.text, &self.type_scope()) {
            Some(NamedType::Var(_)) => Meaning::Value(Ty::Unknown),
            Some(NamedType::Class { id, .. }) => Meaning::Class(world.unaliased(id)),
            None if looks_like_class(name.text) => {
                world.class_of(&written, &self.type_scope()).map_or(Meaning::Value(Ty::Unknown), Meaning::Class)
            }
            None => Meaning::Package(name.text.to_owned()),
        }
    }

    fn selection(&mut self, target: &'a Expr<'a>, name: Ident<'a>, access: Access) -> Meaning {
        let (world, key) = (self.world, Key::of(name.text));
        let (written, target) = (target, self.meaning(target, Access::Read));
        let levels = self.levels(Some(&target), name.text);
        let class = match &target {
            Meaning::Package(path) => world.top_level(self.file.source.scope, type_key(Key::of(path), key)),
            Meaning::Class(class) => world.member_class(*class, key),
            Meaning::Value(_) | Meaning::Super(_) => None,
        };
        if let Some(class) = class {
            return Meaning::Class(world.unaliased(class));
        }
        match (self.property_at(&levels, name, access), target) {
            (Some(ty), _) => Meaning::Value(ty),
            (None, Meaning::Package(path)) => Meaning::Package(format!("{path}.{}", name.text)),
            (None, Meaning::Class(class)) if looks_like_class(name.text) => {
                Meaning::Class(world.select(class, name.text))
            }
            (None, Meaning::Value(ty)) if self.is_opaque(&ty) => {
                self.record_unknown_accessor(&Site { target: Some(written), ..Site::named(name) }, access);
                Meaning::Value(Ty::Unknown)
            }
            (None, _) => {
                // A record's component, an annotation's element, or a library's property with `@JvmName`.
                let plain = levels.first().and_then(|level| self.plain_getter(level, name.text));
                Meaning::Value(plain.map_or(Ty::Unknown, |fit| self.use_accessor(&fit, name, true)))
            }
        }
    }

    fn plain_getter(&mut self, level: &Level<'a>, method: &str) -> Option<Fit> {
        let mut fits = self.choose(std::slice::from_ref(level), method, Role::Function, Some(&[]));
        fits.pop().filter(|fit| fits.is_empty() && self.world.method(fit.offer.candidate.method).kotlin.is_none())
    }

    /// Records the use of a property or a field, and gives its type.
    pub(super) fn property_at(&mut self, levels: &[Level<'a>], name: Ident<'a>, access: Access) -> Option<Ty> {
        let world = self.world;
        let mapped = MAPPED_PROPERTIES.iter().find(|(property, _)| *property == name.text);
        for level in levels {
            let field = self.field_at(level, name.text);
            let is_javas = field.as_ref().is_some_and(|(field, _)| world[field.class].decl.kotlin.is_none());
            let here = std::slice::from_ref(level);
            let getter = self.choose(here, name.text, Role::Getter, Some(&[])).into_iter().next().or_else(|| {
                let found = self.plain_getter(level, mapped?.1)?;
                (found.offer.dispatch.is_some()
                    && world[found.offer.candidate.method.class].package.starts_with("java."))
                .then_some(found)
            });
            if level.shadow == Shadow::Certain && (field.is_some() || getter.is_some()) {
                self.record_unknown_accessor(&Site::named(name), access);
                return Some(Ty::Unknown);
            }
            if let Some(getter) = getter.filter(|_| !is_javas) {
                let ty = self.use_accessor(&getter, name, access != Access::Write);
                if access != Access::Read {
                    let setters = self.choose(here, name.text, Role::Setter, Some(&[ty.clone().into()]));
                    if let [setter] = &setters[..] {
                        self.use_accessor(&Fit::sure(setter), name, true);
                    }
                }
                world.accessed_field(getter.offer.candidate.method).inspect(|it| self.use_field(*it, name, access));
                return Some(ty);
            }
            if let Some((field, ty)) = field {
                let dispatch = if let Place::Members(receiver) = &level.place { Some(receiver.source) } else { None };
                self.bindings.passings.push((name.at, Passing { dispatch, ..Passing::default() }));
                self.use_field(field, name, access);
                return Some(ty);
            }
        }
        None
    }

    fn field_at(&mut self, level: &Level<'a>, name: &str) -> Option<(FieldId, Ty)> {
        let world = self.world;
        let places: Vec<(Sites, &str)> = match &level.place {
            _ if level.extended.is_some() => return None,
            Place::Members(super::scope::Receiver { ty, .. }) | Place::Inherited(ty) => {
                vec![(self.types.sites(ty), name)]
            }
            Place::Statics(class) => vec![(ClassTy::raw(*class).into(), name)],
            Place::Homes(homes) => homes.iter().map(|home| (ClassTy::raw(home.class).into(), home.name)).collect(),
            Place::Constructors(_) => return None,
        };
        let has_object = matches!(level.place, Place::Members(_) | Place::Inherited(_));
        places.into_iter().find_map(|(sites, name)| {
            let key = Key::of(name);
            self.types.names.insert(key);
            sites.classes.iter().find_map(|site| {
                self.types.touch(site.id);
                let field = world.field_named(site.id, key)?;
                let (owner, modifiers) = (&world[field.class], world.field(field).modifiers);
                // The properties of an object are found through the object, with their accessors.
                let is_objects = owner.decl.kotlin == Some(Form::Companion) && site.id != field.class
                    || owner.is_object() && matches!(level.place, Place::Statics(_)) && owner.decl.kotlin.is_some();
                let user = self.accessor_of(field.class);
                let is_seen = !is_objects
                    && (has_object || modifiers.contains(Modifiers::STATIC))
                    && !(modifiers.contains(Modifiers::SYNTHETIC) && owner.decl.kotlin.is_some())
                    && self.types.may_access(user, modifiers, field.class, None)
                    && (!modifiers.contains(Modifiers::PRIVATE) || owner.outermost.slot == world[user].outermost.slot);
                is_seen.then(|| (field, self.types.field_type(field, site)))
            })
        })
    }

    /// Gives the type of its result. Like the compiler, a class reaches its own plain properties without a call.
    fn use_accessor(&mut self, fit: &Fit, name: Ident<'a>, is_called: bool) -> Ty {
        let (world, site) = (self.world, Site::named(name));
        let Offer { candidate, strategy, dispatch, .. } = &fit.offer;
        let (decl, owner) = (world.method(candidate.method), candidate.method.class);
        let is_plain = decl.kotlin.is_some() && decl.modifiers.contains(Modifiers::SYNTHETIC | Modifiers::FINAL);
        let is_direct = is_plain && self.accessor_of(owner) == owner || world[owner].is_prelude();
        let is_super = *strategy == CallStrategy::ThisSuper
            && dispatch.as_ref().is_some_and(|it| it.source == Source::This && matches!(it.ty, Ty::Intersection(_)));
        let args =
            if decl.params.len() > usize::from(decl.is_extension()) { vec![Ty::Unknown.into()] } else { Vec::new() };
        let calls = self.bindings.calls.len();
        self.record_call(
            &site,
            is_super.then_some(&Meaning::Super(Ty::Unknown)),
            std::slice::from_ref(fit),
            Some(&args),
        );
        if is_direct || !is_called {
            self.bindings.calls.truncate(calls);
        }
        self.invoke(&site, fit, &[], &Ty::Unknown)
    }

    fn use_field(&mut self, field: FieldId, name: Ident, access: Access) {
        if access != Access::Write {
            self.record(EdgeKind::ReadsField, Symbol::Field(field), name.at);
        }
        if access != Access::Read {
            self.record(EdgeKind::WritesField, Symbol::Field(field), name.at);
        }
    }
}

impl Fit {
    /// A setter takes its property's type, even where that is inferred.
    fn sure(fit: &Self) -> Self {
        let mut fit = fit.clone();
        fit.is_sure = true;
        fit
    }
}
