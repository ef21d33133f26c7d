//! Texts with unknown parts, and whether two of them could be the same text.

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Char(char),
    /// Any text without a `/`.
    Segment,
    Anything,
}

pub(crate) struct Pattern(Vec<Token>);

impl Pattern {
    /// `{name}`, `${key}` and `*` stand for any text.
    pub(crate) fn open(text: &str) -> Self {
        Self::parse(text, Token::Anything)
    }

    /// They stand for a part of one segment.
    pub(crate) fn path(text: &str) -> Self {
        Self::parse(text, Token::Segment)
    }

    /// Only `*` stands for other text.
    pub(crate) fn glob(text: &str) -> Self {
        Self(text.chars().map(|c| if c == '*' { Token::Anything } else { Token::Char(c) }).collect())
    }

    fn parse(text: &str, unknown: Token) -> Self {
        let (mut tokens, mut depth) = (Vec::new(), 0_usize);
        for c in text.replace("${", "{").chars() {
            match (c, depth) {
                ('{' | '*', 0) => tokens.push(unknown),
                (_, 0) => tokens.push(Token::Char(c)),
                _ => {}
            }
            depth = (depth + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
        }
        Self(tokens)
    }

    pub(crate) fn then_anything(mut self) -> Self {
        self.0.push(Token::Anything);
        self
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        self.meets(&Self(text.chars().map(Token::Char).collect()))
    }

    /// Whether some text fits both.
    pub(crate) fn meets(&self, other: &Self) -> bool {
        let is_open = |token| !matches!(token, Token::Char(_));
        let takes = |open, token| open == Token::Anything || (open == Token::Segment && token != Token::Char('/'));
        // For each start of `other`, whether one text can fit both it and the tokens of `self` so far.
        let mut reached = vec![false; other.0.len() + 1];
        reached[0] = true;
        for ours in self.0.iter().copied().map(Some).chain([None]) {
            for (at, &theirs) in other.0.iter().enumerate() {
                reached[at + 1] |= reached[at] && (is_open(theirs) || ours.is_some_and(|ours| takes(ours, theirs)));
            }
            let Some(ours) = ours else { break };
            for at in (0..reached.len()).rev() {
                let stays = is_open(ours) || other.0.get(at).is_some_and(|&theirs| takes(theirs, ours));
                reached[at] = (reached[at] && stays) || (at > 0 && reached[at - 1] && other.0[at - 1] == ours);
            }
        }
        reached[other.0.len()]
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn two_patterns_meet_where_one_text_fits_both() {
        for (sent, served, meet) in [
            ("/a/{rest}", "/a/{x}/b", true),
            ("/a{rest}", "/ab", true),
            ("/a/7", "/a/{id:\\d{1,3}}", true),
            ("{base}/b/{id}", "/a/b/c", true),
            ("/a/b/c", "/a/{x}", false),
            ("/a/{rest}/c", "/a/b/d", false),
            ("/b/{rest}", "/a/{x}", false),
        ] {
            let (sent, served) = (Pattern::open(sent), Pattern::path(served));
            assert_eq!([sent.meets(&served), served.meets(&sent)], [meet; 2]);
        }
    }
}
