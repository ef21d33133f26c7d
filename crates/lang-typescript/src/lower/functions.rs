//! Functions of every spelling, and their parameters.

use oxc_ast::ast::{self as js, Expression as E, Statement as S};
use oxc_span::{GetSpan, Span};
use seamline_lang_model::{DeclId, DeclKind, Expr, ExprId, Part, ScopeKind, Space};
use seamline_model::Modifiers;

use super::{Lower, This, range};
use crate::DEFAULT_EXPORT;

/// The function that is being walked.
#[derive(Clone, Copy)]
pub(super) struct Body {
    function: DeclId,
    is_async: bool,
    is_generator: bool,
}

/// What functions, arrows, methods and the types of functions have in common.
#[derive(Clone, Copy)]
pub(super) struct Callable<'n, 'a> {
    pub(super) type_params: Option<&'n js::TSTypeParameterDeclaration<'a>>,
    pub(super) params: &'n js::FormalParameters<'a>,
    pub(super) result: Option<&'n js::TSTypeAnnotation<'a>>,
    pub(super) code: Code<'n, 'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Code<'n, 'a> {
    None,
    Function(&'n js::Function<'a>),
    Arrow(&'n js::ArrowFunctionExpression<'a>),
}

impl<'n, 'a> From<&'n js::Function<'a>> for Callable<'n, 'a> {
    fn from(it: &'n js::Function<'a>) -> Self {
        let (type_params, result) = (it.type_parameters.as_deref(), it.return_type.as_deref());
        Self { type_params, params: &it.params, result, code: Code::Function(it) }
    }
}

impl<'n, 'a> Callable<'n, 'a> {
    pub(super) fn of(expression: &'n js::Expression<'a>) -> Option<Self> {
        match expression {
            E::FunctionExpression(it) => Some(Self::from(&**it)),
            E::ArrowFunctionExpression(it) => {
                let (type_params, result) = (it.type_parameters.as_deref(), it.return_type.as_deref());
                Some(Self { type_params, params: &it.params, result, code: Code::Arrow(it) })
            }
            _ => None,
        }
    }
}

pub(super) fn declared_by<'n, 'a>(statement: &'n js::Statement<'a>) -> Option<&'n js::Function<'a>> {
    match statement {
        S::FunctionDeclaration(it) => Some(it),
        S::ExportDeclaration(it) if let js::Declaration::FunctionDeclaration(it) = &it.declaration => Some(it),
        S::ExportDefaultDeclaration(it)
            if let js::ExportDefaultDeclarationKind::FunctionDeclaration(it) = &it.declaration =>
        {
            Some(it)
        }
        _ => None,
    }
}

/// For each statement, whether it is a signature of the function that follows it.
pub(super) fn overloaded<'n>(statements: &'n [js::Statement]) -> impl Iterator<Item = bool> + 'n {
    (0..statements.len()).map(|at| {
        let next = || statements.get(at + 1).and_then(declared_by);
        declared_by(&statements[at])
            .is_some_and(|it| it.body.is_none() && next().is_some_and(|next| next.name() == it.name()))
    })
}

impl Lower<'_> {
    pub(super) fn function_declaration(&mut self, it: &js::Function, start: u32) -> ExprId {
        let (name, span) =
            (it.id.as_ref().map_or(DEFAULT_EXPORT, |id| id.name.as_str()), Span::new(start, it.span.end));
        self.named_function(name, span, it.into())
    }

    /// Declares a function in the current scope.
    pub(super) fn named_function(&mut self, name: &str, span: Span, callable: Callable) -> ExprId {
        if self.b.within() == DeclId::FILE && self.constructors.contains(name) {
            return self.constructor_function(name, span, callable);
        }
        let function = self.b.declare(DeclKind::Function, name, range(span));
        let value = self.b.bind(function, Space::Value);
        self.function(function, callable, None);
        self.mark_main(function);
        value
    }

    /// A signature is no symbol of its own, but it mentions types.
    pub(super) fn overload(&mut self, callable: Callable) {
        self.function_type(callable);
    }

    pub(super) fn function_type(&mut self, callable: Callable) -> ExprId {
        let function = self.b.declare(DeclKind::Function, "", range(callable.params.span));
        self.function(function, callable, None);
        self.b.add(Expr::Decl(function))
    }

    /// The name of a function expression counts only where nothing around it has one.
    pub(super) fn lambda(&mut self, expression: &js::Expression) -> ExprId {
        let Some(callable) = Callable::of(expression) else { return self.unknown };
        let name = match expression {
            E::FunctionExpression(it) if self.b.within() == DeclId::FILE => it.id.as_ref().map(|id| id.name.as_str()),
            _ => None,
        };
        let function = self.b.declare(DeclKind::Function, name.unwrap_or_default(), range(expression.span()));
        self.function(function, callable, None);
        self.b.add(Expr::Decl(function))
    }

    /// Fills a declaration. `this` is what it is a member of, which an arrow ignores.
    pub(super) fn function(&mut self, function: DeclId, callable: Callable, this: Option<This>) {
        let (outer, known) = (self.b.enter(function, ScopeKind::Function), self.narrowed.len());
        self.type_parameters(function, callable.type_params);
        let (this, is_async, is_generator) = match callable.code {
            Code::Function(it) => {
                if let Some(id) =
                    it.id.as_ref().filter(|_| it.is_expression() && self.b[function].kind == DeclKind::Function)
                {
                    let own = self.b.add(Expr::Decl(function));
                    self.b.bind_alias(id.name.as_str(), Space::Value, own);
                }
                let declared = it.this_param.as_ref().and_then(|it| self.annotation(it.type_annotation.as_deref()));
                (declared.map(This::Typed).or(this), it.r#async, it.generator)
            }
            Code::Arrow(it) => (self.this, it.r#async, false),
            Code::None => (self.this, false, false),
        };
        let around = self.body.replace(Body { function, is_async, is_generator });
        self.with_this(this, |lower| {
            lower.parameters(function, callable.params);
            lower.b[function].ty = lower.annotation(callable.result);
            lower.code(callable.code);
        });
        if is_async && self.b[function].values.is_empty() {
            let promise = self.promise(self.null);
            self.b[function].values.push(promise);
        }
        self.body = around;
        self.narrowed.truncate(known);
        self.b.leave(outer);
        self.b[function].signature = self.signature(function, callable);
    }

    fn code(&mut self, code: Code) {
        match code {
            Code::Function(it) if let Some(body) = &it.body => _ = self.statements(&body.statements),
            Code::Arrow(it) if let Some(body) = it.body.as_function_body() => _ = self.statements(&body.statements),
            Code::Arrow(it) if let Some(value) = it.body.as_expression() => self.returned(value),
            _ => {}
        }
    }

    fn signature(&self, function: DeclId, callable: Callable) -> String {
        let start = callable.type_params.map_or(callable.params.span, |it| it.span).start;
        let text = self.b.one_line(start..callable.result.map_or(callable.params.span, |it| it.span).end);
        let text = if text.starts_with(['(', '<']) { text } else { format!("({text})") };
        format!("{}{}", self.b[function].name, text.replace("( ", "(").replace(", )", ")").replace(" )", ")"))
    }

    fn parameters(&mut self, function: DeclId, parameters: &js::FormalParameters) {
        for it in &parameters.items {
            let parameter = self.parameter(function, &it.pattern, it.type_annotation.as_deref(), &it.decorators);
            if let Some(default) = &it.initializer {
                let default = self.expression(default);
                self.b[parameter].values.push(default);
            }
            if it.has_modifier() && self.b[function].kind == DeclKind::Constructor {
                self.parameter_property(parameter, it);
            }
        }
        if let Some(it) = &parameters.rest {
            let parameter = self.parameter(function, &it.rest.argument, it.type_annotation.as_deref(), &it.decorators);
            self.b[parameter].modifiers |= Modifiers::VARARGS;
            self.b[function].modifiers |= Modifiers::VARARGS;
        }
    }

    fn parameter(
        &mut self,
        function: DeclId,
        pattern: &js::BindingPattern,
        ty: Option<&js::TSTypeAnnotation>,
        decorators: &[js::Decorator],
    ) -> DeclId {
        let name = pattern.get_binding_identifier().map_or("", |it| it.name.as_str());
        let parameter = self.b.declare(DeclKind::Parameter, name, range(pattern.span()));
        self.decorate(parameter, decorators);
        self.b[parameter].ty = self.annotation(ty);
        self.b[function].params.push(parameter);
        if name.is_empty() {
            let whole = self.b.add(Expr::Local { decl: parameter, value: None, narrowed: None });
            self.destructure(pattern, whole, js::VariableDeclarationKind::Let);
        } else {
            self.forget(name);
            self.b.bind(parameter, Space::Value);
        }
        parameter
    }

    pub(super) fn returned(&mut self, value: &js::Expression) {
        let mut value = self.expression(value);
        let Some(Body { function, is_async, is_generator: false }) = self.body else { return };
        if let Some(ty) = self.b[function].ty {
            let wanted = self.value_of_type(ty);
            self.expect_like(
                value,
                if is_async { Expr::Part(wanted, Part::Awaited) } else { Expr::Alias(wanted, Space::Value) },
            );
        }
        if is_async {
            value = self.part(value, Part::Awaited);
            value = self.promise(value);
        }
        self.b[function].values.push(value);
    }

    pub(super) fn yielded(&mut self, it: &js::YieldExpression) -> ExprId {
        if let (Some(value), Some(body)) = (&it.argument, self.body) {
            let value = self.expression(value);
            let item = if it.delegate { self.part(value, Part::Item) } else { value };
            let items = self.b.add(Expr::List(vec![item]));
            self.b[body.function].values.push(items);
        }
        self.unknown
    }
}
