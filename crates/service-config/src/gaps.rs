//! What could not be read or followed, by file.

use seamline_model::{Gap, GapKind, Mentions};

#[derive(Default)]
pub(crate) struct Gaps(Vec<(String, Gap)>);

impl Gaps {
    /// Casts no doubt on every route, since a client that lacks a value is reported itself.
    pub(crate) fn add(&mut self, file: &str, line: u32, reason: impl Into<String>) {
        self.push(file, line, GapKind::Seam, Mentions::Only(Vec::new()), reason.into());
    }

    pub(crate) fn add_request(&mut self, file: &str, line: u32, url: &str, reason: String) {
        let host = url.split_once("://").and_then(|(_, rest)| rest.split([':', '/', '.']).next());
        self.push(file, line, GapKind::Request, Mentions::Only(host.map(Into::into).into_iter().collect()), reason);
    }

    fn push(&mut self, file: &str, line: u32, kind: GapKind, mentions: Mentions, reason: String) {
        self.0.push((file.to_owned(), Gap { kind, line, end_line: line, reason, mentions }));
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(crate) fn into_sorted(mut self) -> Vec<(String, Gap)> {
        self.0.sort_by(|(a, x), (b, y)| (a, x.line, &x.reason).cmp(&(b, y.line, &y.reason)));
        self.0.dedup();
        self.0
    }
}
