//! Types (JLS 4).

use crate::ast::{Type, TypeParam, TypeSegment};
use crate::parser::{List, MAX_DIMENSIONS, Parsed, Parser, Stuck};
use crate::token::Kind;

impl<'a> Parser<'a> {
    /// `int`, `void`, `Map<K, V>[]`
    pub(super) fn ty(&mut self) -> Parsed<Type<'a>> {
        self.nested(|p| {
            let element = p.element_type()?;
            let dimensions = p.dimensions()?;
            p.deepen(dimensions)?;
            Ok(p.array_of(element, dimensions))
        })
    }

    /// A type, or `var`.
    pub(super) fn local_type(&mut self) -> Parsed<Type<'a>> {
        if self.peek(1) == Kind::Ident && self.eat_word("var") { Ok(Type::Inferred) } else { self.ty() }
    }

    /// `int`, `Outer<A>.@B Inner`. A diamond is left to the caller.
    pub(super) fn element_type(&mut self) -> Parsed<Type<'a>> {
        self.annotations()?;
        if let Some(primitive) = self.kind.primitive() {
            self.bump();
            return Ok(Type::Primitive(primitive));
        }
        if self.eat(Kind::Void) {
            return Ok(Type::Void);
        }
        self.require(Kind::Ident, "expected a type")?;
        let mut segments = List::new();
        loop {
            let name = self.ident()?;
            let args = if self.peek(1) == Kind::Greater { &[] } else { self.type_arguments()? };
            segments.push(TypeSegment { name, args });
            if !self.at(Kind::Dot) || !matches!(self.peek(1), Kind::Ident | Kind::At) {
                return Ok(Type::Named(self.slice(&segments)));
            }
            self.bump();
            self.annotations()?;
        }
    }

    /// `[] @A []`, or nothing.
    pub(super) fn dimensions(&mut self) -> Parsed<u32> {
        let mut count = 0;
        while let Some(end) = self.dimension_end(self.pos) {
            if count == MAX_DIMENSIONS {
                return Err(Stuck("too many array dimensions"));
            }
            self.jump(end);
            count += 1;
        }
        Ok(count)
    }

    pub(super) fn array_of(&self, element: Type<'a>, dimensions: u32) -> Type<'a> {
        (0..dimensions).fold(element, |ty, _| Type::Array(self.alloc(ty)))
    }

    /// The brackets in `int x[]` or `int f()[]`.
    pub(super) fn with_trailing_dimensions(&mut self, ty: Type<'a>) -> Parsed<Type<'a>> {
        self.dimensions().map(|dimensions| self.array_of(ty, dimensions))
    }

    /// `<A, ? extends B>`, or nothing.
    #[inline]
    pub(super) fn type_arguments(&mut self) -> Parsed<&'a [Type<'a>]> {
        self.angle_list(Self::type_argument)
    }

    /// `A`, `?`, `? super A`
    fn type_argument(&mut self) -> Parsed<Type<'a>> {
        self.annotations()?;
        if !self.eat(Kind::Question) {
            return self.ty();
        }
        let wildcard = match self.kind {
            Kind::Extends => Type::Extends,
            Kind::Super => Type::Super,
            _ => return Ok(Type::Unbounded),
        };
        self.bump();
        self.nested(Self::ty).map(|bound| wildcard(self.alloc(bound)))
    }

    /// `<T, U extends A & B>`, or nothing.
    pub(super) fn type_parameters(&mut self) -> Parsed<&'a [TypeParam<'a>]> {
        self.angle_list(|p| {
            p.annotations()?;
            let name = p.ident()?;
            let bounds = if p.eat(Kind::Extends) { p.separated(Kind::And, Self::ty)? } else { &[] };
            Ok(TypeParam { name, bounds })
        })
    }

    #[inline]
    fn angle_list<T: Copy>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<&'a [T]> {
        if !self.eat(Kind::Less) {
            return Ok(&[]);
        }
        let items = self.separated(Kind::Comma, item)?;
        self.expect(Kind::Greater, "expected `>`")?;
        Ok(items)
    }

    /// `A, B<C>`
    pub(super) fn type_list(&mut self) -> Parsed<&'a [Type<'a>]> {
        self.separated(Kind::Comma, Self::ty)
    }

    /// `A & B` or `A | B`. A lone type stays as it is.
    pub(super) fn joined_types(&mut self, by: Kind, join: fn(&'a [Type<'a>]) -> Type<'a>) -> Parsed<Type<'a>> {
        Ok(match self.nested(|p| p.separated(by, Self::ty))? {
            [lone] => *lone,
            several => join(several),
        })
    }
}
