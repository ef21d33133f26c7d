//! Walks a file's tree once, gives each expression a type, and records what each name and call is bound to.

mod argument;
mod call;
mod completion;
mod creation;
mod declaration;
mod expression;
mod lambda;
mod method_ref;
mod name;
mod operator;
mod overload;
mod pairing;
mod pattern;
mod statement;

use seamline_java_syntax::ast;
use seamline_jvm_decl::{Lowering, TypeRef, type_ref};
use seamline_model::{CallStrategy, EdgeKind, Key, Str, UnresolvedReason};

use crate::ty::{ClassId, FieldId, MethodId, Ty};
use crate::types::Types;
use crate::world::{LocalTypes, SourceFile, Symbol, TypeScope, World};
use argument::Argument;
pub(crate) use name::{Access, looks_like_class};
pub(crate) use pairing::{Paired, pair_members};

/// What a file's bodies are bound to, in no particular order.
#[derive(Default)]
pub(crate) struct Bindings {
    pub(crate) uses: Vec<Use>,
    pub(crate) calls: Vec<BoundCall>,
    /// Local and anonymous classes, each with the member around it.
    pub(crate) local_classes: Vec<(ClassId, Symbol)>,
    /// The static class of each argument that has one, by the offset of its end.
    pub(crate) argument_classes: Vec<(u32, ClassId)>,
    /// The ends of the right operands of each `+`, and the left ones of each `+=`, that may join strings.
    pub(crate) joined_operands: Vec<u32>,
    /// Where each expression whose type cannot hold text starts and ends. Kept only for an ordered summary.
    pub(crate) textless: Option<Vec<(u32, u32)>>,
    /// What a Kotlin call, property or `this` leaves unwritten, by its offset.
    pub(crate) passings: Vec<(u32, crate::kotlin::Passing)>,
}

/// A use of a type or a field.
pub(crate) struct Use {
    pub(crate) kind: EdgeKind,
    pub(crate) from: Symbol,
    pub(crate) to: Symbol,
    pub(crate) at: u32,
}

pub(crate) struct BoundCall {
    pub(crate) from: Symbol,
    pub(crate) at: u32,
    /// Absent for a method reference.
    pub(crate) arg_count: Option<u16>,
    pub(crate) is_spread: bool,
    /// The class in which the callee was looked up.
    pub(crate) receiver: Option<ClassId>,
    pub(crate) is_super: bool,
    /// The field that the receiver names, as `name` or `this.name`.
    pub(crate) field: Option<FieldId>,
    pub(crate) callee: Callee,
}

#[derive(Clone)]
pub(crate) enum Callee {
    Method(MethodId, CallStrategy),
    /// Some method of this name in a library's class.
    Opaque(ClassId, Str),
    /// Without `candidates`, the receiver could be anything.
    Unresolved {
        name: Str,
        receiver: ast::Span,
        reason: UnresolvedReason,
        candidates: Option<Vec<MethodId>>,
    },
}

/// What is in scope at a point. A lambda keeps a copy, since its body is checked after the call around it.
#[derive(Clone)]
struct Env {
    class: ClassId,
    /// The member to which edges from here belong.
    owner: Symbol,
    /// The innermost link of `Checker::links`.
    link: Option<u32>,
    types: LocalTypes,
}

/// Scopes form a tree that only grows, so that keeping one is keeping an index.
struct Link {
    outer: Option<u32>,
    declares: Declares,
}

enum Declares {
    Local(Key, Ty),
    FieldsOf(ClassId),
}

/// Where `return` or `yield` sends its value.
enum Results<'a> {
    Expected(Ty),
    /// The target of a lambda or a switch expression is applied later.
    Collected(Vec<Argument<'a>>),
}

struct Checker<'a> {
    world: &'a World<'a>,
    file: &'a SourceFile,
    lowering: &'a Lowering<'a>,
    types: Types<'a>,
    env: Env,
    links: Vec<Link>,
    returns: Results<'a>,
    yields: Results<'a>,
    bindings: Bindings,
}

pub(crate) fn check<'a>(
    world: &'a World<'a>,
    file: &'a SourceFile,
    tree: &'a ast::CompilationUnit<'a>,
    lowering: &'a Lowering<'a>,
    notes_textless: bool,
) -> (Bindings, Types<'a>) {
    let types = Types::new(world, file.source.scope);
    let Some(&class) = file.types().first() else { return (Bindings::default(), types) };
    let mut checker = Checker {
        world,
        file,
        lowering,
        types,
        env: Env { class, owner: Symbol::Class(class), link: None, types: LocalTypes::default() },
        links: Vec::new(),
        returns: Results::Expected(Ty::Unknown),
        yields: Results::Expected(Ty::Unknown),
        bindings: Bindings { textless: notes_textless.then(Vec::new), ..Bindings::default() },
    };
    for (decl, class) in tree.types.iter().zip(file.types()) {
        checker.type_declaration(decl, *class);
    }
    (checker.bindings, checker.types)
}

impl Checker<'_> {
    fn declare(&mut self, declares: Declares) {
        self.links.push(Link { outer: self.env.link, declares });
        self.env.link = Some(self.links.len() as u32 - 1);
    }

    fn declare_local(&mut self, name: &str, ty: Ty) {
        self.declare(Declares::Local(Key::of(name), ty));
    }

    /// What `walk` declares goes out of scope after it.
    fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.within(self.env.clone(), walk)
    }

    fn within<T>(&mut self, env: Env, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.env, env);
        let result = walk(self);
        self.env = outer;
        result
    }

    fn type_scope(&self) -> TypeScope<'_> {
        TypeScope { locals: &self.env.types, ..TypeScope::body(self.env.class) }
    }

    /// Resolves a type that is written in a body, and records the classes that it names.
    fn written_type(&mut self, ty: &ast::Type) -> Ty {
        match ty {
            ast::Type::Primitive(primitive) => Ty::Primitive((*primitive).into()),
            ast::Type::Inferred => Ty::Unknown,
            ast::Type::Intersection(parts) => {
                Ty::Intersection(parts.iter().map(|part| self.written_type(part)).collect())
            }
            ast::Type::Union(parts) => {
                let parts: Vec<Ty> = parts.iter().map(|part| self.written_type(part)).collect();
                self.types.lub(&parts)
            }
            _ => {
                let written: TypeRef = type_ref(ty);
                let resolved = self.world.resolve(&written, &self.type_scope());
                self.types.note_names(&written);
                self.mention(&resolved, offset_of(ty));
                resolved
            }
        }
    }

    fn written_types(&mut self, types: &[ast::Type]) -> Vec<Ty> {
        types.iter().map(|ty| self.written_type(ty)).collect()
    }

    fn mention(&mut self, ty: &Ty, at: u32) {
        let world = self.world;
        world.each_written_class(ty, &mut |class| self.record(EdgeKind::References, Symbol::Class(class), at));
    }

    fn record(&mut self, kind: EdgeKind, to: Symbol, at: u32) {
        self.bindings.uses.push(Use { kind, from: self.env.owner, to, at });
    }
}

fn offset_of(ty: &ast::Type) -> u32 {
    match ty {
        ast::Type::Named([first, ..]) => first.name.at,
        ast::Type::Array(inner) | ast::Type::Extends(inner) | ast::Type::Super(inner) => offset_of(inner),
        _ => 0,
    }
}
