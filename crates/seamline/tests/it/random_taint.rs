//! `graph_taint` on random handlers, against running every path of each.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::json;

use crate::project::Project;

/// How each place is read, and the text around a value that is put into it. The first three are plain locals.
const PLACES: [(&str, &str, &str); 7] = [
    ("a", "a = ", ";"),
    ("b", "b = ", ";"),
    ("c", "c = ", ";"),
    ("box.getLeft()", "box.setLeft(", ");"),
    ("box.right", "box.right = ", ";"),
    ("map.get(\"k\")", "map.put(\"k\", ", ");"),
    ("text.toString()", "text.append(", ");"),
];
const LOCALS: usize = 3;
const APPENDED: usize = 6;
/// The bit of the request's parameter.
const INPUT: u8 = 1 << PLACES.len();

/// For each way to a point, the bits of the places that are tainted.
type States = BTreeSet<u8>;

enum Statement {
    Put { place: usize, from: u8 },
    Sink { from: u8, line: usize },
    If(Vec<Statement>, Vec<Statement>),
    While(Vec<Statement>),
    Return,
    Break,
}

struct Writer {
    rng: Rng,
    places: usize,
    lines: Vec<String>,
}

impl Writer {
    fn value(&mut self) -> (String, u8) {
        match self.rng.usize(..7) {
            0 => ("in".into(), INPUT),
            1 => ("\"x\"".into(), 0),
            2 => {
                let (left, right) = (self.value(), self.value());
                if self.rng.bool() {
                    (format!("{} + {}", left.0, right.0), left.1 | right.1)
                } else {
                    (format!("second({}, {})", left.0, right.0), right.1)
                }
            }
            _ => {
                let place = self.rng.usize(..self.places);
                (PLACES[place].0.into(), 1 << place)
            }
        }
    }

    /// Only a branch ends in a jump, and never both of a pair, so that all code can be reached.
    fn block(&mut self, head: &str, depth: usize, is_in_loop: bool, may_jump: bool) -> Vec<Statement> {
        self.lines.push(format!("{head} {{"));
        let mut block: Vec<_> = (0..self.rng.usize(1..7 - depth)).map(|_| self.statement(depth, is_in_loop)).collect();
        if may_jump && self.rng.usize(..3) == 0 {
            let (text, jump) = if is_in_loop && self.rng.bool() {
                ("break;", Statement::Break)
            } else {
                ("return;", Statement::Return)
            };
            self.lines.push(text.into());
            block.push(jump);
        }
        self.lines.push("}".into());
        block
    }

    fn statement(&mut self, depth: usize, is_in_loop: bool) -> Statement {
        let (value, from) = self.value();
        match self.rng.usize(..if depth < 3 { 8 } else { 6 }) {
            0..4 => {
                let place = self.rng.usize(..self.places);
                self.lines.push(format!("{}{value}{}", PLACES[place].1, PLACES[place].2));
                Statement::Put { place, from: if place == APPENDED { from | 1 << place } else { from } }
            }
            4..6 => {
                self.lines.push(format!("db.execute({value});"));
                Statement::Sink { from, line: self.lines.len() }
            }
            6 => Statement::If(
                self.block("if (coin())", depth + 1, is_in_loop, true),
                self.block("else", depth + 1, is_in_loop, false),
            ),
            _ => Statement::While(self.block("while (coin())", depth + 1, true, false)),
        }
    }
}

fn run(block: &[Statement], mut states: States, broken: &mut States, reached: &mut BTreeSet<u64>) -> States {
    for statement in block {
        match statement {
            Statement::Put { place, from } => {
                states = states.iter().map(|it| it & !(1 << place) | u8::from(it & from != 0) << place).collect();
            }
            Statement::Sink { from, line } => {
                reached.extend(states.iter().any(|it| it & from != 0).then_some(*line as u64));
            }
            Statement::If(then, otherwise) => {
                states = &run(then, states.clone(), broken, reached) | &run(otherwise, states, broken, reached);
            }
            Statement::While(body) => {
                let (mut left, mut count) = (States::new(), usize::MAX);
                while std::mem::replace(&mut count, states.len()) != states.len() {
                    states.extend(run(body, states.clone(), &mut left, reached));
                }
                states.extend(left);
            }
            Statement::Return => states.clear(),
            Statement::Break => broken.append(&mut states),
        }
    }
    states
}

/// The source, the lines that some path reaches with tainted data, and those that the tool reports.
fn compare(seed: u64, places: usize) -> (String, BTreeSet<u64>, BTreeSet<u64>) {
    let head = "import org.springframework.web.bind.annotation.*; @lombok.Data class Box { String left, right; } \
        @RestController class A { org.springframework.jdbc.core.JdbcTemplate db; \
        boolean coin() { return Math.random() < 0.5; } String second(String x, String y) { return y; }";
    let (mut writer, mut reached) =
        (Writer { rng: Rng::with_seed(seed), places, lines: vec![head.into()] }, BTreeSet::new());
    for at in 0..120 {
        let head = format!(
            "@GetMapping(\"/{at}\") void m{at}(String in) {{ String a = \"\", b = \"\", c = \"\"; Box box = new Box(); \
             var map = new java.util.HashMap<String, String>(); var text = new StringBuilder();"
        );
        let body = writer.block(&head, 0, false, false);
        writer.lines.push("}".into());
        run(&body, States::from([INPUT]), &mut States::new(), &mut reached);
    }
    let source = writer.lines.join("\n") + "}";
    let reply = Project::of(vec![("A.java", source.clone())]).call("graph_taint", &json!({ "limit": 10_000 }));
    assert_eq!(reply["outcome"], "complete", "{}", reply["gaps"]);
    let lines = reply["results"].as_array().into_iter().flatten().filter_map(|flow| flow["sink"]["line"].as_u64());
    (source, reached, lines.collect())
}

/// The handler that holds a line, with that line marked.
fn excerpt(source: &str, line: u64) -> String {
    let lines: Vec<_> = source.lines().collect();
    let start = lines[..line as usize].iter().rposition(|it| it.starts_with("@Get")).unwrap_or(0);
    let marked = lines.iter().zip(1..).skip(start + 1).take_while(|(it, _)| !it.starts_with("@Get"));
    marked
        .map(|(it, at)| if at == line { format!("{it} // here") } else { (*it).to_owned() })
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn flows_through_locals_are_exactly_those_of_some_path() {
    let (source, reached, reported) = compare(1, LOCALS);
    if let Some(line) = reached.symmetric_difference(&reported).next() {
        panic!("reported: {}\n{}", reported.contains(line), excerpt(&source, *line));
    }
}

#[test]
fn no_flow_through_an_object_is_missed() {
    let (source, reached, reported) = compare(2, PLACES.len());
    if let Some(line) = reached.difference(&reported).next() {
        panic!("missed:\n{}", excerpt(&source, *line));
    }
    assert!(reported.len() * 10 <= reached.len() * 11, "{} reported, {} reached", reported.len(), reached.len());
}
