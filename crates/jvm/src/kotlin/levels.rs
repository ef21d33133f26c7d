//! Where a function or a property is looked for. The first level that has an applicable one wins.

use seamline_jvm_decl::CONSTRUCTOR;
use seamline_jvm_decl::kotlin::{Form, Role, getter_name, renamed_key, setter_name};
use seamline_model::{CallStrategy, Key, Modifiers};

use super::name::Meaning;
use super::scope::{Link, Receiver};
use super::{Checker, Source};
use crate::body::looks_like_class;
use crate::ty::{ClassId, ClassTy, MethodId, Ty};
use crate::types::{Candidate, Sites};
use crate::world::{Home, NamedType, known};

/// Kotlin's extensions of these names take the place of `String`'s methods, and differ from them.
const HIDDEN_IN_STRING: [&str; 3] = ["format", "lines", "split"];

#[derive(Clone)]
pub(super) enum Place<'a> {
    Members(Receiver),
    /// The members of `super`.
    Inherited(Ty),
    Statics(ClassId),
    Homes(Vec<Home<'a>>),
    Constructors(ClassId),
}

#[derive(Clone)]
pub(super) struct Level<'a> {
    pub(super) place: Place<'a>,
    /// Present where extensions are looked for.
    pub(super) extended: Option<Receiver>,
    pub(super) shadow: Shadow,
}

/// Whether an implicit receiver of which we know nothing comes before a level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shadow {
    None,
    Possible,
    Certain,
}

/// A candidate with its receivers.
#[derive(Clone)]
pub(super) struct Offer {
    pub(super) candidate: Candidate,
    pub(super) dispatch: Option<Receiver>,
    pub(super) extended: Option<Receiver>,
    pub(super) strategy: CallStrategy,
    pub(super) shadow: Shadow,
}

impl<'a> From<Place<'a>> for Level<'a> {
    fn from(place: Place<'a>) -> Self {
        Self { place, extended: None, shadow: Shadow::None }
    }
}

impl<'a> Checker<'a> {
    /// `target` is what stands before the dot.
    pub(super) fn levels(&mut self, target: Option<&Meaning>, name: &'a str) -> Vec<Level<'a>> {
        let (world, key) = (self.world, Key::of(name));
        self.types.names.extend([key, Key::of(&getter_name(name))]);
        let mut levels: Vec<Level> = Vec::new();
        let constructors =
            |class: Option<ClassId>| class.map(|id| Level::from(Place::Constructors(world.unaliased(id))));
        match target {
            None => return self.unqualified_levels(name),
            Some(Meaning::Super(ty)) => levels.push(Place::Inherited(ty.clone()).into()),
            Some(Meaning::Package(path)) => {
                let scope = self.file.source.scope;
                levels.extend(constructors(world.top_level(scope, seamline_jvm_decl::type_key(Key::of(path), key))));
                levels.push(Place::Homes(world.homes_in(scope, path, name)).into());
            }
            Some(Meaning::Class(class)) => {
                levels.push(Place::Statics(*class).into());
                levels.extend(constructors(world.member_class(*class, key)));
                if let Some(object) = world.object_named(*class) {
                    self.add_levels_of(&Receiver { ty: object.into(), source: Source::Object }, name, &mut levels);
                }
            }
            Some(Meaning::Value(ty)) => {
                self.add_levels_of(&Receiver { ty: self.boxed(ty), source: Source::Written }, name, &mut levels);
                levels.extend(constructors(ty.class().and_then(|class| world.member_class(class.id, key))));
            }
        }
        levels
    }

    fn unqualified_levels(&mut self, name: &'a str) -> Vec<Level<'a>> {
        let world = self.world;
        let (mut levels, mut shadow) = (Vec::<Level>::new(), Shadow::None);
        for at in (0..self.scope.len()).rev() {
            let first = levels.len();
            let receiver = self.receiver_at(at).map(|it| Receiver { ty: self.boxed(&it.ty), ..it });
            match (&self.scope[at], &receiver) {
                (Link::Statics(class), _) => levels.push(Place::Statics(*class).into()),
                (Link::UnseenReceiver, _) => shadow = shadow.max(Shadow::Possible),
                (_, Some(receiver)) => self.add_levels_of(receiver, name, &mut levels),
                _ => {}
            }
            levels[first..].iter_mut().for_each(|level| level.shadow = shadow);
            if receiver.is_some_and(|it| matches!(it.source, Source::Introduced(_)) && self.is_opaque(&it.ty)) {
                shadow = Shadow::Certain;
            }
        }
        let mut places: Vec<Place> = self.homes_of(name).map(Place::Homes).collect();
        if let Some(NamedType::Class { id, .. }) = world.simple_type(name, &self.type_scope()) {
            let at = if world[id].is_source() { 0 } else { places.len() };
            places.insert(at, Place::Constructors(world.unaliased(id)));
        }
        let shadow = shadow.min(Shadow::Possible);
        levels.extend(places.into_iter().map(|place| Level { shadow, ..place.into() }));
        levels
    }

    /// Whether a type may have members that we cannot see.
    pub(super) fn is_opaque(&mut self, ty: &Ty) -> bool {
        let sites = self.types.sites(&self.boxed(ty));
        sites.has_unknown || sites.classes.iter().any(|class| self.world[class.id].is_nameless())
    }

    /// Its members, then the extensions that the implicit receivers have, then those at the top level.
    fn add_levels_of(&mut self, receiver: &Receiver, name: &'a str, levels: &mut Vec<Level<'a>>) {
        levels.push(Place::Members(receiver.clone()).into());
        let mut places: Vec<Place> =
            (0..self.scope.len()).rev().filter_map(|at| self.receiver_at(at)).map(Place::Members).collect();
        places.extend(self.homes_of(name).map(Place::Homes));
        levels.extend(places.into_iter().map(|place| Level { extended: Some(receiver.clone()), ..place.into() }));
    }

    fn homes_of(&mut self, name: &'a str) -> impl Iterator<Item = Vec<Home<'a>>> + use<'a> {
        let homes = self.homes.entry(name).or_insert_with(|| self.world.homes(self.file, name)).clone();
        let renamed = self.file.source.unit.kotlin.iter().flat_map(|file| &file.imported).filter(|(it, _)| it == name);
        self.types.names.extend(renamed.filter_map(|(_, path)| Some(Key::of(&getter_name(path.rsplit('.').next()?)))));
        homes.into_iter().filter(|homes| !homes.is_empty())
    }

    /// The functions of this name at a level, or with another `role` the accessors of the property.
    pub(super) fn offers(&mut self, level: &Level<'a>, name: &str, role: Role) -> Vec<Offer> {
        let world = self.world;
        let offer = |candidate, dispatch: Option<&Receiver>, strategy| Offer {
            candidate,
            dispatch: dispatch.cloned(),
            extended: level.extended.clone(),
            strategy,
            shadow: level.shadow,
        };
        let mut offers = Vec::new();
        let mut add = |this: &mut Self, sites: Sites, name: &str, dispatch: Option<&Receiver>, strategy| {
            let found = this.methods(&sites, name, role, level.extended.is_some());
            let is_reached =
                |it: &Candidate| dispatch.is_some() || world.method(it.method).modifiers.contains(Modifiers::STATIC);
            offers.extend(found.into_iter().filter(is_reached).map(|candidate| offer(candidate, dispatch, strategy)));
        };
        match &level.place {
            Place::Members(receiver) => {
                let is_written = receiver.source == Source::Written;
                let strategy = if is_written { CallStrategy::ImportMap } else { CallStrategy::ThisSuper };
                let sites = self.types.sites(&self.boxed(&receiver.ty));
                if !(receiver.ty.is_class(known::STRING) && HIDDEN_IN_STRING.contains(&name)) {
                    add(self, sites, name, Some(receiver), strategy);
                }
            }
            Place::Inherited(ty) => {
                let sites = Sites { is_super: true, ..self.types.sites(ty) };
                add(
                    self,
                    sites,
                    name,
                    Some(&Receiver { ty: ty.clone(), source: Source::This }),
                    CallStrategy::ThisSuper,
                );
            }
            Place::Statics(class) if !world[*class].is_object() => {
                add(self, ClassTy::raw(*class).into(), name, None, CallStrategy::ImportMap);
            }
            Place::Homes(homes) => {
                for Home { class, name } in homes.iter().copied() {
                    let object =
                        world[class].is_object().then(|| Receiver { ty: class.into(), source: Source::Object });
                    add(self, ClassTy::raw(class).into(), name, object.as_ref(), CallStrategy::StaticImport);
                }
            }
            Place::Constructors(class) if role == Role::Function => {
                self.types.touch(*class);
                self.types.names.insert(Key::of(CONSTRUCTOR));
                let (owner, is_diamond) = (ClassTy::raw(*class), !world[*class].params.is_empty());
                let callable = world[*class].methods_named(known::INIT).filter(|it| self.may_construct(*it));
                let candidates = callable.map(|method| Candidate { method, owner: owner.clone(), is_diamond });
                offers.extend(candidates.map(|candidate| offer(candidate, None, CallStrategy::Constructor)));
            }
            Place::Statics(_) | Place::Constructors(_) => {}
        }
        offers
    }

    fn may_construct(&self, constructor: MethodId) -> bool {
        let decl = self.world.method(constructor);
        !matches!(decl.role(), Some(Role::Overload(_) | Role::Hidden))
            && self.types.may_access(self.class, decl.modifiers, constructor.class, None)
    }

    /// The class from which access to a member of `owner` is judged: a file shares its private top-level members.
    pub(super) fn accessor_of(&self, owner: ClassId) -> ClassId {
        let is_own_facade = self.world[owner].decl.kotlin == Some(Form::Facade)
            && self.file.types().last().is_some_and(|last| last.slot == owner.slot);
        if is_own_facade { owner } else { self.class }
    }

    fn methods(&mut self, sites: &Sites, name: &str, role: Role, is_extension: bool) -> Vec<Candidate> {
        let world = self.world;
        // `headers` and `Headers` would have the same getter, and the second is a class unless a field says otherwise.
        let is_class_like = role != Role::Function && looks_like_class(name);
        let is_spelled =
            |method| world.accessed_field(method).map_or(!is_class_like, |it| world.field(it).name == name);
        let name = match role {
            Role::Getter => getter_name(name),
            Role::Setter => setter_name(name),
            _ => name.to_owned(),
        };
        let key = Key::of(&name);
        let user = sites.classes.first().map_or(self.class, |site| self.accessor_of(site.id));
        let mut found = Vec::new();
        for (key, is_renamed) in [(key, false), (renamed_key(key), true)] {
            found.extend(self.types.methods(sites, key, user, |method| {
                let decl = world.method(method);
                decl.role().is_none_or(|own| own == role)
                    && is_spelled(method)
                    && decl.is_extension() == is_extension
                    && decl.renamed_from().is_some() == is_renamed
            }));
        }
        // Two files of one name may each have a class of that name, and only its slot tells them apart.
        let is_private = |it: &Candidate| world.method(it.method).modifiers.contains(Modifiers::PRIVATE);
        found.retain(|it| !is_private(it) || world[it.method.class].outermost.slot == world[user].outermost.slot);
        found
    }
}
