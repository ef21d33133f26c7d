//! Functions, methods, closures and the types of functions.

use seamline_lang_model::{DeclId, DeclKind, Expr, ExprId, ScopeKind, Space};
use seamline_model::Modifiers;
use tree_sitter::Node;

use super::types::argument_member;
use super::{Lowering, entry_points};
use crate::syntax::{children, field, fields, range, start};

impl Lowering<'_> {
    pub(super) fn function_declaration(&mut self, node: Node) {
        let name = self.text(field(node, "name"));
        let function = self.declare(DeclKind::Function, name, node);
        self.function(function, node);
        if let Some(receiver) = self.builder[function].receiver.clone() {
            self.builder[function].entry_point = entry_points::of_method(name, self.builder[function].params.len());
            let value = self.builder.add(Expr::Decl(function));
            self.builder.export(&format!("{receiver}.{name}"), Space::Both, value);
        } else {
            self.builder[function].entry_point = entry_points::of_function(name, self.package, self.is_test());
            // A package may have many of these, and none can be named.
            if name != "init" {
                self.bind(function);
            }
        }
    }

    /// A closure, or a function's type.
    pub(super) fn unnamed_function(&mut self, node: Node) -> ExprId {
        let function = self.builder.declare(DeclKind::Function, "", range(node));
        self.function(function, node);
        self.builder.add(Expr::Decl(function))
    }

    pub(super) fn function(&mut self, function: DeclId, node: Node) {
        let (parameters, result, body) = (field(node, "parameters"), field(node, "result"), field(node, "body"));
        if self.builder[function].is_symbol {
            let from = field(node, "type_parameters").or(parameters).map_or(start(node), start);
            let header = self.builder.one_line(from..body.map_or(range(node).end, start));
            let header = header.replace("( ", "(").replace(", )", ")");
            self.builder[function].signature = format!("{}{header}", self.builder[function].name);
        }
        let outer = self.builder.enter(function, ScopeKind::Function);
        self.type_parameters(function, field(node, "type_parameters"));
        let receiver = children(field(node, "receiver")).first().and_then(|&it| self.receiver(function, it));
        let parameters = self.parameters(DeclKind::Parameter, parameters);
        let results = self.results(function, result);
        // No parameter's name hides a type from the others, as in `func(url string, base *url.URL)`.
        for &variable in receiver.iter().chain(&parameters).chain(&results) {
            self.bind(variable);
        }
        if parameters.last().is_some_and(|&last| self.builder[last].modifiers.contains(Modifiers::VARARGS)) {
            self.builder[function].modifiers |= Modifiers::VARARGS;
        }
        self.builder[function].params = parameters;
        for statements in children(body) {
            self.statement(statements);
        }
        self.builder.leave(outer);
    }

    // (s *Set[T])
    fn receiver(&mut self, method: DeclId, node: Node) -> Option<DeclId> {
        let mut named = field(node, "type")?;
        while matches!(named.kind(), "pointer_type" | "parenthesized_type") {
            named = *children(named).first()?;
        }
        let plain = field(named, "type").unwrap_or(named);
        let (name, base, mut args) = (self.text(plain), self.expression(plain), Vec::new());
        self.builder[method].receiver = Some(name.into());
        for (at, argument) in children(field(named, "type_arguments")).into_iter().enumerate() {
            let parameter = self.builder.declare(DeclKind::TypeParameter, self.text(argument), range(argument));
            let original =
                self.builder.add(Expr::Member { object: base, name: argument_member(at).into(), space: Space::Both });
            self.builder[parameter].ty = Some(self.builder.add(Expr::TypeOf(original)));
            self.builder[method].type_params.push(parameter);
            self.bind(parameter);
            args.push(self.builder.add(Expr::Decl(parameter)));
        }
        let receiver = self.builder.declare(DeclKind::Parameter, self.text(field(node, "name")), range(node));
        self.builder[receiver].ty =
            Some(if args.is_empty() { base } else { self.builder.add(Expr::Apply { base, args }) });
        Some(receiver)
    }

    // (a, b int, rest ...string)
    fn parameters(&mut self, kind: DeclKind, list: Option<Node>) -> Vec<DeclId> {
        let mut parameters = Vec::new();
        for group in children(list) {
            let is_variadic = group.kind() == "variadic_parameter_declaration";
            let ty = self.child(group, "type");
            let ty = if is_variadic { self.slice_of(ty) } else { ty };
            let names = fields(group, "name");
            for at in 0..names.len().max(1) {
                let parameter = self.builder.declare(kind, self.text(names.get(at).copied()), range(group));
                self.builder[parameter].ty = Some(ty);
                self.builder[parameter].modifiers.set(Modifiers::VARARGS, is_variadic);
                parameters.push(parameter);
            }
        }
        parameters
    }

    /// Gives the function its type, and returns the variables that name its results.
    fn results(&mut self, function: DeclId, result: Option<Node>) -> Vec<DeclId> {
        if result.is_some_and(|result| result.kind() != "parameter_list") {
            self.builder[function].ty = Some(self.expression(result));
            return Vec::new();
        }
        let results = self.parameters(DeclKind::Variable, result);
        let types = results.iter().filter_map(|&result| self.builder[result].ty).collect();
        self.builder[function].ty = self.one_or_tuple(types);
        results
    }

    pub(super) fn one_or_tuple(&mut self, mut items: Vec<ExprId>) -> Option<ExprId> {
        if items.len() > 1 { Some(self.builder.add(Expr::Tuple(items))) } else { items.pop() }
    }
}
