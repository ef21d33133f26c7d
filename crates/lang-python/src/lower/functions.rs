//! Functions, methods, lambdas and decorators.

use std::ops::Range;

use ruff_python_ast::helpers::{body_without_leading_docstring, is_stub_body};
use ruff_python_ast::{self as ast, Expr as Syntax, Stmt};
use seamline_lang_model::{Call, DeclId, DeclKind, Expr, ExprId, ScopeKind, Space};
use seamline_model::{EntryPoint, Modifiers};

use super::imports::dotted;
use super::{Lowerer, span, start};

/// What a decorator makes of a function.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Property,
    /// A property's setter or deleter.
    Accessor,
    Static,
    OfClass,
    Abstract,
    Overload,
}

/// What a method's first parameter is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Receiver {
    None,
    Object,
    Class,
}

impl Lowerer<'_> {
    fn mark(&self, decorator: &ast::Decorator) -> Option<Mark> {
        let standard = self.standard_name(&decorator.expression);
        match (standard.as_deref(), &dotted(&decorator.expression)?[..]) {
            (Some("property" | "abc.abstractproperty" | "functools.cached_property"), _)
            // Libraries and projects have their own under these names.
            | (_, [.., "cached_property" | "classproperty" | "hybrid_property"]) => Some(Mark::Property),
            (_, [_, .., "setter" | "deleter"]) => Some(Mark::Accessor),
            (Some("staticmethod"), _) => Some(Mark::Static),
            (Some("classmethod"), _) => Some(Mark::OfClass),
            (Some("abc.abstractmethod"), _) => Some(Mark::Abstract),
            (Some("typing.overload"), _) => Some(Mark::Overload),
            _ => None,
        }
    }

    /// Of a run of overloads, only the last function exists when the program runs.
    pub(super) fn is_overload_of(&self, function: &ast::StmtFunctionDef, next: Option<&Stmt>) -> bool {
        let Some(Stmt::FunctionDef(next)) = next else { return false };
        function.name.id == next.name.id
            && function.decorator_list.iter().any(|it| self.mark(it) == Some(Mark::Overload))
    }

    /// A decorator without arguments is a call all the same.
    pub(super) fn decorate(&mut self, decl: DeclId, decorators: &[ast::Decorator]) {
        for decorator in decorators {
            let value = self.value(&decorator.expression);
            if !decorator.expression.is_call_expr() && self.mark(decorator).is_none() {
                let args = vec![self.b.add(Expr::Decl(decl)).into()];
                let context = self.b[decl].context;
                self.b.call(Call { callee: value, args, type_args: Vec::new(), is_new: false }, start(decorator));
                self.b[decl].context = context;
            }
            self.b[decl].decorators.push(value);
        }
    }

    pub(super) fn function(&mut self, function: &ast::StmtFunctionDef, overloads: &[&ast::StmtFunctionDef]) {
        let marks: Vec<Mark> = function.decorator_list.iter().filter_map(|it| self.mark(it)).collect();
        let (name, is_method) = (function.name.as_str(), self.is_in_class());
        let kind = match name {
            "__init__" if is_method => DeclKind::Constructor,
            _ if is_method && marks.contains(&Mark::Property) => DeclKind::Getter,
            _ => DeclKind::Function,
        };
        let receiver = match name {
            _ if !is_method || marks.contains(&Mark::Static) => Receiver::None,
            "__new__" | "__init_subclass__" | "__class_getitem__" => Receiver::Class,
            _ if marks.contains(&Mark::OfClass) => Receiver::Class,
            _ => Receiver::Object,
        };
        let decl = self.declare(kind, name, span(function));
        let is_accessor = is_method && marks.contains(&Mark::Accessor);
        let is_of_protocol = self.b[self.frame.decl].kind == DeclKind::Interface;
        let is_abstract = marks.contains(&Mark::Abstract)
            || (is_of_protocol && is_stub_body(body_without_leading_docstring(&function.body)));
        let head_end = function.returns.as_deref().map_or(span(&*function.parameters), span).end;
        self.b[decl].signature = self.b.one_line(start(&function.name)..head_end);
        self.b[decl].modifiers.set(Modifiers::STATIC, is_method && receiver != Receiver::Object);
        self.b[decl].modifiers.set(Modifiers::ABSTRACT, is_abstract);
        self.b[decl].entry_point =
            if is_accessor { Some(EntryPoint::LibraryOverride) } else { self.entry_point(function) };

        let outer = self.b.attribute_to(decl);
        self.decorate(decl, &function.decorator_list);
        self.b.open_block();
        self.type_parameters(decl, function.type_params.as_deref());
        let first = function.parameters.posonlyargs.iter().chain(&function.parameters.args).next();
        let first = first.filter(|_| receiver != Receiver::None);
        let this = self.b.add(Expr::This(self.frame.decl));
        // `self: T` and `cls: type[T]` are the older spelling of `Self`.
        let own_type = first.and_then(|it| it.annotation()).map(|it| it.as_subscript_expr().map_or(it, |it| &it.slice));
        if let Some(variable) = own_type.and_then(Syntax::as_name_expr).filter(|it| self.is_type_variable(&it.id))
            && (receiver == Receiver::Class || first.and_then(|it| it.annotation()).is_some_and(Syntax::is_name_expr))
        {
            self.b.bind_alias(&variable.id, Space::Both, this);
        }
        self.parameters(decl, &function.parameters, usize::from(first.is_some()));
        self.b[decl].ty = self.result(function, overloads);
        // A parameter without a type has that of the method that is overridden.
        let is_untyped = self.b[decl].params.iter().any(|&it| self.b[it].ty.is_none());
        if is_untyped && is_method && kind == DeclKind::Function && !self.b[self.frame.decl].bases.is_empty() {
            let bases = self.b.add(Expr::Super(self.frame.decl));
            self.b[decl].context = Some(self.hidden_member(bases, name));
        }
        self.body(decl, |lowerer| {
            if let Some(first) = first {
                let value = if receiver == Receiver::Class { lowerer.b.add(Expr::TypeOf(this)) } else { this };
                lowerer.b.bind_alias(first.name(), Space::Both, value);
            }
            lowerer.statements(&function.body);
        });
        self.b.close_block();
        self.b.attribute_to(outer);
        if !is_accessor {
            self.define_declared(&function.name.id, decl);
        }
    }

    /// Overloads say more than their implementation, which often declares nothing or `Any`.
    fn result(&mut self, function: &ast::StmtFunctionDef, overloads: &[&ast::StmtFunctionDef]) -> Option<ExprId> {
        let declared = function.returns.as_deref();
        let is_vague = declared.is_none_or(|it| self.standard_name(it).as_deref() == Some("typing.Any"));
        let of_overloads = overloads.iter().filter(|_| is_vague).filter_map(|overload| overload.returns.as_deref());
        let results: Vec<_> = of_overloads.chain(declared).map(|result| self.annotation(result)).collect();
        (!results.is_empty()).then(|| self.either(results))
    }

    /// Their types and defaults are read in the scope around the function.
    fn parameters(&mut self, function: DeclId, parameters: &ast::Parameters, skipped: usize) {
        for parameter in parameters.iter().skip(skipped) {
            let decl = self.b.declare_in(function, DeclKind::Parameter, parameter.name(), span(&parameter));
            let mut ty = parameter.annotation().map(|annotation| self.annotation(annotation));
            if parameter.is_variadic() {
                let item = ty.unwrap_or_else(|| self.unknown());
                if parameters.vararg.as_deref().is_some_and(|rest| span(rest) == span(&parameter)) {
                    self.b[decl].modifiers |= Modifiers::VARARGS;
                    self.b[function].modifiers |= Modifiers::VARARGS;
                    ty = Some(self.builtin_type("tuple", vec![item]));
                } else {
                    let key = self.b.add(Expr::Free("str".into(), Space::Both));
                    ty = Some(self.builtin_type("dict", vec![key, item]));
                }
            }
            self.b[decl].ty = ty;
            self.b[decl].values = self.values(parameter.default());
            self.b[function].params.push(decl);
        }
    }

    fn body(&mut self, function: DeclId, walk: impl FnOnce(&mut Self)) {
        let outer = self.b.enter(function, ScopeKind::Function);
        self.in_frame(function, |this| {
            for parameter in this.b[function].params.clone() {
                this.b.bind(parameter, Space::Both);
            }
            walk(this);
            if !this.frame.yields.is_empty() {
                let items = this.b.add(Expr::List(std::mem::take(&mut this.frame.yields)));
                this.b[function].values = vec![this.b.builtin("_generator", &[items])];
            }
        });
        self.b.leave(outer);
    }

    pub(super) fn lambda(&mut self, lambda: &ast::ExprLambda) -> ExprId {
        let decl = self.b.declare(DeclKind::Function, "", span(lambda));
        self.lambda_as(decl, lambda);
        self.b.add(Expr::Decl(decl))
    }

    /// Declares `name = lambda: ...` in a file or a class as a function, and tells whether that is what it is.
    pub(super) fn named_lambda(&mut self, name: &ast::ExprName, value: &Syntax, range: Range<u32>) -> bool {
        let Some(lambda) = value.as_lambda_expr().filter(|_| !self.is_in_function()) else { return false };
        let decl = self.declare(DeclKind::Function, &name.id, range);
        let parameters = lambda.parameters.as_deref().map(|it| self.b.one_line(span(it))).unwrap_or_default();
        self.b[decl].signature = format!("{}({parameters})", name.id);
        self.lambda_as(decl, lambda);
        self.define_declared(&name.id, decl);
        true
    }

    fn lambda_as(&mut self, decl: DeclId, lambda: &ast::ExprLambda) {
        if let Some(parameters) = &lambda.parameters {
            self.parameters(decl, parameters, 0);
        }
        self.body(decl, |this| this.b[decl].values = vec![this.value(&lambda.body)]);
    }
}
