//! Bad input is a gap with its line, and the rest still loads.

use std::fmt::Write;

use crate::project::{estate, gaps, has};

#[track_caller]
fn check(yaml: &str, gap: &str, expected: &[&str]) {
    let estate = estate(&format!("//- app:application.yml\n{yaml}"));
    has(&estate, "app", expected);
    let gaps = gaps(&estate);
    assert!(matches!(&gaps[..], [only] if only.starts_with(gap)), "{gaps:?}");
}

#[test]
fn only_the_broken_entry_is_lost() {
    for broken in ["b: [1, 2", "b: \"open", "b: x: y", "b: *nowhere", "no colon", "b: {x"] {
        check(&format!("a: 1\n{broken}\nc:\n  d: 2\n"), "2: broken YAML", &["a = 1", "b = -", "c.d = 2"]);
    }
    check("a:\n    b: 1\n  c:\n    d: 2\ne: 3", "3: broken YAML", &["a.b = 1", "a.d = -", "e = 3"]);
    check("a:\n\tb: 1\nc: 2", "2: broken YAML", &["b = -", "c = 2"]);
}

#[test]
fn a_duplicate_key_is_reported_and_merged() {
    check("a: {x: 1, y: 1}\nb: 2\na: {y: 3}", "3: duplicate key `a`", &["a.x = 1", "a.y = 3", "b = 2"]);
}

#[test]
fn a_cycle_is_reported_once() {
    check("a: x${b}\nb: ${a}\nc: ${a}\nd: 1", "1: placeholder cycle: a -> b -> a", &["a = x{a}", "d = 1"]);
}

#[test]
fn expansion_is_bounded() {
    let mut yaml = "a0: &a0 [x, x]\np0: x\n".to_owned();
    for (level, last) in (1..40).zip(0..) {
        writeln!(yaml, "a{level}: &a{level} [*a{last}, *a{last}]\np{level}: ${{p{last}}}${{p{last}}}")
            .expect("a string");
    }
    let estate = estate(&format!("//- app:application.yml\n{yaml}ok: 1\ndeep: {}", "[".repeat(5000)));
    has(&estate, "app", &["ok = 1", "p2 = xxxx"]);
    assert_eq!(estate.services()[0].config.text("p39"), None);
    assert!(gaps(&estate).iter().any(|gap| gap.contains("expands too far")));
}

#[test]
fn no_mutation_of_one_file_loses_another() {
    let sample = "spring:\n  profiles: {active: 'a,b'}\nx: &x\n  - ${y:@z@}\n  - \"é\\u00e9\"\n---\nservices:\n  app: {build: ., e: *x}\n";
    let pieces: Vec<char> = "{}[]:,-&*!|>'\"%@$#\\\n\t é".chars().collect();
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let mut text: Vec<char> = sample.chars().collect();
        for _ in 0..4 {
            text[random.usize(..sample.chars().count())] = pieces[random.usize(..pieces.len())];
        }
        let text = String::from_iter(text);
        let files =
            ["app:bootstrap.yml", "app:bootstrap.properties", "compose.yml"].map(|it| format!("//- {it}\n{text}"));
        has(&estate(&(files.concat() + "//- app:application.yml\nok: 1")), "app", &["ok = 1"]);
    }
}

#[test]
fn rules_within_a_config_map_are_a_gap() {
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: edge}\ndata:\n  application.yml: |\n    zuul.routes.a: /a/**";
    let estate = estate(&format!("//- app:application.yml\nok: 1\n//- map.yml\n{map}"));
    assert!(gaps(&estate).iter().any(|gap| gap.contains("the gateway's rules in `application.yml`")));
}
