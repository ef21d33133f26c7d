//! Samples methods, and starts each with a call that can be made to throw.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::export::Method;

/// Its number is its place in the sample.
pub(super) struct Wire {
    pub fqn: String,
    pub file: String,
    /// Just after the brace that opens the body.
    offset: usize,
}

pub(super) fn sample(mut methods: Vec<Method>, root: &Path, count: usize, seed: u64) -> Result<Vec<Wire>> {
    methods.sort_by(|a, b| a.fqn.cmp(&b.fqn));
    fastrand::Rng::with_seed(seed).shuffle(&mut methods);
    let mut wires = Vec::new();
    for Method { fqn, name, file, line, .. } in methods {
        if wires.len() < count
            && let Some(offset) = body_start(&fs::read(root.join(&file))?, line, &name)
        {
            wires.push(Wire { fqn, file, offset });
        }
    }
    Ok(wires)
}

/// The text of `file`, with its wires in place.
pub(super) fn lay(wires: &[Wire], file: &str, mut text: Vec<u8>) -> Vec<u8> {
    let mut own: Vec<_> = wires.iter().enumerate().filter(|(_, wire)| wire.file == file).collect();
    own.sort_by_key(|(_, wire)| wire.offset);
    for (number, wire) in own.into_iter().rev() {
        text.splice(wire.offset..wire.offset, format!("tripwire.Tripwire.cross({number});").into_bytes());
    }
    text
}

/// Absent for a method with no body.
fn body_start(text: &[u8], line: u32, name: &str) -> Option<usize> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let start: usize = lines.take(line.checked_sub(1)? as usize).map(<[u8]>::len).sum();
    let header = format!(" {name}(");
    let named = start + text[start..].windows(header.len()).position(|window| window == header.as_bytes())?;
    let mut depth = 0;
    for (at, byte) in text.iter().enumerate().skip(named) {
        match byte {
            b'(' => depth += 1,
            b')' => depth -= 1,
            b'{' if depth == 0 => return Some(at + 1),
            b';' => return None,
            _ if text[at..].starts_with(b" default ") => return None,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wire_goes_first_in_the_body() {
        let text =
            b"class A {\n  @B({1})\n  int f(@C({2}) int x) { return x; }\n  abstract void g();\n  void h() {}\n}";
        assert_eq!(body_start(text, 4, "g"), None);
        let wire =
            |line, name| Wire { fqn: String::new(), file: "A".into(), offset: body_start(text, line, name).unwrap() };
        let laid = String::from_utf8(lay(&[wire(5, "h"), wire(2, "f")], "A", text.to_vec())).unwrap();
        assert!(laid.contains("int x) {tripwire.Tripwire.cross(1); return x; }"), "{laid}");
        assert!(laid.contains("void h() {tripwire.Tripwire.cross(0);}"), "{laid}");
    }
}
