//! What is known of the built-in names and of a few library modules: only how the project's types pass through them.

use std::sync::{Arc, OnceLock};

use seamline_lang_model::Unit;

use crate::lower;

/// The modules that each text stands for.
const STUBS: [(&[&str], &str); 12] = [
    (&["builtins"], include_str!("../library/builtins.prelude")),
    (&["typing", "typing_extensions", "collections.abc"], include_str!("../library/typing.prelude")),
    (&["asyncio"], include_str!("../library/asyncio.prelude")),
    (&["collections"], include_str!("../library/collections.prelude")),
    (&["concurrent.futures"], include_str!("../library/futures.prelude")),
    (&["contextlib"], include_str!("../library/contextlib.prelude")),
    (&["copy"], include_str!("../library/copy.prelude")),
    (&["dataclasses"], include_str!("../library/dataclasses.prelude")),
    (&["functools"], include_str!("../library/functools.prelude")),
    (&["itertools"], include_str!("../library/itertools.prelude")),
    (&["queue"], include_str!("../library/queue.prelude")),
    (&["sqlalchemy.orm"], include_str!("../library/sqlalchemy.prelude")),
];

static UNITS: [OnceLock<Arc<Unit>>; STUBS.len()] = [const { OnceLock::new() }; STUBS.len()];

fn unit(at: usize) -> &'static Arc<Unit> {
    let (names, text) = STUBS[at];
    UNITS[at].get_or_init(|| Arc::new(Unit { module: names[0].to_owned(), ..lower::file("", text, &[]) }))
}

pub(crate) fn prelude() -> &'static Arc<Unit> {
    unit(0)
}

pub(crate) fn stub(specifier: &str) -> Option<&'static Arc<Unit>> {
    STUBS.iter().position(|(names, _)| names.contains(&specifier)).map(unit)
}
