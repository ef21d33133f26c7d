//! Tokens, and sets of their kinds.

use crate::ast::{BinaryOp, Literal, Primitive};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
    /// For `Braces`, the index of the group. For `(` and `<`, that of the closing token, `UNPAIRED` or `UNKNOWN`.
    pub link: u32,
}

impl Token {
    pub(crate) const UNPAIRED: u32 = u32::MAX;
    /// A `<` is paired only when the parser asks.
    pub(crate) const UNKNOWN: u32 = u32::MAX - 1;

    pub(crate) fn closer(self) -> Option<usize> {
        (self.link < Self::UNKNOWN).then_some(self.link as usize)
    }
}

/// Contextual keywords and `_` are `Ident`. `>` always stands alone, since it may close type arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub(crate) enum Kind {
    Ident,
    IntLiteral, LongLiteral, FloatLiteral, DoubleLiteral, CharLiteral, StringLiteral, True, False, Null,
    Boolean, Byte, Short, Char, Int, Long, Float, Double, Void,
    Abstract, Assert, Break, Case, Catch, Class, Continue, Default, Do, Else, Enum, Extends, Final, Finally, For, If,
    Implements, Import, Instanceof, Interface, Native, New, Package, Private, Protected, Public, Return, Static,
    Strictfp, Super, Switch, Synchronized, This, Throw, Throws, Transient, Try, Volatile, While,
    OpenParen, CloseParen, OpenBracket, CloseBracket, Semicolon, Comma, Dot, Ellipsis, At, ColonColon, Colon,
    Question, Arrow, Bang, Tilde, PlusPlus, MinusMinus,
    OrOr, AndAnd, Or, Caret, And, EqEq, BangEq, Less, LessEq, Greater, Shl, Plus, Minus, Star, Slash, Percent,
    Eq, OrEq, CaretEq, AndEq, ShlEq, PlusEq, MinusEq, StarEq, SlashEq, PercentEq,
    /// A pair of braces with all that is between them.
    Braces,
    /// The parser meets only a `}` that has no partner.
    OpenBrace, CloseBrace,
    Junk,
    /// The end of the file, of a pair of braces, or of whatever else the parser is confined to.
    End,
}

impl Kind {
    pub(crate) fn primitive(self) -> Option<Primitive> {
        Some(match self {
            Self::Boolean => Primitive::Boolean,
            Self::Byte => Primitive::Byte,
            Self::Short => Primitive::Short,
            Self::Char => Primitive::Char,
            Self::Int => Primitive::Int,
            Self::Long => Primitive::Long,
            Self::Float => Primitive::Float,
            Self::Double => Primitive::Double,
            _ => return None,
        })
    }

    pub(crate) fn literal(self) -> Option<Literal> {
        Some(match self {
            Self::IntLiteral => Literal::Int,
            Self::LongLiteral => Literal::Long,
            Self::FloatLiteral => Literal::Float,
            Self::DoubleLiteral => Literal::Double,
            Self::CharLiteral => Literal::Char,
            Self::StringLiteral => Literal::String,
            Self::True => Literal::True,
            Self::False => Literal::False,
            Self::Null => Literal::Null,
            _ => return None,
        })
    }

    /// The operator of a compound assignment that is one token.
    pub(crate) fn compound_assignment(self) -> Option<BinaryOp> {
        Some(match self {
            Self::OrEq => BinaryOp::BitOr,
            Self::CaretEq => BinaryOp::BitXor,
            Self::AndEq => BinaryOp::BitAnd,
            Self::ShlEq => BinaryOp::ShiftLeft,
            Self::PlusEq => BinaryOp::Add,
            Self::MinusEq => BinaryOp::Subtract,
            Self::StarEq => BinaryOp::Multiply,
            Self::SlashEq => BinaryOp::Divide,
            Self::PercentEq => BinaryOp::Remainder,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct KindSet(u128);

impl KindSet {
    pub(crate) const fn with(mut self, mut kinds: &[Kind]) -> Self {
        while let [kind, rest @ ..] = kinds {
            self.0 |= 1 << *kind as u8;
            kinds = rest;
        }
        self
    }

    pub(crate) const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) const fn has(self, kind: Kind) -> bool {
        self.0 & (1 << kind as u8) != 0
    }

    pub(crate) const EMPTY: Self = Self(0);
}

/// `kinds![Comma Semicolon]`
macro_rules! kinds {
    ($($kind:ident)*) => { const { $crate::token::KindSet::EMPTY.with(&[$($crate::token::Kind::$kind),*]) } };
}
pub(crate) use kinds;

pub(crate) const PRIMITIVES: KindSet = kinds![Boolean Byte Short Char Int Long Float Double];
pub(crate) const LITERALS: KindSet =
    kinds![IntLiteral LongLiteral FloatLiteral DoubleLiteral CharLiteral StringLiteral True False Null];
/// Keywords that begin a declaration, and never occur in an expression outside braces.
pub(crate) const DECLARATION_KEYWORDS: KindSet =
    kinds![Public Protected Private Abstract Static Native Transient Volatile Strictfp Interface Enum];
