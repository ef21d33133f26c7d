//! Texts that are put together from parts.

use ruff_python_ast::{self as ast, FStringPart, InterpolatedStringElement};
use seamline_lang_model::{Expr, ExprId};

use super::Lowerer;

impl Lowerer<'_> {
    pub(super) fn template(&mut self, template: &ast::ExprFString) -> Expr {
        let mut parts = Vec::new();
        for part in &template.value {
            match part {
                FStringPart::Literal(text) => parts.push(self.literal(&text.value)),
                FStringPart::FString(inner) => parts.extend(self.interpolated(inner.elements.iter())),
            }
        }
        Expr::Concat(parts)
    }

    pub(super) fn interpolated<'e>(
        &mut self,
        elements: impl Iterator<Item = &'e InterpolatedStringElement>,
    ) -> Vec<ExprId> {
        elements.map(|element| self.element(element)).collect()
    }

    fn element(&mut self, element: &InterpolatedStringElement) -> ExprId {
        match element {
            InterpolatedStringElement::Literal(text) => self.literal(&text.value),
            InterpolatedStringElement::Interpolation(hole) => {
                if let Some(format) = &hole.format_spec {
                    self.nested(hole, |this| this.interpolated(format.elements.iter()));
                }
                self.value(&hole.expression)
            }
        }
    }

    fn literal(&mut self, text: &str) -> ExprId {
        self.b.add(Expr::Text(text.into()))
    }

    /// `"/items/%s" % id`. A placeholder that names a key stands for an unknown value.
    pub(super) fn percent_format(&mut self, format: ExprId, values: ExprId) -> Expr {
        let Expr::Text(format) = self.b.unit[format].clone() else { return Expr::Concat(vec![self.unknown()]) };
        let values = if let Expr::Tuple(items) = &self.b.unit[values] { items.clone() } else { vec![values] };
        let (mut values, mut parts, mut rest) = (values.into_iter(), Vec::new(), format.as_str());
        while let Some((before, after)) = rest.split_once('%') {
            parts.push(self.literal(before));
            let keyed = after.strip_prefix('(').and_then(|key| key.split_once(')')).map(|(_, after)| after);
            let mut conversion = keyed.unwrap_or(after).trim_start_matches(|it| "0123456789#+-. ".contains(it)).chars();
            parts.push(match conversion.next() {
                Some('%') => self.literal("%"),
                _ => values.next().filter(|_| keyed.is_none()).unwrap_or_else(|| self.unknown()),
            });
            rest = conversion.as_str();
        }
        parts.push(self.literal(rest));
        Expr::Concat(parts)
    }
}
