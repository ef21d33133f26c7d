//! How fields give their names to generated members: `@Accessors` and its settings.

use seamline_model::Str;

use super::{Field, Lombok, LombokConfig};
use crate::{AnnotationUse, TypeRef};

/// Each setting comes from the field, else from the nearest type around it, else from the configuration.
#[derive(Clone)]
pub(super) struct Naming {
    pub(super) is_fluent: bool,
    chain: Option<bool>,
    prefixes: Vec<Str>,
    /// `uName` gives `getuName`, as the bean specification has it.
    is_bean_spec: bool,
}

impl Naming {
    pub(super) fn configured(config: &LombokConfig) -> Self {
        Self {
            is_fluent: config.fluent == Some(true),
            chain: config.chain,
            prefixes: config.prefixes.clone(),
            is_bean_spec: config.capitalization.as_ref().is_some_and(|style| style.eq_ignore_ascii_case("beanspec")),
        }
    }

    pub(super) fn is_chained(&self) -> bool {
        self.chain.unwrap_or(self.is_fluent)
    }

    /// `set` and `name` give `setName`. Without a verb, the name stays as it is.
    pub(super) fn join(&self, verb: &str, name: &str) -> Str {
        let keeps_case = self.is_bean_spec && name.chars().nth(1).is_some_and(char::is_uppercase);
        if verb.is_empty() || keeps_case { Str::from(verb) + name } else { Str::from(verb) + &capitalized(name) }
    }

    /// A field's name without its prefix. Absent where prefixes are set and none fits.
    fn unprefixed(&self, name: &str) -> Option<Str> {
        if self.prefixes.is_empty() {
            return Some(name.into());
        }
        self.prefixes.iter().find_map(|prefix| {
            if prefix.is_empty() {
                return Some(name.into());
            }
            let mut rest = name.strip_prefix(prefix.as_str())?.chars();
            let first = rest.next()?;
            let splits_a_word = prefix.ends_with(char::is_alphabetic) && first.is_lowercase();
            (!splits_a_word).then(|| first.to_lowercase().chain(rest).collect())
        })
    }
}

impl Lombok<'_> {
    pub(super) fn naming(&self, annotations: &[AnnotationUse], outer: &Naming) -> Naming {
        let Some(accessors) = self.find(annotations, "lombok.experimental.Accessors") else { return outer.clone() };
        Naming {
            is_fluent: accessors.flag("fluent").unwrap_or(outer.is_fluent),
            chain: accessors.flag("chain").or(outer.chain),
            prefixes: accessors.texts("prefix").unwrap_or_else(|| outer.prefixes.clone()),
            is_bean_spec: outer.is_bean_spec,
        }
    }
}

impl Field {
    /// What accessors are named after. A field that fits no prefix gets none.
    pub(super) fn property_name(&self) -> Option<Str> {
        self.naming.unprefixed(&self.decl.name)
    }

    /// Its name in constructors and builders.
    pub(super) fn param_name(&self) -> Str {
        self.property_name().unwrap_or_else(|| self.decl.name.clone())
    }

    pub(super) fn is_boolean(&self) -> bool {
        self.decl.ty == TypeRef::BOOLEAN
    }
}

pub(super) fn capitalized(name: &str) -> Str {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
