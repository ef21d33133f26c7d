//! Operations on strings.

use seamline_model::{Part, Template};

use super::Operands;
use crate::text::{Piece, braced};
use crate::value::{each, unknown};
use crate::{Flow, Outcome, Shape, Value};

#[derive(Clone, Copy)]
pub(super) enum StringOp {
    Print,
    /// Of an enum's constant.
    Name,
    NewBuilder,
    Append,
    Insert,
    Format,
    MessageFormat,
    Join,
    Replace,
    ReplacePattern,
    Lower,
    Upper,
    Trim,
    Split,
}

impl Flow<'_> {
    pub(super) fn string_op(&self, op: StringOp, operands: &Operands<'_>) -> Option<Vec<Outcome>> {
        let skipped = usize::from(!operands.has_receiver && operands.takes(0, &["java.util.Locale"]));
        let map = |text, change: fn(&str) -> String| {
            self.each_text(text, |text| self.rewritten(&text, |text| vec![Value::literal(&change(text))]))
        };
        Some(match (op, operands.values.get(skipped..)?) {
            (StringOp::NewBuilder, _) if operands.takes(0, &["int"]) => self.concat(&[]),
            (StringOp::Print | StringOp::NewBuilder, text @ ([] | [_])) | (StringOp::Append, text @ [_, _]) => {
                self.concat(text)
            }
            (StringOp::Name, [constant]) => each(self.present(constant), |shape| self.name_of(shape)),
            (StringOp::Insert, [text, at, start]) if self.known(at)? == "0" => {
                self.concat(&[start.clone(), text.clone()])
            }
            (StringOp::Format, [format, args @ ..]) => self.format(format, &self.gathered(args)),
            (StringOp::MessageFormat, [format, args @ ..]) => self.message_format(format, &self.gathered(args)),
            (StringOp::Join, [separator, items @ ..]) => {
                let items = self.gathered(items);
                self.concat(&items.into_iter().flat_map(|item| [separator.clone(), item]).skip(1).collect::<Vec<_>>())
            }
            (StringOp::Replace, [text, old, new]) => self.replace(text, &self.known(old)?, new)?,
            (StringOp::ReplacePattern, [text, pattern, new]) => match self.known(pattern)?.as_str() {
                "/$" | "/+$" | "/*$" if self.known(new)?.is_empty() => {
                    self.trim(text, |text| text, |text| text.trim_end_matches('/'))
                }
                pattern => self.replace(text, &unescaped(pattern)?, new)?,
            },
            (StringOp::Lower, [text, ..]) => map(text, str::to_lowercase),
            (StringOp::Upper, [text, ..]) => map(text, str::to_uppercase),
            (StringOp::Trim, [text]) => self.trim(text, str::trim_start, str::trim_end),
            (StringOp::Split, [text, pattern]) => {
                let separator = unescaped(&self.known(pattern)?)?;
                self.each_text(text, |text| match text.known() {
                    Some(text) => Shape::List(text.split(&separator).map(Value::literal).collect()).only(),
                    None => unknown("item"),
                })
            }
            _ => return None,
        })
    }

    /// The string, if the value can be just one.
    pub(super) fn known(&self, value: &Value) -> Option<String> {
        if let [only] = &self.printed(value)[..] { only.template.known().map(str::to_owned) } else { None }
    }

    fn name_of(&self, constant: Shape) -> Vec<Outcome> {
        match &self.names(&constant.into())[..] {
            [Some(name)] => Shape::Text(name.as_str().into()).only(),
            _ => unknown("name"),
        }
    }

    /// With the conversions of `java.util.Formatter`. One that pads or converts its argument leaves a hole.
    fn format(&self, format: &Value, args: &[Value]) -> Vec<Outcome> {
        self.each_text(format, |format| {
            let mut next = 0;
            self.rewritten(&format, |mut text| {
                let mut pieces = Vec::new();
                while let Some((before, rest)) = text.split_once('%')
                    && let Some(end) = rest.find(|letter: char| letter.is_ascii_alphabetic() || letter == '%')
                {
                    let (options, conversion) = (&rest[..end], &rest[end..=end]);
                    pieces.push(Value::literal(before));
                    pieces.push(match conversion {
                        "%" => Value::literal("%"),
                        "n" => Value::literal("\n"),
                        _ => {
                            let (position, flags) =
                                options.split_once('$').map_or((None, options), |(at, flags)| (at.parse().ok(), flags));
                            next += usize::from(position.is_none());
                            let arg = position.unwrap_or(next).checked_sub(1).and_then(|index| args.get(index));
                            arg.filter(|_| flags.is_empty() && matches!(conversion, "s" | "d" | "v"))
                                .cloned()
                                .unwrap_or_else(|| Value::unknown("value"))
                        }
                    });
                    text = &rest[end + 1..];
                }
                pieces.push(Value::literal(text));
                pieces
            })
        })
    }

    fn message_format(&self, format: &Value, args: &[Value]) -> Vec<Outcome> {
        let piece = |piece: Piece<'_>| match piece {
            Piece::Text(text) => Value::literal(text),
            Piece::Variable(index) => index
                .parse()
                .ok()
                .and_then(|index: usize| args.get(index).cloned())
                .unwrap_or_else(|| Value::unknown("value")),
        };
        self.each_text(format, |format| self.rewritten(&format, |text| braced(text).into_iter().map(piece).collect()))
    }

    fn replace(&self, text: &Value, old: &str, new: &Value) -> Option<Vec<Outcome>> {
        let pieces =
            |text: &str| text.split(old).flat_map(|kept| [new.clone(), Value::literal(kept)]).skip(1).collect();
        (!old.is_empty()).then(|| self.each_text(text, |text| self.rewritten(&text, pieces)))
    }

    fn trim(&self, text: &Value, start: fn(&str) -> &str, end: fn(&str) -> &str) -> Vec<Outcome> {
        self.each_text(text, |text| {
            let mut parts = text.parts().to_vec();
            if let Some(Part::Text(first)) = parts.first_mut() {
                *first = start(first).to_owned();
            }
            if let Some(Part::Text(last)) = parts.last_mut() {
                *last = end(last).to_owned();
            }
            Shape::Text(Template::from_iter(parts)).only()
        })
    }
}

/// The one string that a regular expression matches, if it is that simple.
fn unescaped(pattern: &str) -> Option<String> {
    let (mut text, mut letters) = (String::new(), pattern.chars());
    while let Some(letter) = letters.next() {
        text.push(match letter {
            '\\' => letters.next().filter(char::is_ascii_punctuation)?,
            '.' | '*' | '+' | '?' | '^' | '$' | '|' | '(' | '[' | '{' => return None,
            _ => letter,
        });
    }
    (!text.is_empty()).then_some(text)
}
