//! Light English stemming: only inflections go, since `provider` and `provide` name different things in code.

/// Gives `compute`, `computes`, `computed` and `computing` one stem. `word` is in lower case.
pub(crate) fn stem(word: &mut String) {
    if word.len() < 4 || !word.is_ascii() {
        return;
    }
    if word.ends_with('s') && !["ss", "us", "is"].iter().any(|ending| word.ends_with(ending)) {
        word.pop();
    }
    let verb = word.strip_suffix("ing").or_else(|| word.strip_suffix("ed").filter(|verb| !verb.ends_with('e')));
    if let Some(verb) = verb.filter(|verb| verb.len() >= 3 && verb.bytes().any(is_vowel)) {
        let doubled = matches!(verb.as_bytes(), [_, _, .., a, b] if a == b && !is_vowel(*b) && !b"flsz".contains(b));
        word.truncate(verb.len() - usize::from(doubled));
    } else if word.len() > 3 && word.ends_with('e') {
        word.pop();
    }
    // `query`, `queries` and `queried` meet at `queri`.
    if matches!(word.as_bytes(), [_, .., before, b'y'] if !is_vowel(*before)) {
        word.pop();
        word.push('i');
    }
}

fn is_vowel(letter: u8) -> bool {
    matches!(letter, b'a' | b'e' | b'i' | b'o' | b'u' | b'y')
}
