//! Types where they are used. What only the compiler could compute is unknown.

use oxc_ast::ast::{self as js, TSTupleElement, TSType as T, TSTypeName};
use oxc_span::GetSpan;
use seamline_lang_model::{Call, DeclId, DeclKind, Expr, ExprId, Part, Space};

use super::functions::{Callable, Code};
use super::{Lower, This, range};

type Arguments<'n, 'a> = Option<&'n js::TSTypeParameterInstantiation<'a>>;

impl Lower<'_> {
    pub(super) fn annotation(&mut self, annotation: Option<&js::TSTypeAnnotation>) -> Option<ExprId> {
        annotation.map(|it| self.ty(&it.type_annotation))
    }

    pub(super) fn ty(&mut self, ty: &js::TSType) -> ExprId {
        self.nested(ty.span(), |it| it.ty_within(ty)).unwrap_or(self.unknown)
    }

    pub(super) fn global_type(&mut self, name: &str) -> ExprId {
        self.b.add(Expr::Free(name.into(), Space::Type))
    }

    fn ty_within(&mut self, ty: &js::TSType) -> ExprId {
        let lowered = match ty {
            T::TSNullKeyword(_) | T::TSUndefinedKeyword(_) | T::TSVoidKeyword(_) | T::TSNeverKeyword(_) => {
                return self.null;
            }
            T::TSStringKeyword(_) | T::TSTemplateLiteralType(_) => return self.global_type("String"),
            T::TSLiteralType(it) if let js::TSLiteral::StringLiteral(text) = &it.literal => {
                Expr::Text(text.value.as_str().into())
            }
            T::TSLiteralType(it) => Expr::Literal(self.source(it.span).into()),
            T::TSNumberKeyword(_) | T::TSBigIntKeyword(_) => return self.global_type("Number"),
            T::TSBooleanKeyword(_) => return self.global_type("Boolean"),
            T::TSSymbolKeyword(_) => return self.global_type("Symbol"),
            T::TSTypePredicate(it) => return self.predicate(it),
            T::TSTypeReference(it) => return self.reference(&it.type_name, it.type_arguments.as_deref()),
            T::TSArrayType(it) => {
                Expr::Apply { base: self.global_type("Array"), args: vec![self.ty(&it.element_type)] }
            }
            T::TSTupleType(it) => Expr::Tuple(it.element_types.iter().map(|it| self.tuple_element(it)).collect()),
            T::TSNamedTupleMember(it) => return self.tuple_element(&it.element_type),
            T::TSUnionType(it) => Expr::Either(it.types.iter().map(|it| self.ty(it)).collect()),
            T::TSIntersectionType(it) => {
                // `Omit` keeps all members here, so whatever replaces one must be found first.
                let mut parts: Vec<_> =
                    it.types.iter().map(|it| (self.source(it.span()).starts_with("Omit<"), self.ty(it))).collect();
                parts.sort_by_key(|(omits, _)| *omits);
                Expr::All(parts.into_iter().map(|(_, part)| part).collect())
            }
            T::TSParenthesizedType(it) => return self.ty(&it.type_annotation),
            T::TSTypeOperatorType(it) => {
                let operand = self.ty(&it.type_annotation);
                return if it.operator == js::TSTypeOperatorOperator::Keyof {
                    self.global_type("String")
                } else {
                    operand
                };
            }
            T::TSThisType(_) => match self.this {
                Some(This::Object(owner) | This::Class(owner)) => Expr::This(owner),
                _ => return self.unknown,
            },
            T::TSTypeLiteral(it) => Expr::Decl(self.type_literal(it)),
            T::TSMappedType(it) => return self.mapped(it),
            T::TSConditionalType(it) => return self.conditional_type(it),
            T::TSInferType(it) => {
                self.b.bind_alias(it.type_parameter.name.name.as_str(), Space::Type, self.unknown);
                return self.unknown;
            }
            T::TSIndexedAccessType(it) => {
                let (whole, index) = (self.ty(&it.object_type), self.ty(&it.index_type));
                let whole = self.value_of_type(whole);
                Expr::TypeOf(self.part(whole, Part::Index(index)))
            }
            T::TSFunctionType(it) => {
                let (type_params, result) = (it.type_parameters.as_deref(), Some(&*it.return_type));
                return self.function_type(Callable { type_params, params: &it.params, result, code: Code::None });
            }
            T::TSConstructorType(it) => {
                let (type_params, result) = (it.type_parameters.as_deref(), Some(&*it.return_type));
                let function =
                    self.function_type(Callable { type_params, params: &it.params, result, code: Code::None });
                let made = self.declared(function).and_then(|it| self.b[it].ty).unwrap_or(self.unknown);
                let object = self.value_of_type(made);
                Expr::TypeOf(self.b.add(Expr::TypeOf(object)))
            }
            T::TSTypeQuery(it) => Expr::TypeOf(match &it.expr_name {
                js::TSTypeQueryExprName::TSImportType(import) => self.import_type(import, Space::Value),
                name => name.as_ts_type_name().map_or(self.unknown, |name| self.type_name(name, Space::Value)),
            }),
            T::TSImportType(it) => return self.import_type(it, Space::Type),
            _ => return self.unknown,
        };
        self.b.add(lowered)
    }

    fn tuple_element(&mut self, element: &TSTupleElement) -> ExprId {
        match element {
            TSTupleElement::TSOptionalType(it) => self.ty(&it.type_annotation),
            TSTupleElement::TSRestType(it) => {
                let list = self.ty(&it.type_annotation);
                let list = self.value_of_type(list);
                self.part(list, Part::Item)
            }
            _ => element.as_ts_type().map_or(self.unknown, |it| self.ty(it)),
        }
    }

    pub(super) fn reference(&mut self, name: &TSTypeName, arguments: Arguments) -> ExprId {
        if let (TSTypeName::IdentifierReference(id), Some([operand])) = (name, arguments.map(|it| &it.params[..]))
            && let operator @ ("ReturnType" | "InstanceType" | "Awaited") = id.name.as_str()
            && self.b.bound(operator, Space::Type).is_none()
        {
            let operand = self.ty(operand);
            let callee = self.value_of_type(operand);
            let value = self.b.add(match operator {
                "Awaited" => Expr::Part(callee, Part::Awaited),
                _ => Expr::Call(Box::new(Call {
                    callee,
                    args: vec![],
                    type_args: vec![],
                    is_new: operator == "InstanceType",
                })),
            });
            return self.b.add(Expr::TypeOf(value));
        }
        let base = self.type_name(name, Space::Type);
        self.applied(base, arguments)
    }

    pub(super) fn applied(&mut self, base: ExprId, arguments: Arguments) -> ExprId {
        let args = self.type_arguments(arguments);
        if args.is_empty() { base } else { self.b.add(Expr::Apply { base, args }) }
    }

    pub(super) fn type_arguments(&mut self, arguments: Arguments) -> Vec<ExprId> {
        arguments.iter().flat_map(|it| &it.params).map(|it| self.ty(it)).collect()
    }

    /// What stands before a dot is a namespace, which is bound as a value.
    pub(super) fn type_name(&mut self, name: &TSTypeName, space: Space) -> ExprId {
        match name {
            TSTypeName::IdentifierReference(it) => self.b.name(it.name.as_str(), space, it.span.start),
            TSTypeName::ThisExpression(_) => self.this(),
            TSTypeName::QualifiedName(it) => {
                let left = self.nested(it.span, |lower| lower.type_name(&it.left, Space::Value));
                self.b.member(left.unwrap_or(self.unknown), it.right.name.as_str(), space, it.right.span.start)
            }
        }
    }

    fn import_type(&mut self, it: &js::TSImportType, space: Space) -> ExprId {
        let module = self.b.import(it.source.value.as_str(), it.span.start);
        let named = match &it.qualifier {
            None => module,
            Some(js::TSImportTypeQualifier::Identifier(id)) => {
                self.b.member(module, id.name.as_str(), space, id.span.start)
            }
            Some(js::TSImportTypeQualifier::QualifiedName(_)) => self.unknown,
        };
        self.applied(named, it.type_arguments.as_deref())
    }

    /// `{ [K in keyof T]: T[K] }` is `T`. Any other is a dictionary.
    fn mapped(&mut self, it: &js::TSMappedType) -> ExprId {
        self.b.open_block();
        self.b.bind_alias(it.key.name.as_str(), Space::Type, self.unknown);
        self.ty(&it.constraint);
        let mapped = match &it.type_annotation {
            Some(T::TSIndexedAccessType(inner))
                if it.name_type.is_none() && self.source(inner.index_type.span()) == it.key.name.as_str() =>
            {
                self.ty(&inner.object_type)
            }
            Some(value) => {
                let dictionary = self.b.declare(DeclKind::Interface, "", range(it.span));
                self.index_signature(dictionary, it.span, value);
                self.b.add(Expr::Decl(dictionary))
            }
            None => self.unknown,
        };
        self.b.close_block();
        mapped
    }

    /// It is known only where one of its branches is `never`.
    fn conditional_type(&mut self, it: &js::TSConditionalType) -> ExprId {
        self.b.open_block();
        let [_, _, then, otherwise] =
            [&it.check_type, &it.extends_type, &it.true_type, &it.false_type].map(|it| self.ty(it));
        self.b.close_block();
        match (then == self.null, otherwise == self.null) {
            (_, true) => then,
            (true, false) => otherwise,
            (false, false) => self.unknown,
        }
    }

    pub(super) fn type_parameters(&mut self, owner: DeclId, parameters: Option<&js::TSTypeParameterDeclaration>) {
        for it in parameters.iter().flat_map(|it| &it.params) {
            let parameter = self.b.declare(DeclKind::TypeParameter, it.name.name.as_str(), range(it.span));
            self.b.bind(parameter, Space::Type);
            self.b[owner].type_params.push(parameter);
            let [bound, default] = [&it.constraint, &it.default].map(|it| it.as_ref().map(|it| self.ty(it)));
            self.b[parameter].ty = bound.or(default);
        }
    }
}
