//! Tests of the Java parser, through its public interface.

#![allow(clippy::needless_raw_string_hashes, reason = "`UPDATE_EXPECT=1` writes them")]

mod grammar;
mod invariants;
mod limits;
mod literals;
mod recovery;
mod reference;
mod samples;
mod tree;

use bumpalo::Bump;
use seamline_java_syntax::{Mode, parse};

/// The file's package, imports and types, one a line; then each unread range.
fn describe(text: &str, mode: Mode) -> String {
    invariants::check(text);
    let arena = Bump::new();
    let unit = parse(&arena, text, mode);
    let tree = tree::Node::of(&unit, text);
    let parts = tree.children().iter().map(|part| format!("{part}\n"));
    let unread = unit.unread.iter().map(|unread| {
        let (start, end) = (unread.span.start as usize, unread.span.end as usize);
        format!("! line {}, {}: {:?}\n", text[..start].matches('\n').count() + 1, unread.reason, &text[start..end])
    });
    parts.chain(unread).collect()
}

/// Like `describe`, for the statements of one block, each line of which is indented by one space.
fn describe_body(statements: &str) -> String {
    describe(&format!(" class A {{{{ {statements}\n}}}}"), Mode::Full)
        .replacen("(class A (init (block ", "", 1)
        .replacen(")))\n", "\n", 1)
}
