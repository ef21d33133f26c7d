//! Annotations, aliases and type variables. The forms of `typing` that only wrap a type are aliases in its stub.

use std::ops::Range;

use ruff_python_ast::{self as ast, Expr as Syntax, Operator, TypeParam};
use ruff_python_parser::parse_string_annotation;
use seamline_lang_model::{DeclId, DeclKind, Expr, ExprId, Space};

use super::{Lowerer, span};

/// A longer text is prose, and not a quoted type.
const LONGEST_QUOTED: usize = 1000;

/// What stands between the brackets.
pub(super) fn arguments(subscript: &ast::ExprSubscript) -> &[Syntax] {
    subscript.slice.as_tuple_expr().map_or(std::slice::from_ref(&subscript.slice), |tuple| &tuple.elts)
}

impl Lowerer<'_> {
    /// Absent for one that leaves the type to the value.
    pub(super) fn declared_type(&mut self, annotation: &Syntax) -> Option<ExprId> {
        let is_bare = matches!(self.standard_name(annotation).as_deref(), Some("typing.Final" | "typing.ClassVar"));
        (!is_bare).then(|| self.annotation(annotation))
    }

    pub(super) fn annotation(&mut self, expr: &Syntax) -> ExprId {
        let ty = self.nested(expr, |this| match expr {
            Syntax::StringLiteral(quoted) => this.quoted(quoted),
            Syntax::BinOp(union) if union.op == Operator::BitOr => {
                let members = this.annotations([&*union.left, &*union.right]);
                Some(this.either(members))
            }
            Syntax::Subscript(generic) => Some(this.generic(generic)),
            _ => match this.standard_name(expr).as_deref() {
                Some("typing.Any" | "object" | "type") => None,
                Some("typing.Self") => this.enclosing_class().map(|class| this.b.add(Expr::This(class))),
                _ => Some(this.value(expr)),
            },
        });
        ty.flatten().unwrap_or_else(|| self.unknown())
    }

    fn annotations<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Syntax>) -> Vec<ExprId> {
        exprs.into_iter().map(|expr| self.annotation(expr)).collect()
    }

    fn quoted(&mut self, quoted: &ast::ExprStringLiteral) -> Option<ExprId> {
        let is_readable =
            |it: &&ast::StringLiteral| (1..LONGEST_QUOTED).contains(&it.value.len()) && !it.flags.is_invalid();
        let parsed = parse_string_annotation(self.text, quoted.as_single_part_string().filter(is_readable)?).ok()?;
        Some(self.annotation(parsed.expr()))
    }

    /// Where a value stands, only the name before the brackets tells a type from an index.
    pub(super) fn subscript(&mut self, subscript: &ast::ExprSubscript) -> ExprId {
        let is_type =
            |name: String| name.starts_with("typing.") || ["list", "dict", "set", "tuple", "type"].contains(&&*name);
        if self.standard_name(&subscript.value).is_some_and(is_type) {
            return self.generic(subscript);
        }
        let (base, args) = (self.value(&subscript.value), self.values(arguments(subscript)));
        self.b.add(if subscript.slice.is_slice_expr() { Expr::Sum(vec![base]) } else { Expr::Apply { base, args } })
    }

    fn generic(&mut self, generic: &ast::ExprSubscript) -> ExprId {
        let lowered = match (self.standard_name(&generic.value).as_deref(), arguments(generic)) {
            (Some("typing.Union" | "typing.Optional"), members) => Expr::Either(self.annotations(members)),
            (Some("typing.Literal"), values) => Expr::Either(self.values(values)),
            (Some("typing.Annotated"), [ty, notes @ ..]) => {
                self.values(notes);
                return self.annotation(ty);
            }
            (Some("typing.Type" | "type"), [object]) => {
                let (ty, value) = (self.annotation(object), self.unknown());
                let object = self.b.add(Expr::Cast { value, ty });
                let class = self.b.add(Expr::TypeOf(object));
                Expr::TypeOf(class)
            }
            (Some("typing.Tuple" | "tuple"), [item, Syntax::EllipsisLiteral(_)]) => {
                let item = self.annotation(item);
                return self.builtin_type("tuple", vec![item]);
            }
            (Some("typing.Tuple" | "tuple"), items) => Expr::Tuple(self.annotations(items)),
            (Some("typing.Callable"), [parameters, result]) => Expr::Decl(self.callable(parameters, result)),
            (_, args) => Expr::Apply { base: self.value(&generic.value), args: self.annotations(args) },
        };
        self.b.add(lowered)
    }

    fn callable(&mut self, parameters: &Syntax, result: &Syntax) -> DeclId {
        let function = self.b.declare(DeclKind::Function, "", span(result));
        for ty in parameters.as_list_expr().into_iter().flatten() {
            let parameter = self.b.declare_in(function, DeclKind::Parameter, "", span(ty));
            self.b[parameter].ty = Some(self.annotation(ty));
            self.b[function].params.push(parameter);
        }
        self.b[function].ty = Some(self.annotation(result));
        function
    }

    pub(super) fn alias(
        &mut self,
        name: &Syntax,
        parameters: Option<&ast::TypeParams>,
        ty: &Syntax,
        range: Range<u32>,
    ) {
        let Syntax::Name(name) = name else { return };
        let alias = self.declare(DeclKind::Alias, &name.id, range.clone());
        self.b[alias].signature = self.b.one_line(span(name).start..range.end);
        self.define_declared(&name.id, alias);
        let outer = self.b.attribute_to(alias);
        self.b.open_block();
        self.type_parameters(alias, parameters);
        self.b[alias].ty = Some(self.annotation(ty));
        self.b.close_block();
        self.b.attribute_to(outer);
    }

    /// Those in brackets after a name, which are bound in the current scope.
    pub(super) fn type_parameters(&mut self, owner: DeclId, parameters: Option<&ast::TypeParams>) {
        for parameter in parameters.into_iter().flat_map(|it| it.iter()) {
            let bound = if let TypeParam::TypeVar(variable) = parameter { variable.bound.as_deref() } else { None };
            let bound =
                bound.map(|it| self.annotations(it.as_tuple_expr().map_or(std::slice::from_ref(it), |it| &it.elts)));
            let bound = bound.map(|choices| self.either(choices));
            self.type_parameter(owner, parameter.name(), span(parameter), bound);
        }
    }

    pub(super) fn type_parameter(&mut self, owner: DeclId, name: &str, range: Range<u32>, bound: Option<ExprId>) {
        let parameter = self.b.declare_in(owner, DeclKind::TypeParameter, name, range);
        self.b[parameter].ty = bound;
        self.b[owner].type_params.push(parameter);
        self.b.bind(parameter, Space::Both);
    }

    /// Declares `T = TypeVar("T")`, and tells whether that is what the assignment is.
    pub(super) fn type_variable(&mut self, name: &ast::ExprName, value: &Syntax) -> bool {
        let Syntax::Call(call) = value else { return false };
        let maker = self.standard_name(&call.func);
        if !matches!(maker.as_deref(), Some("typing.TypeVar" | "typing.ParamSpec" | "typing.TypeVarTuple")) {
            return false;
        }
        let bound = call.arguments.find_keyword("bound").map(|bound| &bound.value);
        let choices = self.annotations(call.arguments.args.iter().skip(1).chain(bound));
        let variable = self.b.declare(DeclKind::TypeParameter, &name.id, span(name));
        self.b[variable].ty = (!choices.is_empty()).then(|| self.either(choices));
        self.define_declared(&name.id, variable);
        true
    }

    pub(super) fn is_type_variable(&self, name: &str) -> bool {
        let bound = self.b.bound(name, Space::Both).map(|it| &self.b.unit[it]);
        matches!(bound, Some(&Expr::Decl(decl)) if self.b[decl].kind == DeclKind::TypeParameter)
    }
}
