//! What is known of each framework. To teach Seamline a type, add a row to its framework's file; to add a
//! framework, add a file and list it in `FRAMEWORKS`.

mod jakarta;
mod lombok;
mod mappers;
mod messaging;
mod platform;
mod quartz;
mod spring;
mod spring_cloud;
mod spring_data;
mod spring_web;
mod testing;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use seamline_model::facts::TypeUse;
use seamline_model::{Capability, EntryPoint, Precedence, Role};

const FRAMEWORKS: &[&[Row]] = &[
    jakarta::ROWS,
    lombok::ROWS,
    mappers::ROWS,
    messaging::ROWS,
    platform::ROWS,
    quartz::ROWS,
    spring::ROWS,
    spring_cloud::ROWS,
    spring_data::ROWS,
    spring_web::ROWS,
    testing::ROWS,
];

/// Where a declaration mentions a framework's type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Annotation,
    Supertype,
    /// As the type of a field or parameter.
    Dependency,
}

/// What such a mention says of the declaration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Role(Role),
    /// On a method, it is the capability of the method's type.
    Capability(Capability),
    /// The framework calls this method.
    Entry(EntryPoint),
    /// The class makes its module a deployable.
    Application,
    /// The container builds this class, and fills its constructor unasked.
    Bean,
    /// The container fills this field, or the parameters of this method or constructor.
    Inject,
    /// The type is no bean, though its supertypes suggest one.
    NoBean,
    /// How the bean ranks among those that fit.
    Precedence(Precedence),
    /// The bean exists only under some profile or condition.
    Conditional,
    /// The annotation tells beans of one type apart, by its value or by its own type.
    Qualifier,
    /// The bean is looked up by name first.
    ByName,
    /// The container supplies every bean that fits, not one.
    Collection,
    /// What is injected here is a configured value, not a bean.
    Setting,
    /// The fields of this class, or of what this method returns, are filled from the configuration.
    BindsSettings,
    /// The container supplies beans of this type's last type argument.
    Wrapper,
    /// The class's constructor is generated from its fields.
    GeneratesConstructor,
    /// The class's mapped methods are served.
    ServesMappings,
    /// Maps requests with this verb.
    Maps(&'static str),
    /// Maps requests with the verbs in its `method` element, or with any.
    MapsAny,
    /// JAX-RS's `@Path`.
    ResourcePath,
    /// Makes a JAX-RS method answer this verb, or else the one in its `value`.
    ResourceVerb(Option<&'static str>),
    /// The class serves routes that are not read. With what it is, as a phrase.
    ServesUnread(&'static str),
    /// `@FeignClient`.
    FeignClient,
    /// Feign's own mapping of a method.
    RequestLine,
    /// Maps a method of one of Spring's HTTP interfaces.
    Exchange,
    /// Has Spring make clients of HTTP interfaces.
    ImportsHttpServices,
    /// MicroProfile's `@RegisterRestClient`.
    RegistersRestClient,
    /// A handler that takes or returns this type is served by WebFlux.
    Reactive,
}

impl Meaning {
    pub(crate) fn role(self) -> Option<Role> {
        if let Self::Role(role) = self { Some(role) } else { None }
    }

    pub(crate) fn capability(self) -> Option<Capability> {
        if let Self::Capability(capability) = self { Some(capability) } else { None }
    }

    pub(crate) fn entry_point(self) -> Option<EntryPoint> {
        match self {
            Self::Entry(entry_point) => Some(entry_point),
            Self::Maps(_) | Self::MapsAny | Self::ResourcePath | Self::ResourceVerb(_) => Some(EntryPoint::Handler),
            Self::Inject | Self::Setting => Some(EntryPoint::Injection),
            _ => None,
        }
    }
}

const HANDLER: Meaning = Meaning::Entry(EntryPoint::Handler);
const LIFECYCLE: Meaning = Meaning::Entry(EntryPoint::Lifecycle);
const COMPONENT: &[Meaning] = &[Meaning::Role(Role::Component), Meaning::Bean];
pub(crate) const HTTP_CLIENT: &[Meaning] = &[Meaning::Role(Role::Client), Meaning::Capability(Capability::HttpClient)];
const LISTENER: &[Meaning] = &[Meaning::Entry(EntryPoint::Listener), Meaning::Capability(Capability::MessageListener)];
const SCHEDULED: &[Meaning] = &[Meaning::Entry(EntryPoint::Scheduled), Meaning::Capability(Capability::ScheduledTask)];

/// Types of one package that mean the same. A `jakarta` package stands for its `javax` twin too.
struct Row {
    place: Place,
    package: &'static str,
    names: &'static [&'static str],
    meanings: &'static [Meaning],
}

const fn annotation(package: &'static str, names: &'static [&'static str], meanings: &'static [Meaning]) -> Row {
    Row { place: Place::Annotation, package, names, meanings }
}

const fn supertype(package: &'static str, names: &'static [&'static str], meanings: &'static [Meaning]) -> Row {
    Row { place: Place::Supertype, package, names, meanings }
}

const fn dependency(package: &'static str, names: &'static [&'static str], meanings: &'static [Meaning]) -> Row {
    Row { place: Place::Dependency, package, names, meanings }
}

impl Row {
    /// A type that was not found may come from any wildcard import, and is taken at its simple name.
    fn is_in_package_of(&self, ty: &TypeUse) -> bool {
        let Some((package, _)) = ty.name.rsplit_once('.') else { return ty.id.is_none() };
        let twin = package.strip_prefix("javax.");
        package == self.package || twin.is_some() && twin == self.package.strip_prefix("jakarta.")
    }
}

static BY_SIMPLE_NAME: LazyLock<FxHashMap<&str, Vec<&Row>>> = LazyLock::new(|| {
    let mut rows: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for row in FRAMEWORKS.iter().copied().flatten() {
        for name in row.names {
            rows.entry(*name).or_default().push(row);
        }
    }
    rows
});

pub(crate) fn meanings(place: Place, ty: &TypeUse) -> impl Iterator<Item = Meaning> {
    let rows = BY_SIMPLE_NAME.get(ty.simple_name()).into_iter().flatten();
    rows.filter(move |row| row.place == place && row.is_in_package_of(ty)).flat_map(|row| row.meanings).copied()
}
