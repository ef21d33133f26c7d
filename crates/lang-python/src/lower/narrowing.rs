//! What `isinstance` and the patterns of `match` prove.

use ruff_python_ast::{self as ast, BoolOp, Expr as Syntax, Pattern, UnaryOp};
use seamline_lang_model::{Expr, ExprId, Fork, Part};

use super::imports::dotted;
use super::{Lowerer, span, start};

impl Lowerer<'_> {
    /// Walks an arm of a branch. `walk` tells whether it reaches its end, and so does the result.
    pub(super) fn arm(&mut self, fork: &mut Fork, walk: impl FnOnce(&mut Self) -> bool) -> bool {
        let before = self.frame.proved.clone();
        let reaches_end = walk(self);
        self.frame.proved.retain(|proof| before.contains(proof));
        if !reaches_end {
            self.frame.proved = before;
        }
        self.b.end_arm(fork, reaches_end);
        reaches_end
    }

    /// Takes a test, which has been lowered, to have had this outcome.
    pub(super) fn assume(&mut self, test: &Syntax, holds: bool) {
        self.nested(test, |this| match test {
            Syntax::UnaryOp(not) if not.op == UnaryOp::Not => this.assume(&not.operand, !holds),
            Syntax::BoolOp(all) if (all.op == BoolOp::And) == holds => {
                all.values.iter().for_each(|test| this.assume(test, holds));
            }
            Syntax::Call(call) => {
                if let Some((&(value, class), subject)) =
                    this.tested.get(&start(&call.arguments)).zip(call.arguments.args.first())
                {
                    let tested = this.b.add(Expr::Tested { value, class, holds });
                    let ty = this.b.add(Expr::TypeOf(tested));
                    this.prove(subject, ty);
                }
            }
            _ => {}
        });
    }

    /// Notes the classes that a call of `isinstance` or `issubclass` names.
    pub(super) fn note_test(&mut self, call: &ast::ExprCall, value: ExprId, classes: ExprId, is_of_class: bool) {
        let ty = if let Expr::Tuple(classes) = &self.b.unit[classes] { self.either(classes.clone()) } else { classes };
        let ty = if is_of_class { self.b.add(Expr::TypeOf(ty)) } else { ty };
        self.tested.insert(start(&call.arguments), (value, ty));
    }

    fn prove(&mut self, subject: &Syntax, ty: ExprId) {
        let subject = subject.as_named_expr().map_or(subject, |named| &named.target);
        match dotted(subject).as_deref() {
            Some([name]) if self.b.variable(name).is_some_and(|it| !self.b[it].is_symbol) => self.b.narrow(name, ty),
            Some(path) => self.frame.proved.push((path.join("."), ty)),
            None => {}
        }
    }

    /// A name or a field as a test has proved it to be.
    pub(super) fn as_proved(&mut self, expr: &Syntax, value: ExprId) -> ExprId {
        if self.frame.proved.is_empty() {
            return value;
        }
        let path = dotted(expr).unwrap_or_default().join(".");
        match self.frame.proved.iter().rfind(|(proved, _)| *proved == path) {
            Some(&(_, ty)) => self.b.add(Expr::Cast { value, ty }),
            None => value,
        }
    }

    /// An assignment ends what was proved of its target, and of the fields of that.
    pub(super) fn forget(&mut self, path: &str) {
        let is_within = |proved: &str| proved.strip_prefix(path).is_some_and(|it| it.is_empty() || it.starts_with('.'));
        self.frame.proved.retain(|(proved, _)| !is_within(proved));
    }

    pub(super) fn forget_path(&mut self, target: &Syntax) {
        if let Some(path) = dotted(target).filter(|_| !self.frame.proved.is_empty()) {
            self.forget(&path.join("."));
        }
    }

    pub(super) fn case(&mut self, subject: &Syntax, value: ExprId, pattern: &Pattern) {
        let matched = self.pattern(pattern, value);
        if let Expr::Cast { ty, .. } = self.b.unit[matched]
            && matched != value
        {
            self.prove(subject, ty);
        }
    }

    /// Binds its names, and gives the value as it is once it has matched.
    fn pattern(&mut self, pattern: &Pattern, value: ExprId) -> ExprId {
        self.nested(pattern, |this| this.pattern_within(pattern, value)).unwrap_or(value)
    }

    fn pattern_within(&mut self, pattern: &Pattern, value: ExprId) -> ExprId {
        match pattern {
            Pattern::MatchValue(constant) => _ = self.value(&constant.value),
            Pattern::MatchSingleton(_) => {}
            Pattern::MatchSequence(sequence) => {
                let has_star = sequence.patterns.iter().any(Pattern::is_match_star);
                for (position, item) in (0..=u16::MAX).zip(&sequence.patterns) {
                    let part = self.b.add(Expr::Part(value, if has_star { Part::Item } else { Part::Nth(position) }));
                    self.pattern(item, part);
                }
            }
            Pattern::MatchMapping(mapping) => {
                for (key, item) in mapping.keys.iter().zip(&mapping.patterns) {
                    let key = self.value(key);
                    let part = self.b.add(Expr::Part(value, Part::Index(key)));
                    self.pattern(item, part);
                }
                self.capture(mapping.rest.as_ref(), value);
            }
            Pattern::MatchClass(class) => {
                let ty = self.value(&class.cls);
                let (object, unknown) = (self.b.add(Expr::Cast { value, ty }), self.unknown());
                for positional in &class.arguments.patterns {
                    self.pattern(positional, unknown);
                }
                for keyword in &class.arguments.keywords {
                    let field = self.hidden_member(object, &keyword.attr);
                    self.pattern(&keyword.pattern, field);
                }
                return object;
            }
            Pattern::MatchStar(rest) => {
                let items = self.b.add(Expr::List(vec![value]));
                self.capture(rest.name.as_ref(), items);
            }
            Pattern::MatchAs(named) => {
                let matched = named.pattern.as_ref().map_or(value, |inner| self.pattern(inner, value));
                self.capture(named.name.as_ref(), matched);
                return matched;
            }
            Pattern::MatchOr(any) => {
                let matched: Vec<_> = any.patterns.iter().map(|it| self.pattern(it, value)).collect();
                let class = |&it: &ExprId| if let Expr::Cast { ty, .. } = self.b.unit[it] { Some(ty) } else { None };
                if let Some(classes) = matched.iter().map(class).collect() {
                    let ty = self.either(classes);
                    return self.b.add(Expr::Cast { value, ty });
                }
            }
        }
        value
    }

    pub(super) fn capture(&mut self, name: Option<&ast::Identifier>, value: ExprId) {
        if let Some(name) = name {
            self.assign_name(&name.id, span(name), value);
        }
    }
}
