//! The second pass, with the graph's help, and the third, in which the transformer reads the best few.

use seamline_model::{EdgeKind, Modifiers, Node, Role, SymbolKind};
use seamline_store::{Direction, Stored};
use seamline_text::plain_words;

use super::candidates::Hit;
use super::question::Question;
use crate::failure::Result;
use crate::graph::{Graph, is_type, parent, simple_name};
use crate::notes::Notes;
use crate::text::joined;

/// Hits are ranked again in blocks of this many, so that a page needs few graphs and pages never overlap.
const BLOCK: usize = 100;
/// How many hits the transformer reads, and how much of each.
const READ_HITS: usize = 24;
const READ_TOKENS: usize = 48;
/// What its cosines with a hit's names alone, and with all of its gist, add to the score.
const NAMES_WEIGHT: f32 = 3.0;
const GIST_WEIGHT: f32 = 5.0;

pub(super) struct Ranked {
    pub(super) hit: Hit,
    pub(super) symbol: Option<Stored<Node>>,
    pub(super) score: f32,
}

/// At least the first `count` of the hits, in their final order.
pub(super) fn rank(
    graph: &Graph,
    question: &Question,
    hits: &mut [Hit],
    count: usize,
    rerank: bool,
    notes: &mut Notes,
) -> Result<Vec<Ranked>> {
    let mut ranked = Vec::new();
    let needed = count.div_ceil(BLOCK).saturating_mul(BLOCK).min(hits.len());
    if needed < hits.len() {
        hits.select_nth_unstable_by_key(needed, Hit::standing);
    }
    hits[..needed].sort_unstable_by_key(Hit::standing);
    for block in hits[..needed].chunks(BLOCK) {
        let start = ranked.len();
        for hit in block {
            ranked.push(weigh(graph, question, hit)?);
        }
        sort(&mut ranked[start..]);
    }
    if rerank && !question.is_name() {
        let best = ranked.iter().take(READ_HITS).take_while(|it| !it.hit.file.is_test).count();
        read(graph, question, &mut ranked[..best], notes);
    }
    Ok(ranked)
}

fn sort(ranked: &mut [Ranked]) {
    ranked.sort_by(|a, b| a.hit.file.is_test.cmp(&b.hit.file.is_test).then(b.score.total_cmp(&a.score)));
}

fn weigh(graph: &Graph, question: &Question, hit: &Hit) -> Result<Ranked> {
    let symbol = hit.node(graph)?;
    let bonus = symbol.as_ref().map(|node| bonus(graph, question, hit, node)).transpose()?;
    Ok(Ranked { score: hit.score + bonus.unwrap_or(0.0), hit: hit.clone(), symbol })
}

/// The weights were fitted on libraries and applications other than those of the benchmark.
fn bonus(graph: &Graph, question: &Question, hit: &Hit, node: &Stored<Node>) -> Result<f32> {
    let Some(symbol) = node.symbol() else { return Ok(0.0) };
    let owner = parent(node).filter(|_| !is_type(node));
    let owner = owner.as_ref().map_or("", |owner| simple_name(owner));
    let is_constructor = symbol.kind == SymbolKind::Constructor;
    let name = if is_constructor { owner } else { &symbol.name };
    let kind = if is_type(node) { EdgeKind::References } else { EdgeKind::Calls };
    let users = graph.files_with_edges(node.id, Direction::In, &[kind])?;
    let is_named = question.text.trim().rsplit(['.', '#']).next() == Some(&symbol.name);
    // Who asks where or how is after the code that does the work. Who describes a thing may be after one line.
    let (size_weight, accessor_weight) = if question.seeks_logic() { (2.0, -1.5) } else { (0.15, -0.3) };
    let signals = [
        (1.5, question.share_in(&format!("{owner} {name} {}", symbol.signature))),
        (1.2, question.share_of(name)),
        (0.8, question.share_of(owner)),
        (0.6, (users as f32).ln_1p().min(3.0)),
        (size_weight, ((hit.extent.end_line - hit.extent.line) as f32).ln_1p()),
        (accessor_weight, is_accessor(node).into()),
        (-2.5, (is_constructor || is_type(node) && !question.is_name()).into()),
        (-0.4, symbol.modifiers.contains(Modifiers::ABSTRACT).into()),
        (8.0, is_named.into()),
        (3.0, role_bonus(symbol.role)),
    ];
    Ok(signals.iter().map(|(weight, value)| weight * value).sum())
}

/// Logic is sought more often than the data that it works on.
fn role_bonus(role: Role) -> f32 {
    match role {
        Role::Service => 0.2,
        Role::Controller | Role::Client | Role::Component | Role::Repository => 0.1,
        Role::Mapper | Role::Other => 0.0,
        Role::Config | Role::Entity => -0.1,
        Role::Dto => -0.2,
    }
}

fn read(graph: &Graph, question: &Question, best: &mut [Ranked], notes: &mut Notes) {
    let Some(space) = question.space.filter(|space| best.len() > 1 && space.embedder().model.has_transformer()) else {
        return;
    };
    let gists: Vec<String> = best.iter().flat_map(|ranked| gist(graph, ranked)).collect();
    match space.compare(question.text, &gists, READ_TOKENS) {
        Ok(cosines) => {
            let gains: Vec<f32> =
                cosines.as_chunks().0.iter().map(|[names, all]| NAMES_WEIGHT * names + GIST_WEIGHT * all).collect();
            // The least adds nothing, so that all of them still score above the hits that were not read.
            let least = gains.iter().copied().fold(f32::MAX, f32::min);
            best.iter_mut().zip(gains).for_each(|(ranked, gain)| ranked.score += gain - least);
            sort(best);
        }
        Err(error) => notes.advise(format!("The best hits were not ranked again: {error}.")),
    }
}

/// A chunk as the model reads best: its names alone, and those followed by its words, each once.
fn gist(graph: &Graph, Ranked { hit, symbol, .. }: &Ranked) -> [String; 2] {
    let text = graph.source(&hit.file).unwrap_or_default();
    let text = text.get(hit.extent.start_byte as usize..hit.extent.end_byte as usize).unwrap_or_default();
    let spelled = |node: &Node| joined(plain_words(simple_name(node)).filter(|word| *word != "init"), " ");
    let names = symbol.iter().cloned().chain(symbol.as_ref().and_then(parent)).map(|node| spelled(&node));
    let mut words: Vec<String> = Vec::new();
    for word in plain_words(text).map(str::to_lowercase) {
        if words.len() < READ_TOKENS && !words.contains(&word) {
            words.push(word);
        }
    }
    let (names, words) = (joined(names, ", "), words.join(" "));
    if names.is_empty() { [words.clone(), words] } else { [names.clone(), format!("{names}: {words}")] }
}

/// A field, or a getter or setter that is too short to do more.
fn is_accessor(node: &Node) -> bool {
    let Some(symbol) = node.symbol() else { return false };
    let is_named = |prefix| symbol.name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let is_short = node.extent.end_line.saturating_sub(node.extent.line) <= 3;
    symbol.kind == SymbolKind::Field
        || is_short
            && (symbol.arity == 0 && (is_named("get") || is_named("is")) || symbol.arity == 1 && is_named("set"))
}
