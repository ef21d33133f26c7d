//! Compilation units (JLS 7).

use std::ops::Range;

use super::members::Owner;
use crate::ast::{CompilationUnit, Ident, Import, ImportKind, Member, Modifiers, TypeDecl, TypeDeclKind};
use crate::parser::{List, Parsed, Parser, Progress};
use crate::text::Gap;
use crate::token::Kind;

impl<'a> Parser<'a> {
    /// `package a.b; import c.D; class E {}`
    pub(crate) fn compilation_unit(mut self) -> CompilationUnit<'a> {
        let mut unit =
            CompilationUnit { package: &[], package_annotations: &[], imports: &[], types: &[], unread: Vec::new() };
        let mut imports = Vec::new();
        let mut members = Vec::new();
        let mut has_surplus_brace = false;
        let mut progress = Progress::default();
        while !self.at(Kind::End) && progress.made(&self) {
            let start = self.start();
            has_surplus_brace |= self.at(Kind::CloseBrace);
            let first = self.annotations_end(self.pos);
            let result = if self.at(Kind::Import) {
                self.import().map(|import| imports.push(import))
            } else if self.kind_at(first) == Kind::Package && unit.package.is_empty() {
                self.package(&mut unit)
            } else if let Some(body) = self.module_body(first) {
                self.jump(body + 1);
                Ok(())
            } else {
                self.member(Owner::NAMELESS).map(|member| members.extend(member.map(|m| (m, start..self.last_end))))
            };
            if let Err(stuck) = result {
                self.abandon_member(start, stuck);
            }
        }
        unit.imports = self.slice(&imports);
        unit.types = self.top_level_types(&members, unit.package.is_empty() && !has_surplus_brace);
        unit.unread = self.source.into_unread();
        unit
    }

    /// `@Deprecated package a.b;`
    fn package(&mut self, unit: &mut CompilationUnit<'a>) -> Parsed<()> {
        let annotations = self.annotations()?;
        self.expect(Kind::Package, "expected `package`")?;
        (unit.package, unit.package_annotations) = (self.dotted_name()?, annotations);
        self.end_member();
        Ok(())
    }

    /// `import a.B;`, `import static a.B.*;`, `import module java.sql;`
    fn import(&mut self) -> Parsed<Import<'a>> {
        self.bump();
        let is_module = self.peek(1) == Kind::Ident && self.eat_word("module");
        let is_static = self.eat(Kind::Static);
        let path = self.dotted_name()?;
        let on_demand = self.eat(Kind::Dot);
        if on_demand {
            self.expect(Kind::Star, "expected a name or `*`")?;
        }
        self.end_member();
        let kind = match (is_static, on_demand) {
            _ if is_module => ImportKind::Module,
            (false, false) => ImportKind::Single,
            (false, true) => ImportKind::OnDemand,
            (true, false) => ImportKind::StaticSingle,
            (true, true) => ImportKind::StaticOnDemand,
        };
        Ok(Import { kind, path })
    }

    /// The index of the braces of `open module a.b {}`, which hold nothing that the tree records.
    fn module_body(&self, index: usize) -> Option<usize> {
        let keyword = index + usize::from(self.is_word(index, "open"));
        let is_module = self.is_word(keyword, "module") && self.kind_at(keyword + 1) == Kind::Ident;
        is_module.then(|| self.name_end(keyword + 1)).filter(|&body| self.kind_at(body) == Kind::Braces)
    }

    /// `a.b.c`
    pub(super) fn dotted_name(&mut self) -> Parsed<&'a [Ident<'a>]> {
        let mut segments = List::new();
        segments.push(self.ident()?);
        while self.at(Kind::Dot) && self.peek(1) == Kind::Ident {
            self.bump();
            segments.push(self.word());
        }
        Ok(self.slice(&segments))
    }

    /// A compact source file has a top-level method and no package (7.3). In any other file, a member outside a
    /// class is an accident, which must not turn the classes into nested ones.
    fn top_level_types(&mut self, members: &[(Member<'a>, Range<u32>)], may_be_compact: bool) -> &'a [TypeDecl<'a>] {
        if may_be_compact
            && members.iter().any(|(member, _)| matches!(member, Member::Method(_)))
            && let (Some((_, first)), Some((_, last))) = (members.first(), members.last())
        {
            let span = self.source.span(first.start..last.end);
            let members: Vec<_> = members.iter().map(|(member, _)| *member).collect();
            let name = Ident { text: "", at: span.start };
            let class = TypeDecl::bare(TypeDeclKind::Class, Modifiers::default(), name);
            return self.slice(&[TypeDecl { members: self.slice(&members), span, ..class }]);
        }
        // A class that ended early has spilled its later members, and the classes among them are in doubt too.
        let mut types = Vec::new();
        for (member, range) in members {
            if let Member::Type(decl) = member {
                types.push(**decl);
            } else {
                let end = members.last().filter(|_| !types.is_empty()).map_or(range.end, |(_, last)| last.end);
                self.source.gaps.push(Gap { range: range.start..end, reason: "member outside a class" });
            }
        }
        self.slice(&types)
    }
}
