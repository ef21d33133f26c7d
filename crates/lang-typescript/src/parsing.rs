//! Decides whether a file is source that someone wrote, and parses it.

use std::ops::Range;
use std::thread;

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_span::SourceType;
use seamline_lang_model::Unit;

use crate::{lower, recovery};

const LARGEST_FILE: usize = 2 << 20;
const DEEPEST_BRACKETS: usize = 2000;
/// Written code has few lines that are longer.
const LONG_LINE: usize = 1000;
/// The parser recurses without a limit, at most once for each byte. A larger file gets a stack in proportion, of which
/// only the pages that are used take memory.
const LARGEST_ON_SHARED_STACK: usize = 128 << 10;
const STACK_PER_BYTE: usize = 1 << 10;

pub(crate) fn read(path: &str, text: &str) -> Result<Unit, String> {
    screen(path, text)?;
    if text.len() <= LARGEST_ON_SHARED_STACK {
        return Ok(unit(path, text));
    }
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(text.len() * STACK_PER_BYTE);
        let worker = worker.spawn_scoped(scope, || unit(path, text));
        let worker = worker.map_err(|error| format!("no memory to parse a file of this size: {error}"))?;
        worker.join().map_err(|_| "the parser failed".to_owned())
    })
}

fn screen(path: &str, text: &str) -> Result<(), String> {
    let in_long_lines: usize = text.lines().filter(|line| is_packed(line)).map(str::len).sum();
    let depths = text.bytes().scan(0_usize, |depth, byte| {
        match byte {
            b'(' | b'[' | b'{' => *depth += 1,
            b')' | b']' | b'}' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    if path.rsplit('.').nth(1) == Some("min") || in_long_lines > text.len() / 2 {
        Err("minified".to_owned())
    } else if text.len() > LARGEST_FILE {
        Err(format!("larger than {} MB, so taken to be generated", LARGEST_FILE >> 20))
    } else if depths.max().is_some_and(|depth| depth > DEEPEST_BRACKETS) {
        Err(format!("brackets nest more than {DEEPEST_BRACKETS} deep"))
    } else {
        Ok(())
    }
}

/// A long line of code, unlike one that holds an image or a paragraph.
fn is_packed(line: &str) -> bool {
    line.len() > LONG_LINE && line.bytes().filter(|byte| b"(){};=".contains(byte)).count() > line.len() / 50
}

pub(crate) fn unit(path: &str, text: &str) -> Unit {
    let kind = SourceType::from_path(path).unwrap_or(SourceType::ts());
    let kind = kind.with_jsx(kind.is_javascript());
    let allocator = Allocator::default();
    let mut parsed = parse(&allocator, text, kind);
    let mut gaps = Vec::new();
    if parsed.panicked && kind.is_javascript() {
        // Most of Flow's annotations are TypeScript's too.
        parsed = Some(parse(&allocator, text, SourceType::tsx())).filter(|it| !it.panicked).unwrap_or(parsed);
    }
    if parsed.panicked {
        let whole = (0..text.len() as u32, fatal_error(&parsed).1);
        let (mended, left_out) = recovery::mend(text, &|part| failure(part, kind));
        parsed = parse(&allocator, allocator.alloc_str(&mended), kind);
        gaps = if parsed.panicked || left_out.is_empty() { vec![whole] } else { left_out };
    }
    lower::program(&parsed.program, text, gaps)
}

fn parse<'a>(allocator: &'a Allocator, text: &'a str, kind: SourceType) -> ParserReturn<'a> {
    let options = ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..Default::default() };
    Parser::new(allocator, text, kind).with_options(options).parse()
}

/// Where the parser gives up, and why. After the errors that it reads past, the tree is whole.
fn failure(text: &str, kind: SourceType) -> Option<(usize, String)> {
    let allocator = Allocator::default();
    let parsed = parse(&allocator, text, kind);
    parsed.panicked.then(|| fatal_error(&parsed))
}

fn fatal_error(parsed: &ParserReturn) -> (usize, String) {
    let Some(error) = parsed.diagnostics.last() else { return (0, "syntax error".to_owned()) };
    (error.labels.iter().map(|label| label.offset() as usize).max().unwrap_or(0), error.message.to_string())
}

/// Text that was left out, with the reason.
pub(crate) type Unread = (Range<u32>, String);
