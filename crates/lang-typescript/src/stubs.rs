//! Declares as much of the runtime and of some libraries as a project's own types pass through.

use std::sync::{Arc, OnceLock};

use seamline_lang_model::Unit;

use crate::parsing;

struct Stub {
    text: &'static str,
    unit: OnceLock<Arc<Unit>>,
}

impl Stub {
    const fn new(text: &'static str) -> Self {
        Self { text, unit: OnceLock::new() }
    }

    fn unit(&self) -> &Arc<Unit> {
        self.unit.get_or_init(|| Arc::new(parsing::unit("stub.ts", self.text)))
    }
}

static PRELUDE: Stub = Stub::new(include_str!("stubs/globals.prelude"));

static LIBRARIES: [(&str, Stub); 7] = [
    ("@angular/core", Stub::new(include_str!("stubs/angular-core.prelude"))),
    ("@angular/core/testing", Stub::new(include_str!("stubs/angular-testing.prelude"))),
    ("@nestjs/core", Stub::new(include_str!("stubs/nest-core.prelude"))),
    ("@nestjs/testing", Stub::new(include_str!("stubs/nest-testing.prelude"))),
    ("react", Stub::new(include_str!("stubs/react.prelude"))),
    ("rxjs", Stub::new(include_str!("stubs/rxjs.prelude"))),
    ("typeorm", Stub::new(include_str!("stubs/typeorm.prelude"))),
];

pub(crate) fn prelude() -> &'static Arc<Unit> {
    PRELUDE.unit()
}

pub(crate) fn of(specifier: &str) -> Option<&'static Arc<Unit>> {
    LIBRARIES.iter().find(|(name, _)| *name == specifier).map(|(_, stub)| stub.unit())
}
