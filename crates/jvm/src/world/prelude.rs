//! The part of Kotlin's libraries through which a project's types pass. It serves with or without their jars, whose
//! class files show neither receivers nor defaults.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use seamline_jvm_decl::kotlin::{EXTENSION_FUNCTIONS, FUNCTIONS, Form, declare, member_key};
use seamline_jvm_decl::{TypeDecl, type_key};
use seamline_model::{Key, Str};

/// Each part starts with `//- ` and the name of its file.
const SIGNATURES: &str = include_str!("prelude.txt");
const MAX_ARITY: usize = 12;

#[derive(Default)]
struct Prelude {
    /// With their packages.
    classes: FxHashMap<Key, (Str, Arc<TypeDecl>)>,
    /// The keys of the classes that hold a top-level member.
    facades: FxHashMap<Key, Vec<Key>>,
}

static PRELUDE: LazyLock<Prelude> = LazyLock::new(|| {
    let mut prelude = Prelude::default();
    let parts = SIGNATURES.split("//- ").skip(1).filter_map(|part| part.split_once('\n'));
    for unit in parts.map(|(path, text)| declare(path, text)) {
        let package = Key::of(&unit.package);
        for decl in unit.types {
            let key = type_key(package, Key::of(&decl.name));
            for name in decl.top_level_names() {
                let facades = prelude.facades.entry(member_key(package, name)).or_default();
                facades.extend((!facades.contains(&key)).then_some(key));
            }
            prelude.classes.insert(key, (unit.package.clone(), decl));
        }
    }
    for decl in (0..=MAX_ARITY).flat_map(|arity| declare("", &function_interface(arity)).types) {
        let key = |package| type_key(Key::of(package), Key::of(&decl.name));
        // It has the same name, and so is the same type: only the checker of lambdas tells the two apart.
        let extension = TypeDecl { kotlin: Some(Form::ExtensionFunction), ..(*decl).clone() };
        prelude.classes.insert(key(EXTENSION_FUNCTIONS), (FUNCTIONS.into(), Arc::new(extension)));
        prelude.classes.insert(key(FUNCTIONS), (FUNCTIONS.into(), decl.clone()));
    }
    prelude
});

fn function_interface(arity: usize) -> String {
    let each = |write: fn(usize) -> String| (1..=arity).map(write).collect::<String>();
    let (vars, params) = (each(|at| format!("P{at}, ")), each(|at| format!("p{at}: P{at}, ")));
    format!("interface Function{arity}<{vars}R> {{ fun invoke({params}): R }}")
}

pub(super) fn class(key: Key) -> Option<(Str, Arc<TypeDecl>)> {
    PRELUDE.classes.get(&key).cloned()
}

pub(super) fn facades(member: Key) -> &'static [Key] {
    PRELUDE.facades.get(&member).map_or(&[], Vec::as_slice)
}

#[test]
fn the_signatures_parse_whole() {
    assert_eq!(seamline_kotlin_syntax::parse(SIGNATURES, false).unread, []);
}
