//! Patterns with the labels that need no model: they say what the instances' roles and edges show.

mod words;

use std::collections::BTreeMap;
use std::fmt::Write;

use seamline_analysis::{Analogy, Matrix};
use seamline_model::{EdgeKind, Key, Role, SymbolKind};
use strum::VariantArray;

use self::words::{affix, habit, noun, plural, sentence};
use crate::build::Gathered;
use crate::{Evidence, LabelKind, LineRange, Motif, Pattern, SourceKind, Symbol, Typing, edge_name};

const VERSION: &str = "derived:v1";
const EVIDENCE_ROWS: usize = 6;

/// An edge sets a group apart if this share of it has one, and at most half as many of all the symbols of its kind.
const TYPICAL: f64 = 0.8;

pub(crate) struct Deriver<'a> {
    gathered: &'a Gathered,
    profiles: &'a Matrix<u32>,
    /// The `presence` of all the symbols of each kind.
    usual: BTreeMap<SymbolKind, Vec<f64>>,
}

struct Finding {
    kind: SourceKind,
    source_ref: String,
    label: String,
    description: String,
    confidence: f64,
    instances: Vec<usize>,
    /// Symbols, each with its part in the pattern.
    evidence: Vec<(usize, String)>,
}

impl<'a> Deriver<'a> {
    pub(crate) fn new(gathered: &'a Gathered, profiles: &'a Matrix<u32>) -> Self {
        let mut by_kind: BTreeMap<SymbolKind, Vec<usize>> = BTreeMap::new();
        gathered.symbols.iter().enumerate().for_each(|(at, symbol)| by_kind.entry(symbol.kind).or_default().push(at));
        let usual = by_kind.into_iter().map(|(kind, all)| (kind, presence(profiles, &all))).collect();
        Self { gathered, profiles, usual }
    }

    pub(crate) fn motif(&self, motif: &Motif, typing: Typing) -> Pattern {
        let nouns = |instance: &[usize; 3]| instance.map(|at| noun(self.symbol(at), typing));
        let (commonest, agreeing) = tally(motif.instances.iter().map(nouns)).into_iter().next().unwrap_or_default();
        let (fitting, others): (Vec<_>, Vec<_>) = motif.instances.iter().partition(|it| nouns(it) == commonest);
        let evidence = fitting.into_iter().chain(others).take(EVIDENCE_ROWS);
        let evidence = evidence.map(|it: &[usize; 3]| (it[1], motif.spell(it, &self.gathered.symbols)));
        let mut description =
            format!("`{}` occurs {} times in {}.", motif.signature, motif.support, repos(motif.repo_coverage.len()));
        if agreeing < motif.instances.len() {
            let _ =
                write!(description, " The label's roles fit {agreeing} of {} sampled places.", motif.instances.len());
        }
        self.pattern(Finding {
            kind: SourceKind::Motif,
            source_ref: motif.id.clone(),
            label: sentence(motif, &commonest),
            description,
            confidence: share(agreeing, motif.instances.len()),
            instances: motif.instances.iter().map(|instance| instance[1]).collect(),
            evidence: evidence.collect(),
        })
    }

    /// `members` start with the most typical.
    pub(crate) fn cluster(&self, members: &[u32]) -> Pattern {
        let members: Vec<_> = members.iter().map(|&at| at as usize).collect();
        let symbols = || members.iter().map(|&at| self.symbol(at));
        let nouns = tally(symbols().map(|symbol| noun(symbol, Typing::Kind)));
        let (commonest, mut agreeing) = nouns.first().cloned().unwrap_or_default();
        let mut label = plural(&commonest);
        let alike = || symbols().filter(|symbol| noun(symbol, Typing::Kind) == commonest);
        let is_named_by_role = alike().all(|symbol| symbol.kind.is_type() && symbol.role != Role::Other);
        let shared = tally(alike().filter_map(affix)).into_iter().next().filter(|it| it.1 * 2 > agreeing && it.1 > 1);
        match shared {
            _ if is_named_by_role => {}
            Some((affix, count)) => (label, agreeing) = (format!("{label} named {affix}"), count),
            // All are of one kind, so a label that says no more tells little.
            None if alike().all(|symbol| symbol.role == Role::Other) => agreeing /= 4,
            None => {}
        }
        let habits = self.habits(&members);
        if !habits.is_empty() {
            label = format!("{label} that {}", habits.join(" and "));
        }
        let mix: Vec<_> = nouns.iter().take(4).map(|(noun, count)| format!("{noun} {count}")).collect();
        let mut turns: BTreeMap<&str, usize> = BTreeMap::new();
        let mut spread = members.clone();
        spread.sort_by_cached_key(|&at| *turns.entry(&self.symbol(at).repo).and_modify(|it| *it += 1).or_default());
        self.pattern(Finding {
            kind: SourceKind::RoleCluster,
            source_ref: self.fingerprint(&members),
            label,
            description: format!(
                "{} symbols with like edges, in {}: {}.",
                members.len(),
                repos(turns.len()),
                mix.join(", ")
            ),
            confidence: share(agreeing, members.len()),
            evidence: spread.into_iter().take(EVIDENCE_ROWS).map(|at| (at, self.edges_of(at))).collect(),
            instances: members,
        })
    }

    pub(crate) fn analogy(&self, analogy: &Analogy) -> Pattern {
        let mut pairs: Vec<_> = analogy.pairs.iter().map(|pair| pair.map(|at| at as usize)).collect();
        // Roles are declared from the outermost layer inwards.
        pairs.sort_by_key(|pair| pair.map(|at| self.symbol(at).role).into_iter().max());
        let [first, second] = analogy.repos.map(|repo| &self.gathered.repos[repo as usize].name);
        let name = |at| self.symbol(at).short_name();
        let [a, b] = pairs.first().map_or(["", ""], |pair| pair.map(name));
        let listed: Vec<_> = pairs.iter().take(8).map(|&[a, b]| format!("{} = {}", name(a), name(b))).collect();
        let evidence = pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).take(EVIDENCE_ROWS);
        let evidence = evidence.map(|(at, other)| {
            (at, format!("{} corresponds to {} in {}", name(at), name(other), self.symbol(other).repo))
        });
        self.pattern(Finding {
            kind: SourceKind::Analogy,
            source_ref: self.fingerprint(pairs.as_flattened()),
            label: format!("{a} in {first} is wired like {b} in {second}"),
            description: format!(
                "{} pairs correspond, and share {} edges: {}{}.",
                pairs.len(),
                analogy.shared_edges,
                listed.join(", "),
                if listed.len() < pairs.len() { ", …" } else { "" },
            ),
            confidence: f64::from(analogy.score) * share(pairs.len(), pairs.len()),
            instances: pairs.as_flattened().to_vec(),
            evidence: evidence.collect(),
        })
    }

    fn pattern(&self, finding: Finding) -> Pattern {
        let Finding { kind, source_ref, label, description, confidence, instances, evidence } = finding;
        let evidence = evidence.into_iter().zip(1..).map(|((at, reason), number)| {
            let (symbol, snippet) = (self.symbol(at), &self.gathered.snippets[at]);
            Evidence {
                evidence_id: format!("{source_ref}/{number}"),
                symbol_id: symbol.id.to_string(),
                repo: symbol.repo.to_string(),
                file: symbol.file.clone(),
                line_range: LineRange { start: symbol.line, end: symbol.line + snippet.matches('\n').count() as u32 },
                snippet: snippet.clone(),
                context: symbol.qualified_name.clone(),
                reason,
            }
        });
        Pattern {
            id: Pattern::id_of(kind, &source_ref, VERSION, ""),
            evidence: evidence.collect(),
            source_kind: kind,
            source_ref,
            label_kind: LabelKind::Derived,
            label,
            description,
            confidence: (confidence * 100.0).round() / 100.0,
            derived: None,
            instances: instances.iter().map(|&at| self.symbol(at).id.to_string()).collect(),
            instance_repos: instances.iter().map(|&at| self.symbol(at).repo.to_string()).collect(),
            retired: false,
            llm_model: None,
            llm_temperature: None,
            prompt_version: VERSION.to_owned(),
            generated_at: None,
        }
    }

    fn symbol(&self, at: usize) -> &Symbol {
        &self.gathered.symbols[at]
    }

    /// The two edges that most set a group apart from the other symbols of its kind.
    fn habits(&self, members: &[usize]) -> Vec<&'static str> {
        let usual = members.first().and_then(|&at| self.usual.get(&self.symbol(at).kind));
        let shares = presence(self.profiles, members).into_iter().zip(usual.into_iter().flatten()).enumerate();
        let mut telling: Vec<_> = shares.filter(|&(_, (own, usual))| own >= TYPICAL && usual * 2.0 <= own).collect();
        telling.sort_by(|(_, a), (_, b)| a.1.total_cmp(b.1));
        telling
            .into_iter()
            .filter_map(|(place, _)| habit(EdgeKind::VARIANTS[place / 2], place % 2 == 0))
            .take(2)
            .collect()
    }

    /// The same for the same symbols, in any order and in any build.
    fn fingerprint(&self, members: &[usize]) -> String {
        let keys = members.iter().map(|&at| self.symbol(at)).map(|it| Key::of(&it.repo).and(Key(it.id.to_bits())));
        format!("{:016x}", keys.fold(0, |sum: u64, key| sum.wrapping_add(key.0)))
    }

    /// `Cart has edges in: CALLS 2; out: CONTAINS 5`.
    fn edges_of(&self, at: usize) -> String {
        let side = |(offset, direction): (usize, &str)| {
            let counts = EdgeKind::VARIANTS.iter().zip(self.profiles.row(at).iter().skip(offset).step_by(2));
            let counts: Vec<_> =
                counts.filter(|it| *it.1 > 0).map(|(kind, n)| format!("{} {n}", edge_name(*kind))).collect();
            (!counts.is_empty()).then(|| format!("{direction}: {}", counts.join(", ")))
        };
        let sides: Vec<_> = ["in", "out"].into_iter().enumerate().filter_map(side).collect();
        format!("{} has edges {}", self.symbol(at).short_name(), sides.join("; "))
    }
}

/// For each place of a profile, the share of these symbols that have such an edge.
fn presence(profiles: &Matrix<u32>, members: &[usize]) -> Vec<f64> {
    let having = |place: usize| members.iter().filter(|&&at| profiles.row(at)[place] > 0).count();
    (0..profiles.width).map(|place| having(place) as f64 / members.len() as f64).collect()
}

/// The commonest first.
fn tally<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_insert(0) += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts
}

/// As if two more had disagreed, so that two of two is less sure than ninety of a hundred.
fn share(agreeing: usize, all: usize) -> f64 {
    agreeing as f64 / (all + 2) as f64
}

fn repos(count: usize) -> String {
    format!("{count} repo{}", if count == 1 { "" } else { "s" })
}
