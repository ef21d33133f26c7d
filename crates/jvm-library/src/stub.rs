//! What a compiler needs of a class file. The built-in table stores this form, so changing it means regenerating.

use seamline_jvm_decl::type_key;
use seamline_model::Key;
use serde::{Deserialize, Serialize};

/// Access flags, as in JVMS 4.1, 4.5, 4.6 and 4.7.25.
pub(crate) mod access {
    pub(crate) const PUBLIC: u16 = 0x1;
    pub(crate) const PRIVATE: u16 = 0x2;
    pub(crate) const PROTECTED: u16 = 0x4;
    pub(crate) const STATIC: u16 = 0x8;
    pub(crate) const FINAL: u16 = 0x10;
    pub(crate) const SYNCHRONIZED: u16 = 0x20;
    pub(crate) const TRANSITIVE: u16 = 0x20;
    pub(crate) const VOLATILE: u16 = 0x40;
    pub(crate) const BRIDGE: u16 = 0x40;
    pub(crate) const TRANSIENT: u16 = 0x80;
    pub(crate) const VARARGS: u16 = 0x80;
    pub(crate) const NATIVE: u16 = 0x100;
    pub(crate) const INTERFACE: u16 = 0x200;
    pub(crate) const ABSTRACT: u16 = 0x400;
    pub(crate) const SYNTHETIC: u16 = 0x1000;
    pub(crate) const ANNOTATION: u16 = 0x2000;
    pub(crate) const ENUM: u16 = 0x4000;
}

/// Signatures follow JVMS 4.7.9.1, except that a member class is always set off by `.`, so that a `$` is part of
/// a name: `Ljava/util/Map.Entry<TK;TV;>;`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Stub {
    /// Spelled as in a signature: `java/util/Map.Entry`.
    pub name: String,
    pub access: u16,
    pub is_record: bool,
    pub is_sealed: bool,
    pub signature: String,
    pub member_types: Vec<String>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Field {
    pub name: String,
    pub access: u16,
    pub signature: String,
    pub value: Option<Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Method {
    pub name: String,
    pub access: u16,
    /// With the written parameters only, and always with the `throws` clause.
    pub signature: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Value {
    /// Also a `boolean` or a `char`.
    Integer(i64),
    Float(f32),
    Double(f64),
    String(String),
}

/// What a module gives to `import module` (JLS 7.5.5).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Module {
    pub name: String,
    /// Dotted packages that every module may use.
    pub exports: Vec<String>,
    pub requires_transitive: Vec<String>,
}

/// The dotted package of `java/util/Map$Entry`, and the rest.
pub(crate) fn split_package(name: &str) -> (String, &str) {
    let (package, rest) = name.rsplit_once('/').unwrap_or(("", name));
    (package.replace('/', "."), rest)
}

impl Stub {
    pub(crate) fn key(&self) -> Key {
        let (package, name) = split_package(&self.name);
        type_key(Key::of(&package), Key::of(&name.replace('.', "$")))
    }
}
