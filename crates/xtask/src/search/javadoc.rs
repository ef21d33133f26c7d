//! Takes the comments out of Java source, and keeps the first sentence of each Javadoc.

use crate::java_text;

pub(super) struct Stripped {
    /// Its lines keep their numbers.
    pub code: String,
    /// Each with the line where the declaration below it starts.
    pub sentences: Vec<(u32, String)>,
}

pub(super) fn strip(source: &str) -> Stripped {
    let (mut code, mut rest, mut docs) = (String::new(), source, Vec::new());
    while let Some(at) = rest.find(java_text::OPENERS) {
        code.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, is_comment) = java_text::opaque(rest);
        let (piece, after) = rest.split_at(length);
        code.extend(piece.chars().filter(|c| !is_comment || *c == '\n'));
        docs.extend(
            piece
                .strip_prefix("/**")
                .and_then(|doc| first_sentence(doc.strip_suffix("*/")?))
                .map(|it| (code.len(), it)),
        );
        rest = after;
    }
    code.push_str(rest);
    let line = |end: usize| code[..code.len() - code[end..].trim_start().len()].matches('\n').count() as u32 + 1;
    Stripped { sentences: docs.into_iter().map(|(end, sentence)| (line(end), sentence)).collect(), code }
}

/// Absent where it has under three words, or is another method's.
fn first_sentence(doc: &str) -> Option<String> {
    let lines = doc.lines().map(|line| line.trim().trim_start_matches('*').trim());
    let text = lines.take_while(|line| !line.starts_with('@')).collect::<Vec<_>>().join(" ");
    let text = text.split("<p>").next()?.split(". ").next().filter(|text| !text.contains("@inheritDoc"))?;
    let without_markup: String = text
        .split('<')
        .enumerate()
        .map(|(at, part)| part.split_once('>').filter(|_| at > 0).map_or(part, |it| it.1))
        .collect();
    let words = without_markup.split([' ', '{', '}', '#']).filter(|word| !word.is_empty() && !word.starts_with('@'));
    let words: Vec<_> = words.collect();
    (words.len() >= 3).then(|| words.join(" ").trim_end_matches([' ', '.']).to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_go_and_literals_stay() {
        let source = "/** Adds {@code two} <b>numbers</b>. Fast.\n * @param a x */\n\nint add() { // sum\n f(\"/*\\\"\", '\"'); }";
        let stripped = super::strip(source);
        assert_eq!(stripped.code, "\n\n\nint add() { \n f(\"/*\\\"\", '\"'); }");
        assert_eq!(stripped.sentences, [(4, "Adds two numbers".to_owned())]);
    }
}
