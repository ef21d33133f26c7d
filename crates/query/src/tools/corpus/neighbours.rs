//! `ctkr_nearest_symbols` and `ctkr_role_equivalent`: the symbols nearest to one, in two spaces.

use seamline_corpus::Space;
use seamline_model::SymbolKind;

use super::rows::{Row, Rows, SymbolRow};
use super::{open, optional_repo, seed};
use crate::failure::Result;
use crate::host::Context;
use crate::notes::Notes;
use crate::page::{Limit, Window};
use crate::row::row;
use crate::spelling::count;
use crate::text::Text;
use crate::tool::{Command, Tool, ToolSet};

const DEFAULT_K: usize = 10;

#[derive(Clone, Copy, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
enum EmbeddingKind {
    Structural,
}

choices!(EmbeddingKind);

/// Declares a request with the arguments that both share.
macro_rules! request {
    ($name:ident { $($own:tt)* }) => {
        arguments! {
            pub(crate) struct $name {
                /// The symbol's name, or its end, such as Type#method.
                qualified_name: Option<String>,
                /// Its id, in place of the name.
                symbol_id: Option<String>,
                /// The repo that has it, where several do.
                scope: Option<String>,
                /// How many to list. Default 10.
                k: Option<Limit>,
                /// Leave out its own repo.
                cross_repo_only: bool,
                /// List only this repo's symbols.
                in_repo: Option<String>,
                /// List only this kind. Default: types for a type, callables for a callable, and so on.
                kind: Option<SymbolKind>,
                $($own)*
            }
        }

        impl $name {
            fn ask(&self, space: Space, context: &Context, notes: &mut Notes) -> Result<Rows<Neighbour>> {
                let question = Question {
                    names: [self.symbol_id.as_deref(), self.qualified_name.as_deref()],
                    scope: self.scope.as_deref(),
                    window: Window::new(None, self.k, DEFAULT_K),
                    cross_repo_only: self.cross_repo_only,
                    in_repo: self.in_repo.as_deref(),
                    kind: self.kind,
                };
                question.answer(space, context, notes)
            }
        }
    };
}

request!(NearestSymbols {
    /// The embedding to compare by.
    embedding_kind: EmbeddingKind = "structural",
});

impl Tool for NearestSymbols {
    const NAME: &str = "ctkr_nearest_symbols";
    const SET: ToolSet = ToolSet::Corpus;
    const DESCRIPTION: &str = "Symbols of the corpus in like surroundings, by a structural embedding. The distance is \
        the cosine's, from 0 to 2. To find a counterpart in another repo, prefer `ctkr_role_equivalent`.";
    const COMMANDS: &[Command] = &[Command {
        name: "corpus similar",
        about: "List the symbols whose surroundings are most like a symbol's",
        operands: &["qualified_name"],
        presets: &[("embedding_kind", "structural")],
    }];

    type Reply = Rows<Neighbour>;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Self::Reply> {
        match self.embedding_kind {
            EmbeddingKind::Structural => self.ask(Space::Embedding, context, notes),
        }
    }
}

request!(RoleEquivalent {});

impl Tool for RoleEquivalent {
    const NAME: &str = "ctkr_role_equivalent";
    const SET: ToolSet = ToolSet::Corpus;
    const DESCRIPTION: &str = "What plays this symbol's part elsewhere in the corpus, whatever it is called. It compares \
        the kinds of edges at a symbol, its members and its neighbours. The distance is from 0 to 1.";
    const COMMANDS: &[Command] = &[Command {
        name: "corpus equivalents",
        about: "List the symbols that play the same part as a symbol",
        operands: &["qualified_name"],
        presets: &[],
    }];

    type Reply = Rows<Neighbour>;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Self::Reply> {
        self.ask(Space::Role, context, notes)
    }
}

row! {
    pub(crate) struct Neighbour {
        #[serde(flatten)]
        symbol: SymbolRow,
        distance: Option<f64>,
        hom_profile_distance: Option<f64>,
    }
}

impl Row for Neighbour {
    const LIMIT: &str = "k";

    fn write(&self, text: &mut Text) {
        text.line(format_args!("{:.3} {}", self.distance.or(self.hom_profile_distance).unwrap_or(0.0), self.symbol));
    }
}

struct Question<'a> {
    names: [Option<&'a str>; 2],
    scope: Option<&'a str>,
    window: Window,
    cross_repo_only: bool,
    in_repo: Option<&'a str>,
    kind: Option<SymbolKind>,
}

impl Question<'_> {
    fn answer(&self, space: Space, context: &Context, notes: &mut Notes) -> Result<Rows<Neighbour>> {
        let corpus = open(context, notes)?;
        let (symbols, in_repo) = (corpus.symbols()?, optional_repo(&corpus, "in_repo", self.in_repo)?);
        let at = seed::find(symbols, self.names, optional_repo(&corpus, "scope", self.scope)?)?;
        let seed = &symbols[at];
        let admits = |other: usize| {
            let other = &symbols[other];
            self.kind.map_or_else(|| other.is_comparable(seed), |kind| other.kind == kind)
                && !(self.cross_repo_only && other.repo == seed.repo)
                && in_repo.is_none_or(|repo| *other.repo == *repo)
        };
        let distances = corpus.distances_from(at, space, admits)?.unwrap_or_else(|| {
            notes.message = Some("It has no edges, so nothing can be compared with it.".to_owned());
            Vec::new()
        });
        if self.cross_repo_only && corpus.manifest().repos.len() == 1 {
            notes.advise("The corpus has only one repo.");
        }
        let row = |(at, distance): (usize, f64)| Neighbour {
            symbol: (&symbols[at]).into(),
            distance: matches!(space, Space::Embedding).then_some(distance),
            hom_profile_distance: matches!(space, Space::Role).then_some(distance),
        };
        let rows: Vec<_> = nearest(distances, self.window.end(), notes).into_iter().map(row).collect();
        let (total, seed) = (rows.len(), SymbolRow::from(seed));
        let likeness = if matches!(space, Space::Role) { "with the role of" } else { "near" };
        let headline = format!("{} {likeness} {seed}", count(total, "symbol"));
        Ok(Rows { headline, seed: Some(seed), page: self.window.holding(rows, total) })
    }
}

/// Distances are rounded first, so that the last bits of a sum decide no order.
fn nearest(distances: Vec<(usize, f32)>, k: usize, notes: &mut Notes) -> Vec<(usize, f64)> {
    const STEPS: f32 = 1e5;
    let in_steps = |(at, distance): (usize, f32)| ((distance * STEPS).round() as i32, at);
    let mut all: Vec<_> = distances.into_iter().map(in_steps).collect();
    if k < all.len() {
        let (_, &mut (last, _), others) = all.select_nth_unstable(k - 1);
        let ties = others.iter().filter(|(steps, _)| *steps == last).count();
        notes.omit("ties", ties, "they are as near as the last row; raise k");
        all.truncate(k);
    }
    all.sort_unstable();
    all.into_iter().map(|(steps, at)| (at, f64::from(steps) / f64::from(STEPS))).collect()
}
