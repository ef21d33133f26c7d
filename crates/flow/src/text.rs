//! Values as the strings that they print as.

use seamline_model::{Part, Str, Template};

use crate::frame::Caller;
use crate::uri::without_credentials;
use crate::value::{MAX_OUTCOMES, each, merge};
use crate::{Derivation, Flow, Object, Outcome, Shape, Value};

/// In bytes. A longer string is neither a URL nor a topic.
const MAX_LENGTH: usize = 2000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Text {
    pub template: Template,
    pub derivation: Derivation,
}

impl Flow<'_> {
    /// Each string that a value may print as, less any `user:password@`. Never empty.
    pub fn texts(&self, value: &Value) -> Vec<Text> {
        let masked = |text: Text| Text { template: without_credentials(text.template), ..text };
        self.printed(value).into_iter().map(masked).collect()
    }

    /// The same for a URI template, whose `{variables}` are taken in order, or from one list or map. Those that are
    /// not given are holes.
    pub fn expand(&self, url: &Value, variables: &[Value]) -> Vec<Text> {
        self.texts(&self.expanded(url, variables).into())
    }

    /// The name of each constant that a value may be, or the string itself. Never empty.
    pub fn names(&self, value: &Value) -> Vec<Option<Str>> {
        let names = each(self.present(value), |shape| match shape {
            Shape::Constant(constant) => Shape::Text(constant.name.as_str().into()).only(),
            Shape::Object(Object { constant: Some(id), .. }) => {
                Shape::Text(self.project.name(id).as_str().into()).only()
            }
            other => other.only(),
        });
        let name =
            |outcome: Outcome| if let Shape::Text(text) = outcome.shape { text.known().map(Str::from) } else { None };
        names.into_iter().map(name).collect()
    }

    pub(crate) fn printed(&self, value: &Value) -> Vec<Text> {
        let outcomes = each(self.present(value), |shape| match shape {
            Shape::Object(object) => self.print_object(object),
            other => Shape::Text(print(other)).only(),
        });
        outcomes
            .into_iter()
            .map(|outcome| Text { template: print(outcome.shape), derivation: outcome.derivation })
            .collect()
    }

    fn print_object(&self, object: Object) -> Vec<Outcome> {
        let project = &self.project;
        let prints =
            |member: &_| project.symbol(*member).is_some_and(|symbol| symbol.name == "toString" && symbol.arity == 0);
        if let Some(code) = project.members(object.class).find(prints).and_then(|method| project.code(method)) {
            let (from, this) = (self.open(code.clone()), Some(Shape::Object(object).into()));
            let frame = self.frame(code, Caller::Known { from, this, args: Vec::new(), is_context: false });
            return self.outcomes(&Value::any_of(frame.body().returns.iter().map(|result| frame.value(*result))));
        }
        Shape::Text(object.constant.map_or_else(|| Template::hole("value"), |id| project.name(id).as_str().into()))
            .only()
    }

    /// A part with too many values is a hole, so that the other parts stay known.
    pub(crate) fn concat(&self, parts: &[Value]) -> Vec<Outcome> {
        let mut wholes = vec![Text { template: Template::default(), derivation: Derivation::default() }];
        for part in parts {
            let mut texts = self.printed(part);
            let longest = |texts: &[Text]| texts.iter().map(|text| length(&text.template)).max().unwrap_or(0);
            let is_too_long = longest(&wholes) + longest(&texts) > MAX_LENGTH;
            if is_too_long || wholes.len() * texts.len() > MAX_OUTCOMES {
                texts = vec![Text { template: Template::hole("value"), derivation: Derivation::default() }];
            }
            let joined = |whole: &Text, text: &Text| Text {
                template: joined(&whole.template, &text.template),
                derivation: whole.derivation.and(&text.derivation),
            };
            wholes = wholes.iter().flat_map(|whole| texts.iter().map(|text| joined(whole, text))).collect();
            if is_too_long {
                break;
            }
        }
        merge(wholes.into_iter().map(|text| Outcome { shape: Shape::Text(text.template), derivation: text.derivation }))
    }

    /// Goes on from each string that a value may print as.
    pub(crate) fn each_text(&self, value: &Value, mut next: impl FnMut(Template) -> Vec<Outcome>) -> Vec<Outcome> {
        merge(self.printed(value).into_iter().flat_map(|text| crate::value::via(&text.derivation, next(text.template))))
    }

    /// Replaces each text of a template with the values into which `split` cuts it.
    pub(crate) fn rewritten(&self, template: &Template, mut split: impl FnMut(&str) -> Vec<Value>) -> Vec<Outcome> {
        let pieces = template.parts().iter().flat_map(|part| match part {
            Part::Text(text) => split(text),
            Part::Hole(name) => vec![Value::unknown(name)],
        });
        self.concat(&pieces.collect::<Vec<_>>())
    }

    pub(crate) fn expanded(&self, url: &Value, variables: &[Value]) -> Vec<Outcome> {
        self.each_text(url, |template| {
            let (mut position, mut is_in_query) = (0, false);
            self.rewritten(&template, |text| {
                let mut pieces = Vec::new();
                for piece in braced(text) {
                    pieces.push(match piece {
                        Piece::Text(text) => {
                            is_in_query |= text.contains('?');
                            Value::literal(text)
                        }
                        Piece::Variable(variable) => {
                            let name = variable.split(':').next().unwrap_or(variable).trim();
                            position += 1;
                            // A query does not choose the route, so its values are not worth following.
                            if is_in_query {
                                Value::unknown(name)
                            } else {
                                self.variable(variables, position - 1, name)
                            }
                        }
                    });
                }
                pieces
            })
        })
    }

    fn variable(&self, variables: &[Value], position: usize, name: &str) -> Value {
        let given = match variables {
            [only] => each(self.present(only), |shape| match shape {
                Shape::Map(entries) => self.lookup(&entries, &Value::literal(name), None),
                Shape::List(items) => self.outcomes(items.get(position).unwrap_or(&Value::unknown(name))),
                other => if position == 0 { other } else { Shape::Null }.only(),
            }),
            _ => variables.get(position).map(|value| self.present(value)).unwrap_or_default(),
        };
        let or_hole = |shape| match shape {
            Shape::Null | Shape::Call(_) => Shape::Unknown(name.into()).only(),
            other => other.only(),
        };
        crate::evaluate::named(name, each(given, or_hole)).into()
    }
}

fn print(shape: Shape) -> Template {
    match shape {
        Shape::Text(template) => template,
        Shape::Uri(uri) => uri.template(),
        Shape::Unknown(name) => Template::hole(name),
        Shape::Constant(constant) => Template::hole(constant.name),
        Shape::Call(call) if !call.is_new() && call.name() != "toString" => Template::hole(call.name()),
        _ => Template::hole("value"),
    }
}

fn length(template: &Template) -> usize {
    let length = |part: &Part| match part {
        Part::Text(text) => text.len(),
        Part::Hole(name) => name.len() + 2,
    };
    template.parts().iter().map(length).sum()
}

pub(crate) fn joined(start: &Template, end: &Template) -> Template {
    start.parts().iter().chain(end.parts()).cloned().collect()
}

pub(crate) enum Piece<'t> {
    Text(&'t str),
    Variable(&'t str),
}

/// Cuts a text at its `{variables}`, which may hold braces of their own: `{id:\d{3}}`.
pub(crate) fn braced(text: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut done, mut open, mut depth) = (Vec::new(), 0, 0, 0_usize);
    for (at, brace) in text.match_indices(['{', '}']) {
        if brace == "{" {
            open = if depth == 0 { at } else { open };
            depth += 1;
        } else if depth > 0 {
            depth -= 1;
            if depth == 0 {
                pieces.extend([Piece::Text(&text[done..open]), Piece::Variable(&text[open + 1..at])]);
                done = at + 1;
            }
        }
    }
    pieces.push(Piece::Text(&text[done..]));
    pieces
}
