//! Parses every Java file under a folder, and reports errors, differences from `tree-sitter-java-orchard` in the
//! kind, name or position of any declaration or call, and the speed of both modes on one thread.
//!
//! `cargo run --release -p seamline-java-syntax --example compare -- FOLDER [--speed-only]`

#[path = "../tests/it/invariants.rs"]
mod invariants;
#[path = "../tests/it/reference.rs"]
mod reference;
#[path = "../tests/it/tree.rs"]
mod tree;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use bumpalo::Bump;
use seamline_java_syntax::{Mode, parse};

const MODES: [Mode; 2] = [Mode::Full, Mode::Declarations];

#[derive(Debug, Default)]
struct Tally {
    files_with_errors: usize,
    files_that_differ: usize,
    files_tree_sitter_rejects: usize,
    declarations_compared: usize,
    calls_compared: usize,
}

fn main() -> Result<ExitCode, Box<dyn Error + Send + Sync>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let (folder, compares) = match &args[..] {
        [folder] => (folder.clone(), true),
        [folder, flag] if flag == "--speed-only" => (folder.clone(), false),
        _ => return Err("usage: compare FOLDER [--speed-only]".into()),
    };
    let worker = std::thread::Builder::new().stack_size(256 << 20).spawn(move || run(Path::new(&folder), compares))?;
    Ok(worker.join().map_err(|_| "a check failed; see the message above")??)
}

fn run(folder: &Path, compares: bool) -> std::io::Result<ExitCode> {
    let (mut files, mut bytes, mut times) = (0, 0, [Duration::ZERO; 2]);
    let mut tally = Tally::default();
    let mut arena = Bump::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() && entry.path().extension().is_some_and(|extension| extension == "java") {
            let text = String::from_utf8_lossy(&std::fs::read(entry.path())?).into_owned();
            (files, bytes) = (files + 1, bytes + text.len());
            for (mode, total) in MODES.into_iter().zip(&mut times) {
                *total += time(&mut arena, &text, mode).min(time(&mut arena, &text, mode));
            }
            if compares {
                compare(entry.path(), &text, &mut tally);
            }
        }
    }
    let megabytes = bytes as f64 / 1e6;
    println!("{files} files, {megabytes:.1} MB");
    for (mode, total) in MODES.into_iter().zip(times) {
        println!("{mode:?}: {:.0} MB/s, by the better of two runs on each file", megabytes / total.as_secs_f64());
    }
    if compares {
        println!("{tally:#?}");
    }
    Ok(if tally.files_with_errors + tally.files_that_differ == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn time(arena: &mut Bump, text: &str, mode: Mode) -> Duration {
    arena.reset();
    let start = Instant::now();
    std::hint::black_box(parse(arena, text, mode));
    start.elapsed()
}

fn compare(path: &Path, text: &str, tally: &mut Tally) {
    let place = |at: u32| format!("{}:{}", path.display(), text[..at as usize].matches('\n').count() + 1);
    invariants::check(text);
    let arena = Bump::new();
    let unit = parse(&arena, text, Mode::Full);
    if let Some(unread) = unit.unread.first() {
        println!("{}: {}", place(unread.span.start), unread.reason);
        tally.files_with_errors += 1;
    }
    let Some(theirs) = reference::landmarks(text) else {
        println!("{}: tree-sitter rejects this file", path.display());
        tally.files_tree_sitter_rejects += 1;
        return;
    };
    let ours = tree::Node::of(&unit, text).landmarks();
    let calls = theirs.iter().filter(|(kind, ..)| kind == "call").count();
    tally.calls_compared += calls;
    tally.declarations_compared += theirs.len() - calls;
    if ours != theirs {
        tally.files_that_differ += 1;
        for (finder, found, other) in [("Seamline", &ours, &theirs), ("tree-sitter", &theirs, &ours)] {
            for (kind, name, at) in found.iter().filter(|landmark| !other.contains(landmark)) {
                println!("{}: only {finder} finds the {kind} {name}", place(*at));
            }
        }
    }
}
