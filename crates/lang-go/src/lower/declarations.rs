//! Variables and constants.

use seamline_lang_model::{DeclId, DeclKind, Expr, ExprId, Part};
use seamline_model::Modifiers;
use tree_sitter::Node;

use super::Lowering;
use crate::syntax::{children, field, fields, range};

/// What stands to the right of a declaration's names.
#[derive(Default)]
struct Initializer {
    ty: Option<ExprId>,
    values: Vec<ExprId>,
}

impl Lowering<'_> {
    // var a, b T = x, y
    // const ( A Kind = iota; B )
    pub(super) fn value_declaration(&mut self, node: Node) {
        let mut previous = Initializer::default();
        for spec in children(node) {
            if spec.kind() == "var_spec_list" {
                self.value_declaration(spec);
            } else {
                self.value_spec(spec, &mut previous);
            }
        }
    }

    fn value_spec(&mut self, spec: Node, initializer: &mut Initializer) {
        let (names, ty, values) = (fields(spec, "name"), field(spec, "type"), children(field(spec, "value")));
        if let ([name], [value], None, 0) = (&names[..], &values[..], ty, self.depth)
            && value.kind() == "func_literal"
        {
            let function = self.declare(DeclKind::Function, self.text(*name), spec);
            self.function(function, *value);
            return self.bind(function);
        }
        let variables: Vec<_> = names.into_iter().map(|name| self.variable(name, spec)).collect();
        // A constant that says nothing repeats the one above it.
        if ty.is_some() || !values.is_empty() {
            let ty = ty.map(|ty| self.initial_value(variables.first(), ty));
            let values = values.iter().enumerate().map(|(at, value)| self.initial_value(variables.get(at), *value));
            let values = values.collect();
            *initializer = Initializer { ty, values: self.spread(values, variables.len()) };
        }
        for (at, variable) in variables.into_iter().enumerate() {
            self.define(variable, initializer.ty, initializer.values.get(at).copied());
        }
    }

    fn variable(&mut self, name: Node, spec: Node) -> DeclId {
        let name = self.text(name);
        let variable = self.declare(DeclKind::Variable, name, spec);
        self.builder[variable].is_symbol &= name != "_";
        if self.builder[variable].is_symbol {
            self.builder[variable].signature = self.signature(name, field(spec, "type"));
            self.builder[variable].modifiers.set(Modifiers::FINAL, spec.kind() == "const_spec");
        }
        variable
    }

    /// `name Type`, without a body in braces.
    pub(super) fn signature(&self, name: &str, ty: Option<Node>) -> String {
        let ty = ty.map(|ty| self.builder.one_line(range(ty))).unwrap_or_default();
        let end = ty.match_indices('{').map(|(at, _)| at).find(|&at| !ty[at..].starts_with("{}"));
        format!("{name} {}", &ty[..end.unwrap_or(ty.len())]).trim().to_owned()
    }

    /// Calls in it belong to a variable of the package.
    fn initial_value(&mut self, variable: Option<&DeclId>, node: Node) -> ExprId {
        let owner = variable.copied().filter(|&it| self.builder[it].is_symbol).unwrap_or(self.builder.within());
        let outer = self.builder.attribute_to(owner);
        let value = self.expression(node);
        self.builder.attribute_to(outer);
        value
    }

    /// One value for each of `count` names, where a call gives several.
    pub(super) fn spread(&mut self, values: Vec<ExprId>, count: usize) -> Vec<ExprId> {
        match values[..] {
            [all] if count > 1 => {
                (0..=u16::MAX).take(count).map(|at| self.builder.add(Expr::Part(all, Part::Nth(at)))).collect()
            }
            _ => values,
        }
    }

    /// A variable keeps the type of its first value, whatever is assigned later.
    pub(super) fn define(&mut self, variable: DeclId, ty: Option<ExprId>, value: Option<ExprId>) {
        self.builder[variable].ty = ty.or_else(|| value.map(|value| self.builder.add(Expr::TypeOf(value))));
        self.bind(variable);
        if let Some(value) = value {
            self.builder.set(variable, value);
        }
    }

    pub(super) fn define_local(&mut self, name: Node, ty: Option<ExprId>, value: Option<ExprId>) {
        let variable = self.builder.declare(DeclKind::Variable, self.text(name), range(name));
        self.define(variable, ty, value);
    }
}
