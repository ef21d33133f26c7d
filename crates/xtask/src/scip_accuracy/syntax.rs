//! What can be called in a language, and how a call is spelled.

use scip::types::Occurrence;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    /// Functions, by `name(`.
    Plain,
    /// Also variables and fields, since they often hold functions, and also with type arguments or a template.
    Script,
    /// Also by `<Name`.
    Jsx,
}

impl Syntax {
    pub(super) fn of(path: &str) -> Self {
        match path.rsplit('.').next() {
            Some("tsx" | "jsx" | "js") => Self::Jsx,
            Some("ts" | "mts" | "cts" | "mjs" | "cjs") => Self::Script,
            _ => Self::Plain,
        }
    }

    /// Of local symbols, only those with a body count.
    pub(super) fn is_callable(self, definition: &Occurrence) -> bool {
        let symbol = &definition.symbol;
        let has_body = symbol.starts_with("local ") && !definition.enclosing_range.is_empty();
        symbol.ends_with("().") || self != Self::Plain && (symbol.ends_with('.') || has_body)
    }

    /// Takes the text of the line on either side of a name.
    pub(super) fn is_call(self, before: &str, after: &str) -> bool {
        let is_in_name = |it: char| it.is_alphanumeric() || "_$.".contains(it);
        let has_type_arguments = after.starts_with('<') && after.contains(">(");
        let is_scripts = has_type_arguments || ["?.(", "!(", "`"].iter().any(|it| after.starts_with(it));
        let opens_element = !after.starts_with('.')
            && before.trim_end_matches(is_in_name).strip_suffix('<').is_some_and(|it| !it.ends_with(is_in_name));
        after.starts_with('(') || self != Self::Plain && is_scripts || self == Self::Jsx && opens_element
    }
}
