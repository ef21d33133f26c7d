//! No input makes the Java parser panic, or makes its two modes disagree.

#![no_main]

#[path = "../../crates/java-syntax/tests/it/invariants.rs"]
mod invariants;

use seamline_java_syntax::literal;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    invariants::check(&text);
    std::hint::black_box((literal::string(&text), literal::char(&text), literal::integer(&text)));
});
