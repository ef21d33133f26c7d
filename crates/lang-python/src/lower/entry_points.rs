//! What runs without a call in the source.

use ruff_python_ast::helpers::{is_dunder, map_callable};
use ruff_python_ast::{self as ast, Expr as Syntax};
use seamline_lang_model::DeclId;
use seamline_model::EntryPoint;

use super::Lowerer;

/// What unittest and pytest call around tests.
const TEST_HOOKS: &[&str] =
    &["test", "setUp", "tearDown", "asyncSetUp", "asyncTearDown", "setup", "teardown", "pytest_"];

impl Lowerer<'_> {
    pub(super) fn entry_point(&self, function: &ast::StmtFunctionDef) -> Option<EntryPoint> {
        let name = function.name.as_str();
        let mut decorators =
            function.decorator_list.iter().filter_map(|it| self.standard_name(map_callable(&it.expression)));
        if self.is_in_function() {
            None
        } else if is_dunder(name) {
            (name != "__init__").then_some(EntryPoint::LibraryOverride)
        } else if self.is_test_file() && TEST_HOOKS.iter().any(|hook| name.starts_with(hook)) {
            Some(EntryPoint::Test)
        } else if !self.is_in_class() && (name == "main" || self.scripts.contains(&name)) {
            Some(EntryPoint::Main)
        } else {
            decorators.find_map(|decorator| match decorator.as_str() {
                "pytest.fixture" | "pytest_asyncio.fixture" => Some(EntryPoint::Test),
                "click.command" | "click.group" => Some(EntryPoint::Main),
                "typing.override" | "atexit.register" => Some(EntryPoint::LibraryOverride),
                _ => None,
            })
        }
    }

    fn is_test_file(&self) -> bool {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        name.starts_with("test") || name.ends_with("_test.py") || name == "conftest.py"
    }

    /// `if __name__ == "__main__"` makes the file a program.
    pub(super) fn note_main_guard(&mut self, test: &Syntax) {
        if let Syntax::Compare(comparison) = test
            && comparison.left.as_name_expr().is_some_and(|name| name.id == "__name__")
            && matches!(&comparison.comparators[..], [Syntax::StringLiteral(name)] if name.value.to_str() == "__main__")
        {
            self.b[DeclId::FILE].entry_point = Some(EntryPoint::Main);
        }
    }
}
