//! What a document's types and methods extend, implement or override.

use rustc_hash::FxHashMap;
use scip::types::descriptor::Suffix;
use scip::types::{Index, SymbolRole};

use super::matching::Reading;

/// What each symbol implements, which some indexers list to any depth.
pub(super) struct Hierarchy<'a>(FxHashMap<&'a str, Vec<&'a str>>);

impl<'a> Hierarchy<'a> {
    pub(super) fn new(index: &'a Index) -> Self {
        let mut ancestors = FxHashMap::<_, Vec<_>>::default();
        let symbols = index.documents.iter().flat_map(|document| &document.symbols).chain(&index.external_symbols);
        for symbol in symbols.filter(|it| scip::symbol::is_global_symbol(&it.symbol)) {
            for relationship in symbol.relationships.iter().filter(|it| it.is_implementation) {
                ancestors.entry(symbol.symbol.as_str()).or_default().push(relationship.symbol.as_str());
            }
        }
        Self(ancestors)
    }

    fn ancestors(&self, symbol: &str) -> &[&'a str] {
        self.0.get(symbol).map_or(&[], Vec::as_slice)
    }

    /// The direct ones, sorted. `defined` numbers the document's definitions.
    pub(super) fn bases(&self, reading: &Reading<'_>, defined: &FxHashMap<&str, u32>) -> Vec<(u32, String)> {
        let mut bases = rust_impls(reading, defined);
        for (symbol, &at) in defined {
            let ancestors = self.ancestors(symbol);
            // A pair that is listed both ways does not say which is the base.
            let is_direct = |base: &&&str| {
                !self.ancestors(base).contains(symbol)
                    && !ancestors.iter().any(|other| self.ancestors(other).contains(base))
            };
            bases.extend(ancestors.iter().filter(is_direct).map(|&base| (at, base.to_owned())));
        }
        bases.sort_unstable();
        bases.dedup();
        bases
    }
}

/// rust-analyzer lists no relationships. A method's name has its trait's, and `impl Trait for Type` has both symbols.
fn rust_impls(reading: &Reading<'_>, defined: &FxHashMap<&str, u32>) -> Vec<(u32, String)> {
    let (mut bases, mut headers) = (Vec::new(), FxHashMap::default());
    for mark in &reading.marks {
        let Some(name) = mark.name else { continue };
        let is_in_header = || super::syntax::line_before(&reading.text, mark.range.start).contains("impl");
        if name.suffix == Suffix::Type && is_in_header() {
            headers.insert(&name.simple, mark.symbol);
        } else if name.suffix == Suffix::Method
            && mark.has(SymbolRole::Definition)
            && let Some(implemented) = name.implemented.as_ref().and_then(|it| headers.get(it))
        {
            let ty = name.owners.last().and_then(|owner| defined.get(headers.get(owner)?));
            bases.extend(ty.map(|&at| (at, (*implemented).to_owned())));
            bases.extend(defined.get(mark.symbol).map(|&at| (at, format!("{implemented}{}().", name.simple))));
        }
    }
    bases
}
