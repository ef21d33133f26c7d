//! Whole files: as written, against another parser; and damaged, against the promises of recovery.

use bumpalo::Bump;
use seamline_java_syntax::ast::Unread;
use seamline_java_syntax::{Mode, parse};

use crate::tree::{Landmark, Node};
use crate::{invariants, reference};

const SAMPLES: [&str; 5] = [
    include_str!("../samples/Declarations.java"),
    include_str!("../samples/Statements.java"),
    include_str!("../samples/Modern.java"),
    include_str!("../samples/module-info.java"),
    include_str!("../samples/package-info.java"),
];

fn read(text: &str) -> (Vec<Landmark>, Vec<Unread>) {
    let arena = Bump::new();
    let unit = parse(&arena, text, Mode::Full);
    (Node::of(&unit, text).landmarks(), unit.unread)
}

#[test]
fn tree_sitter_finds_the_same_declarations_and_calls() {
    for sample in SAMPLES {
        let (landmarks, unread) = read(sample);
        assert_eq!(unread, []);
        assert_eq!(Some(landmarks), reference::landmarks(sample));
    }
}

#[test]
fn a_file_cut_short_keeps_each_earlier_call_or_marks_it_unread() {
    for sample in SAMPLES {
        let calls: Vec<_> = read(sample).0.into_iter().filter(|(kind, ..)| kind == "call").collect();
        for end in (0..sample.len()).filter(|&end| sample.is_char_boundary(end)) {
            let (kept, unread) = read(&sample[..end]);
            for call @ (_, _, at) in calls.iter().filter(|(_, name, at)| *at as usize + name.len() < end) {
                let is_marked = unread.iter().any(|unread| (unread.span.start..unread.span.end).contains(at));
                assert!(is_marked || kept.contains(call), "{call:?} is lost in:\n{}", &sample[..end]);
            }
        }
    }
}

#[test]
fn without_any_one_closing_brace_every_method_is_kept() {
    let methods = |text: &str| -> Vec<String> {
        read(text).0.into_iter().filter(|(kind, ..)| kind == "method").map(|(_, name, _)| name).collect()
    };
    for sample in SAMPLES {
        for (at, _) in sample.match_indices("}\n") {
            let text = [&sample[..at], &sample[at + 1..]].concat();
            assert_eq!(methods(&text), methods(sample), "in:\n{text}");
        }
    }
}

#[test]
fn the_modes_agree_on_mutated_files() {
    let splinters: Vec<_> = r#"{ } ( ) < > [ ] , ; . = " ' """ /* // @ -> \u007b é class enum new static"#
        .split(' ')
        .chain(["\n", "\n=======\n"])
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..3_000 {
        let mut text = SAMPLES[round % 3].to_owned();
        for _ in 0..random.usize(1..6) {
            let start = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(start + random.usize(..12));
            text.replace_range(start..end, if random.bool() { splinters[random.usize(..splinters.len())] } else { "" });
        }
        invariants::check(&text);
    }
}
