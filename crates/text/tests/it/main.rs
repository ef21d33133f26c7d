//! Terms and chunks, through the public interface.

use seamline_model::{Detail, FileGraph, Language, LineIndex, Node, NodeId, Symbol, SymbolKind};
use seamline_text::{TermUse, chunks, query_terms, terms};

#[track_caller]
fn check_terms(text: &str, expected: &str) {
    assert_eq!(terms(text).join(" "), expected);
}

/// `expected` has a line for each chunk: its lines, the terms of its name, and the others with their counts.
#[track_caller]
fn check_chunks(language: Language, text: &str, graph: &FileGraph, expected: &[&str]) {
    let text = chunks(language, "a/f.x", text, graph);
    let word = |term_use: &TermUse| text.terms[term_use.term as usize].to_string();
    let counted = |term_use: &TermUse| match term_use.count {
        1 => word(term_use),
        count => format!("{}*{count}", word(term_use)),
    };
    let found = text.chunks.iter().map(|chunk| {
        let name: Vec<_> = chunk.uses.iter().filter(|term_use| term_use.is_in_name).map(word).collect();
        let body: Vec<_> = chunk.uses.iter().map(counted).collect();
        format!("{}-{} [{}] {}", chunk.extent.line, chunk.extent.end_line, name.join(" "), body.join(" "))
    });
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

/// Each symbol is its kind, its name, and the texts that start and end it. The first is the parent of the others.
fn graph(text: &str, symbols: &[(SymbolKind, &str, &str, &str)]) -> FileGraph {
    let nodes = symbols.iter().enumerate().map(|(at, &(kind, name, first, last))| {
        let start = text.find(first).expect("the start");
        let end = start + text[start..].find(last).expect("the end") + last.len();
        let parent = (at > 0).then(|| NodeId::library(symbols[0].1));
        let detail = Detail::Symbol(Symbol { parent, ..Symbol::new(kind, name) });
        let extent = LineIndex::new(text).extent(start as u32, end as u32);
        Node { id: NodeId::library(name), fqn: name.into(), extent, detail }
    });
    FileGraph { nodes: nodes.collect(), ..FileGraph::default() }
}

#[test]
fn identifiers_give_their_words_and_themselves() {
    check_terms("parseHTTPHeader", "pars http header parsehttpheader");
    check_terms("MAX_POOL_2 utf8", "max pool maxpool2 utf utf8");
    check_terms("getURLs @GetMapping", "get url geturl get map getmap");
    check_terms(r"0xCAFE \u00C0 404", "404");
    check_terms("/api/v1/orders a.b-c", "api v1 order");
    check_terms("größeÄnderung 订单", "größe änderung größeänderung 订 单");
}

#[test]
fn inflections_meet() {
    let families = ["compute computes computed computing", "query queries queried", "map maps mapped mapping"];
    for family in families.into_iter().chain(["class classes", "status statuses", "add added", "tax taxes"]) {
        assert_eq!(query_terms(family).len(), 1, "{family}");
    }
    check_terms("string need", "string need");
}

#[test]
fn a_query_loses_stop_words_and_repeats() {
    assert_eq!(query_terms("Where is the order total of an order?"), ["order", "total"]);
    assert!(query_terms("\"* (").is_empty());
}

#[test]
fn source_is_cut_into_headers_and_methods_with_their_comments() {
    let text = "\
/* Copyright somebody */
package shop;
import java.util.List;

/** Holds lines. */
public class Cart {
    int count; // trailing

    // Sums
    /** with tax */
    public long total() { class Local { void inner() {} } return 10; }
    Cart() { reset(); }
    long spare;
} // end
";
    let symbols = [
        (SymbolKind::Class, "Cart", "public class", "\n}"),
        (SymbolKind::Field, "count", "int count", ";"),
        (SymbolKind::Method, "total", "public long", "10; }"),
        (SymbolKind::Class, "Local", "class Local", "{} }"),
        (SymbolKind::Constructor, "<init>", "Cart()", "}"),
    ];
    let expected = [
        "5-7 [cart] hold lin cart count trail",
        "9-11 [total] sum tax long total local inner 10 cart",
        "12-12 [cart] cart reset",
        "13-14 [] long spar cart",
        "14-14 [] end",
    ];
    check_chunks(Language::Java, text, &graph(text, &symbols), &expected);
}

#[test]
fn sql_is_cut_at_semicolons_outside_quotes_and_comments() {
    let text = "-- one; two\nCREATE TABLE IF NOT EXISTS pets (id);\nINSERT INTO vets VALUES ('x;y') /* ; */;";
    let expected = ["1-2 [pet] one two creat tabl not exist pet id", "3-3 [vet] insert into vet valu"];
    check_chunks(Language::Sql, text, &FileGraph::default(), &expected);
}

#[test]
fn configuration_is_cut_by_key() {
    let yaml = "server:\n  port: 80\n# main\nspring:\n- item: 1\n---\nspring: off\n";
    let expected = ["1-2 [server] server port 80", "3-5 [spring] main spring item", "7-7 [spring] spring off"];
    check_chunks(Language::Yaml, yaml, &FileGraph::default(), &expected);
    let properties = "db.url=x\ndb.user=y\nport=80";
    let expected = ["1-2 [db] db*2 url user", "3-3 [port] port 80"];
    check_chunks(Language::Properties, properties, &FileGraph::default(), &expected);
}

#[test]
fn chunks_of_any_text_are_ordered_and_lie_on_character_boundaries() {
    let pieces = ["é", "订", "word ", "\n", "/*", "*/", "//", "'", ";", "k:", "k.é=", "@", "_", "import x", "---"];
    let mut seed = 1u64;
    for length in (0..200).chain([20_000]) {
        let mut piece = |_| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            pieces[(seed >> 33) as usize % pieces.len()]
        };
        let text: String = (0..length).map(&mut piece).collect();
        for language in [Language::Java, Language::Sql, Language::Yaml, Language::Properties] {
            let mut done = 0;
            for chunk in chunks(language, "f", &text, &FileGraph::default()).chunks {
                let (start, end) = (chunk.extent.start_byte as usize, chunk.extent.end_byte as usize);
                assert!(done <= start && text.get(start..end).is_some(), "{text:?}");
                done = end;
            }
        }
    }
}
