//! Expressions that stand for values.

use ruff_python_ast::{self as ast, BoolOp, Expr as Syntax, Operator, UnaryOp};
use ruff_text_size::Ranged;
use seamline_lang_model::{Argument, Call, Expr, ExprId, Part, Space};

use super::{Lowerer, start};

impl Lowerer<'_> {
    pub(super) fn value(&mut self, expr: &Syntax) -> ExprId {
        let value = self.plain_value(expr);
        self.as_proved(expr, value)
    }

    fn plain_value(&mut self, expr: &Syntax) -> ExprId {
        self.nested(expr, |this| this.expression(expr)).unwrap_or_else(|| self.unknown())
    }

    pub(super) fn values<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Syntax>) -> Vec<ExprId> {
        exprs.into_iter().map(|expr| self.value(expr)).collect()
    }

    fn expression(&mut self, expr: &Syntax) -> ExprId {
        let lowered = match expr {
            Syntax::Name(name) => return self.read(name),
            Syntax::Attribute(attribute) => {
                let object = self.value(&attribute.value);
                if attribute.attr.as_str() == "__class__" {
                    return self.class_of(object);
                }
                return self.b.member(object, &attribute.attr, Space::Both, start(&attribute.attr));
            }
            Syntax::Call(call) => return self.call(call),
            Syntax::Subscript(subscript) => return self.subscript(subscript),
            Syntax::Lambda(lambda) => return self.lambda(lambda),
            Syntax::BoolOp(chain) => return self.chain(chain),
            Syntax::If(choice) => return self.conditional(choice),
            Syntax::Named(named) => {
                let value = self.value(&named.value);
                self.assign(&named.target, value);
                return value;
            }
            Syntax::BinOp(binary) => {
                let (left, right) = (self.value(&binary.left), self.value(&binary.right));
                return self.operation(left, binary.op, right);
            }
            Syntax::UnaryOp(unary) => match (unary.op, self.value(&unary.operand)) {
                (UnaryOp::Not, _) => return self.builtin_value("bool"),
                (UnaryOp::USub, operand) if let Expr::Literal(number) = &self.b.unit[operand] => {
                    Expr::Literal(format!("-{number}").into())
                }
                (UnaryOp::USub, operand) => return self.special(operand, "__neg__", &[]),
                (UnaryOp::UAdd, operand) => return self.special(operand, "__pos__", &[]),
                (UnaryOp::Invert, operand) => return self.special(operand, "__invert__", &[]),
            },
            Syntax::Compare(comparison) => {
                self.values([&*comparison.left].into_iter().chain(&comparison.comparators));
                return self.builtin_value("bool");
            }
            Syntax::Await(awaited) => Expr::Part(self.value(&awaited.value), Part::Awaited),
            Syntax::Starred(spread) => Expr::Part(self.value(&spread.value), Part::Item),
            Syntax::Yield(given) => {
                let item = if let Some(item) = &given.value { self.value(item) } else { self.b.add(Expr::Null) };
                self.frame.yields.push(item);
                Expr::Unknown
            }
            Syntax::YieldFrom(given) => {
                let item = self.item_of(&given.value, false);
                self.frame.yields.push(item);
                Expr::Unknown
            }
            Syntax::Tuple(tuple) if !tuple.iter().any(Syntax::is_starred_expr) => Expr::Tuple(self.values(&tuple.elts)),
            Syntax::Tuple(ast::ExprTuple { elts, .. }) | Syntax::List(ast::ExprList { elts, .. }) => {
                Expr::List(self.values(elts))
            }
            Syntax::Set(set) => {
                let items = self.values(&set.elts);
                return self.set(items);
            }
            Syntax::Dict(dict) => return self.dict_literal(dict),
            Syntax::ListComp(ast::ExprListComp { elt, generators, .. })
            | Syntax::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                Expr::List(self.comprehension(generators, |this| vec![this.value(elt)]))
            }
            Syntax::SetComp(set) => {
                let items = self.comprehension(&set.generators, |this| vec![this.value(&set.elt)]);
                return self.set(items);
            }
            Syntax::DictComp(dict) => {
                let entry = self.comprehension(&dict.generators, |this| this.entry(dict.key.as_deref(), &dict.value));
                return self.dict(vec![entry]);
            }
            Syntax::Slice(slice) => {
                self.values([&slice.lower, &slice.upper, &slice.step].into_iter().flatten().map(|it| &**it));
                Expr::Unknown
            }
            Syntax::StringLiteral(text) => Expr::Text(text.value.to_str().into()),
            Syntax::FString(template) => self.template(template),
            Syntax::TString(template) => Expr::Concat(self.interpolated(template.value.elements())),
            Syntax::BytesLiteral(_) => return self.builtin_value("bytes"),
            Syntax::NumberLiteral(_) | Syntax::BooleanLiteral(_) => {
                Expr::Literal(self.text.get(expr.range().to_std_range()).unwrap_or_default().into())
            }
            Syntax::NoneLiteral(_) => Expr::Null,
            Syntax::EllipsisLiteral(_) | Syntax::IpyEscapeCommand(_) => Expr::Unknown,
        };
        self.b.add(lowered)
    }

    fn builtin_value(&mut self, class: &str) -> ExprId {
        self.b.builtin(class, &[])
    }

    /// Behind an alias, since a bare `TypeOf` marks a call as one of `super`.
    fn class_of(&mut self, object: ExprId) -> ExprId {
        let class = self.b.add(Expr::TypeOf(object));
        self.b.add(Expr::Alias(class, Space::Both))
    }

    fn call(&mut self, call: &ast::ExprCall) -> ExprId {
        let standard = self.standard_name(&call.func);
        match (standard.as_deref(), &call.arguments.args[..]) {
            (Some("super"), args) if let Some(class) = self.class_for_super(args) => {
                return self.b.add(Expr::Super(class));
            }
            (Some("type"), [object]) => {
                let object = self.value(object);
                return self.class_of(object);
            }
            (Some("typing.cast"), [ty, value]) => {
                let (ty, value) = (self.annotation(ty), self.value(value));
                return self.b.add(Expr::Cast { value, ty });
            }
            (_, [names]) if let Syntax::Attribute(method) = &*call.func => self.list_public_names(&method.value, names),
            _ => {}
        }
        let callee = self.plain_value(&call.func);
        let mut args: Vec<Argument> = self.values(&call.arguments.args).into_iter().map(Argument::from).collect();
        if let (Some(test @ ("isinstance" | "issubclass")), [subject, classes]) = (standard.as_deref(), &args[..]) {
            self.note_test(call, subject.value, classes.value, test == "issubclass");
        }
        for keyword in &call.arguments.keywords {
            let name = Some(keyword.arg.as_deref().unwrap_or("**").into());
            args.push(Argument { name, value: self.value(&keyword.value) });
        }
        let at = call.func.as_name_expr().map_or(start(&call.arguments), start);
        self.b.call(Call { callee, args, type_args: Vec::new(), is_new: false }, at)
    }

    pub(super) fn operation(&mut self, left: ExprId, operator: Operator, right: ExprId) -> ExprId {
        let is_text = |operand: ExprId| matches!(self.b.unit[operand], Expr::Text(_) | Expr::Concat(_));
        let lowered = match operator {
            Operator::Add if is_text(left) || is_text(right) => Expr::Concat(vec![left, right]),
            Operator::Add => Expr::Sum(vec![left, right]),
            Operator::Mod if is_text(left) => self.percent_format(left, right),
            // A union of classes, or two sets, dictionaries or flags.
            Operator::BitOr => Expr::Either(vec![left, right]),
            _ => return self.special(left, operator.dunder(), &[right]),
        };
        self.b.add(lowered)
    }

    /// Each operand of `and` and `or` runs only after those before it had one outcome.
    fn chain(&mut self, chain: &ast::ExprBoolOp) -> ExprId {
        let (mut fork, mut values) = (self.b.fork(), Vec::new());
        self.arm(&mut fork, |this| {
            for operand in &chain.values {
                values.push(this.value(operand));
                this.assume(operand, chain.op == BoolOp::And);
            }
            true
        });
        self.b.end_arm(&mut fork, true);
        self.b.join(&fork);
        // What ends an `and` early is false, and so of no use.
        let values = if chain.op == BoolOp::And { values.pop().into_iter().collect() } else { values };
        self.either(values)
    }

    fn conditional(&mut self, choice: &ast::ExprIf) -> ExprId {
        self.value(&choice.test);
        let (mut fork, mut values) = (self.b.fork(), Vec::new());
        for (holds, outcome) in [(true, &choice.body), (false, &choice.orelse)] {
            self.arm(&mut fork, |this| {
                this.assume(&choice.test, holds);
                values.push(this.value(outcome));
                true
            });
        }
        self.b.join(&fork);
        self.either(values)
    }

    pub(super) fn item_of(&mut self, items: &Syntax, is_async: bool) -> ExprId {
        let items = self.value(items);
        if !is_async {
            return self.b.add(Expr::Part(items, Part::Item));
        }
        let iterator = self.special(items, "__aiter__", &[]);
        self.special(iterator, "__anext__", &[])
    }

    fn comprehension(
        &mut self,
        loops: &[ast::Comprehension],
        item: impl FnOnce(&mut Self) -> Vec<ExprId>,
    ) -> Vec<ExprId> {
        let (mut fork, mut result) = (self.b.fork(), Vec::new());
        self.arm(&mut fork, |this| {
            for each in loops {
                let item = this.item_of(&each.iter, each.is_async);
                this.b.open_block();
                this.assign_in_block(&each.target, item);
                for test in &each.ifs {
                    this.value(test);
                    this.assume(test, true);
                }
            }
            result = item(this);
            for _ in loops {
                this.b.close_block();
            }
            false
        });
        result
    }

    fn set(&mut self, items: Vec<ExprId>) -> ExprId {
        let items = self.b.add(Expr::List(items));
        self.b.builtin("set", &[items])
    }

    fn dict_literal(&mut self, dict: &ast::ExprDict) -> ExprId {
        let entries = dict.iter().map(|item| self.entry(item.key.as_ref(), &item.value)).collect();
        self.dict(entries)
    }

    /// A key and its value. `**other` stands for any entry of that.
    fn entry(&mut self, key: Option<&Syntax>, value: &Syntax) -> Vec<ExprId> {
        if let Some(key) = key {
            return self.values([key, value]);
        }
        let other = self.value(value);
        let key = self.b.add(Expr::Part(other, Part::Item));
        vec![key, self.b.add(Expr::Part(other, Part::Index(key)))]
    }

    /// As the call `_dict([keys], [values])`, both in the order of the source.
    fn dict(&mut self, entries: Vec<Vec<ExprId>>) -> ExprId {
        let (keys, values) = entries.into_iter().map(|entry| (entry[0], entry[1])).unzip();
        let lists = [self.b.add(Expr::List(keys)), self.b.add(Expr::List(values))];
        self.b.builtin("_dict", &lists)
    }
}
