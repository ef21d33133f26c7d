//! The names that an annotation gives: literals, `${placeholders}`, and the simple forms of `#{expressions}`.

use seamline_model::facts::{TypeFacts, Value};
use seamline_model::{NodeId, Part};

use super::beans::Bean;
use super::reader::{Name, Reader};

/// An expression with more values than this is unknown.
const MAX_VALUES: usize = 64;

impl Reader<'_> {
    /// `ty` has the annotation, and is what `__listener` means.
    pub(super) fn written_names(&self, values: &[Value], ty: &TypeFacts) -> Vec<Name> {
        let names = |value: &Value| match value {
            Value::Text(text) => self.resolve(text, ty),
            Value::Unknown(name) => vec![Name::unknown(name)],
            Value::Partial(parts) => joined(parts.iter().map(|part| self.written_names(part.items(), ty))),
            _ => vec![Name::unknown("annotation")],
        };
        values.iter().flat_map(names).collect()
    }

    /// As Spring does it: placeholders first, and then the expressions in the result.
    fn resolve(&self, text: &str, ty: &TypeFacts) -> Vec<Name> {
        let template = self.config.expand(text);
        let derivation = placeholder_keys(text);
        let has_expression =
            |part: &Part| matches!(part, Part::Text(text) if text.contains("#{") || text.contains("!{"));
        if !template.parts().iter().any(has_expression) {
            return vec![Name { template, derivation }];
        }
        let evaluated = template.known().and_then(|text| self.interpolate(text, ty));
        let unknown = || vec![Name::unknown(if derivation.is_empty() { text } else { &derivation })];
        evaluated.unwrap_or_else(unknown).into_iter().map(|name| name.after(&derivation)).collect()
    }

    fn interpolate(&self, mut text: &str, ty: &TypeFacts) -> Option<Vec<Name>> {
        let mut parts = Vec::new();
        while let Some((before, rest)) = text.split_once("#{") {
            let (expression, after) = split_outside_quotes(rest, '}')?;
            parts.extend([vec![Name::literal(before)], self.sum(expression, ty)?]);
            text = after;
        }
        parts.push(vec![Name::literal(text)]);
        // `!{...}` is evaluated for each message.
        (!text.contains("!{")).then(|| joined(parts))
    }

    /// `'orders-' + settings.region`
    fn sum(&self, mut expression: &str, ty: &TypeFacts) -> Option<Vec<Name>> {
        let mut terms = Vec::new();
        while let Some((term, rest)) = split_outside_quotes(expression, '+') {
            terms.push(self.term(term.trim(), ty)?);
            expression = rest;
        }
        terms.push(self.term(expression.trim(), ty)?);
        Some(joined(terms))
    }

    /// `'a,b'.split(',')`, `queue`, `queue.name`, `@settings.getTopic()`
    fn term(&self, term: &str, ty: &TypeFacts) -> Option<Vec<Name>> {
        let (term, separator) = match term.strip_suffix(')').and_then(|call| call.rsplit_once(".split(")) {
            Some((list, pattern)) => (list, Some(unquoted(pattern.trim())?.replace("\\s*", "").replace('\\', ""))),
            None => (term, None),
        };
        let names = match unquoted(term) {
            Some(text) => vec![Name::literal(text)],
            None => self.property(term.trim_start_matches('@'), ty)?.into_iter().map(|name| name.after(term)).collect(),
        };
        Some(match separator {
            Some(separator) => names.into_iter().flat_map(|name| name.split(&separator)).collect(),
            None => names,
        })
    }

    fn property(&self, path: &str, ty: &TypeFacts) -> Option<Vec<Name>> {
        let (bean, property) = path.split_once('.').unwrap_or((path, ""));
        let property = property.trim_end_matches("()");
        if !bean.chars().chain(property.chars()).all(|c| c.is_alphanumeric() || c == '_') {
            return None;
        }
        match if bean == "__listener" { Bean::Class(ty.id) } else { self.bean_named(bean, ty.id)? } {
            Bean::Class(class) | Bean::Method(_, Some(class)) => {
                let mut letters = property.chars();
                let getter = format!("get{}{}", letters.next()?.to_uppercase(), letters.as_str());
                self.results_of(self.member_of(class, &[&getter, property])?.0)
            }
            Bean::Method(method, None) if matches!(property, "" | "name" | "getName" | "actualName") => {
                self.results_of(method)
            }
            Bean::Method(..) => None,
        }
    }

    /// What a method returns, or a field starts as.
    fn results_of(&self, member: NodeId) -> Option<Vec<Name>> {
        let file = self.context.program.summary(member)?;
        let body = file.body(member)?;
        let initial = body.writes.iter().filter(|write| write.field == member).map(|write| write.value);
        let results: Vec<_> = body.returns.iter().copied().chain(initial).collect();
        let names = self.gather(body, |frame| {
            let items = results.iter().flat_map(|result| self.flow.items(&frame.value(*result)));
            items.flat_map(|item| self.names(&item)).collect()
        });
        (!names.is_empty()).then_some(names)
    }
}

/// Every concatenation of one value of each part.
fn joined(parts: impl IntoIterator<Item = Vec<Name>>) -> Vec<Name> {
    parts.into_iter().fold(vec![Name::default()], |heads, tails| {
        if heads.len() * tails.len() > MAX_VALUES {
            return vec![Name::unknown("expression")];
        }
        let join = |head: &Name, tail: &Name| {
            let template = head.template.parts().iter().chain(tail.template.parts()).cloned().collect();
            Name { template, derivation: tail.derivation.clone() }.after(&head.derivation)
        };
        heads.iter().flat_map(|head| tails.iter().map(move |tail| join(head, tail))).collect()
    })
}

/// Without their defaults, which could be secrets.
fn placeholder_keys(text: &str) -> String {
    let keys = text.split("${").skip(1).filter_map(|rest| rest.split([':', '}']).next());
    keys.map(|key| format!("${{{key}}}")).collect::<Vec<_>>().join(", ")
}

fn unquoted(text: &str) -> Option<&str> {
    ['\'', '"']
        .into_iter()
        .find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote).filter(|inner| !inner.contains(quote)))
}

fn split_outside_quotes(text: &str, separator: char) -> Option<(&str, &str)> {
    let mut is_quoted = false;
    text.split_once(|c| {
        is_quoted ^= c == '\'';
        c == separator && !is_quoted
    })
}
