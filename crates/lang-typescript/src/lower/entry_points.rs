//! What runs without a call in the project.

use oxc_ast::ast::{self as js, Expression as E};
use oxc_span::GetSpan;
use seamline_lang_model::{Argument, BaseKind, DeclId, DeclKind};
use seamline_model::EntryPoint;

use super::{Lower, range};

/// Methods that the runtime calls on any object.
const PROTOCOL: &[&str] = &["toString", "toJSON", "valueOf", "then"];

/// Methods that Angular and NestJS call on any class.
const HOOKS: &[&str] = &[
    "ngOnInit",
    "ngOnChanges",
    "ngOnDestroy",
    "ngDoCheck",
    "ngAfterViewInit",
    "ngAfterViewChecked",
    "ngAfterContentInit",
    "ngAfterContentChecked",
    "onModuleInit",
    "onModuleDestroy",
    "onApplicationBootstrap",
    "onApplicationShutdown",
    "beforeApplicationShutdown",
];

/// Methods that React and browsers call on a subclass of theirs.
const SUBCLASS_HOOKS: &[&str] = &[
    "render",
    "componentDidMount",
    "componentDidUpdate",
    "componentDidCatch",
    "componentWillUnmount",
    "shouldComponentUpdate",
    "getDerivedStateFromProps",
    "getDerivedStateFromError",
    "connectedCallback",
    "disconnectedCallback",
    "attributeChangedCallback",
];

impl Lower<'_> {
    pub(super) fn mark_main(&mut self, function: DeclId) {
        if self.b[function].name == "main" && self.b[function].parent == DeclId::FILE {
            self.b[function].entry_point = Some(EntryPoint::Main);
        }
    }

    pub(super) fn mark_protocol(&mut self, owner: DeclId, method: DeclId) {
        let name = self.b[method].name.as_str();
        let is_subclass = self.b[owner].bases.iter().any(|base| base.kind == BaseKind::Extends);
        let is_called = name.starts_with("[Symbol.")
            || PROTOCOL.contains(&name)
            || HOOKS.contains(&name)
            || is_subclass && SUBCLASS_HOOKS.contains(&name);
        if is_called && self.b[method].kind.is_callable() {
            self.b[method].entry_point = Some(EntryPoint::LibraryOverride);
        }
    }

    /// The function in `it("title", () => {})` is a symbol of its own, with the title as its signature.
    pub(super) fn mark_test(&mut self, call: &js::CallExpression, args: &[Argument]) {
        let Some(title @ (js::Argument::StringLiteral(_) | js::Argument::TemplateLiteral(_))) = call.arguments.first()
        else {
            return;
        };
        let function = args.iter().find_map(|it| self.declared_as(it.value, DeclKind::Function));
        let Some((function, runner)) = function.zip(test_runner(&call.callee)) else { return };
        if self.enclosing().all(|it| self.b[it].name.is_empty()) {
            self.b[function].signature = format!("{runner}({})", self.b.one_line(range(title.span())));
            self.b[function].name = "<anon>".into();
            self.b[function].entry_point = Some(EntryPoint::Test);
        }
    }
}

/// `it` and `test`, also with `.only`, `.skip` or `.each(…)`.
fn test_runner<'a>(mut callee: &js::Expression<'a>) -> Option<&'a str> {
    loop {
        callee = match callee {
            E::Identifier(id) => return Some(id.name.as_str()).filter(|name| ["it", "test"].contains(name)),
            E::StaticMemberExpression(it) if !["describe", "step"].contains(&it.property.name.as_str()) => &it.object,
            E::CallExpression(it) => &it.callee,
            E::TaggedTemplateExpression(it) => &it.tag,
            _ => return None,
        };
    }
}
