//! The classes and names that the language itself refers to.

use seamline_jvm_decl::{CONSTRUCTOR, Primitive, type_key};
use seamline_model::Key;

pub(crate) const JAVA_LANG: Key = Key::constant("java.lang");

const fn lang(name: &str) -> Key {
    type_key(JAVA_LANG, Key::constant(name))
}

pub(crate) const OBJECT: Key = lang("Object");
pub(crate) const STRING: Key = lang("String");
pub(crate) const CLASS: Key = lang("Class");
pub(crate) const VOID: Key = lang("Void");
pub(crate) const ITERABLE: Key = lang("Iterable");
pub(crate) const CLONEABLE: Key = lang("Cloneable");
pub(crate) const SERIALIZABLE: Key = type_key(Key::constant("java.io"), Key::constant("Serializable"));

pub(crate) const UNIT: Key = type_key(Key::constant("kotlin"), Key::constant("Unit"));
pub(crate) const KOTLIN_CLASS: Key = type_key(Key::constant("kotlin.reflect"), Key::constant("KClass"));

pub(crate) const INIT: Key = Key::constant(CONSTRUCTOR);

/// In the order of `Primitive`.
const BOXES: [(Primitive, Key); 8] = [
    (Primitive::Boolean, lang("Boolean")),
    (Primitive::Byte, lang("Byte")),
    (Primitive::Short, lang("Short")),
    (Primitive::Char, lang("Character")),
    (Primitive::Int, lang("Integer")),
    (Primitive::Long, lang("Long")),
    (Primitive::Float, lang("Float")),
    (Primitive::Double, lang("Double")),
];

pub(crate) fn box_of(primitive: Primitive) -> Key {
    BOXES[primitive as usize].1
}

pub(crate) fn boxed_by(class: Key) -> Option<Primitive> {
    BOXES.iter().find(|(_, key)| *key == class).map(|(primitive, _)| *primitive)
}
