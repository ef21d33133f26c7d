//! What a Kotlin declaration has that its JVM form does not show.

use seamline_model::{Key, Str};
use serde::{Deserialize, Serialize};

use super::Builtins;
use crate::{Constant, MethodDecl, TypeDecl};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// Each name that an import brings in, with its dotted path.
    pub imported: Vec<(Str, Str)>,
    pub builtins: Builtins,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    Class,
    Object,
    Companion,
    /// It holds a file's top-level members.
    Facade,
    /// It stands for its `superclass`, which may be any type.
    Alias,
    /// The interface of a function type whose first parameter is its receiver.
    ExtensionFunction,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Callable {
    pub role: Role,
    pub is_extension: bool,
    pub is_override: bool,
    /// The name that it would have without `@JvmName`.
    pub renamed_from: Option<Str>,
    /// The field of an accessor, by position.
    pub field: Option<u32>,
    /// The parameters that have a default, by position.
    pub defaults: Vec<(u32, Constant)>,
    /// The position of the variable parameter, which need not be the last.
    pub vararg: Option<u32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    #[default]
    Function,
    PrimaryConstructor,
    Getter,
    Setter,
    /// What `@JvmOverloads` adds for Java's sake. It calls the method at this position.
    Overload(u32),
    /// Deprecated at the level that keeps any source from calling it.
    Hidden,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Inferred {
    /// The expression. It is empty for an accessor, whose type is that of its field.
    pub text: Box<str>,
    pub is_delegate: bool,
}

/// The key under which a top-level function, accessor or field is looked up.
pub const fn member_key(package: Key, name: Key) -> Key {
    package.and(name).and(Key::constant("()"))
}

/// The second key of a method that `@JvmName` renames, from the name that it would have had.
pub const fn renamed_key(name: Key) -> Key {
    name.and(Key::constant("@JvmName"))
}

pub fn capitalized(name: &str) -> String {
    let mut chars = name.chars();
    chars.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(chars).collect()
}

/// The rest of a name such as `isOpen`.
fn after_is(property: &str) -> Option<&str> {
    property.strip_prefix("is").filter(|rest| rest.starts_with(|c: char| !c.is_ascii_lowercase()))
}

pub fn getter_name(property: &str) -> String {
    after_is(property).map_or_else(|| format!("get{}", capitalized(property)), |_| property.to_owned())
}

pub fn setter_name(property: &str) -> String {
    format!("set{}", capitalized(after_is(property).unwrap_or(property)))
}

impl MethodDecl {
    pub fn role(&self) -> Option<Role> {
        self.kotlin.as_ref().map(|kotlin| kotlin.role)
    }

    pub fn is_extension(&self) -> bool {
        self.kotlin.as_ref().is_some_and(|kotlin| kotlin.is_extension)
    }

    pub fn renamed_from(&self) -> Option<&Str> {
        self.kotlin.as_ref()?.renamed_from.as_ref()
    }
}

impl TypeDecl {
    /// The names of a facade's members, as Kotlin looks them up. Any other type has none.
    pub fn top_level_names(&self) -> impl Iterator<Item = Key> {
        let facade = (self.kotlin == Some(Form::Facade)).then_some(self);
        facade.into_iter().flat_map(|facade| {
            let methods = facade.methods.iter().map(|method| method.renamed_from().unwrap_or(&method.name));
            methods.chain(facade.fields.iter().map(|field| &field.name)).map(|name| Key::of(name))
        })
    }
}
