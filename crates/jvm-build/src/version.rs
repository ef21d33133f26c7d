//! Orders versions, and matches them against Maven's ranges and Gradle's dynamic versions.

use std::cmp::Ordering;

/// A run of digits or of letters, in Maven's order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    /// Ranked: alpha, beta, milestone, release candidate, snapshot.
    PreRelease(u8),
    /// A zero or a word such as `Final`, either of which equals the end of the version.
    Nothing,
    Qualifier(String),
    Number(u64),
}

fn parts(version: &str) -> impl Iterator<Item = Part> {
    let pieces = version.split(['.', '-', '_', '+']);
    let runs = pieces.flat_map(|piece| piece.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()));
    runs.map(|run| {
        let run = String::from_utf8_lossy(run).to_ascii_lowercase();
        match (run.parse(), run.as_str()) {
            (Ok(0), _) | (_, "final" | "ga" | "release") => Part::Nothing,
            (Ok(number), _) => Part::Number(number),
            (_, "alpha" | "a") => Part::PreRelease(0),
            (_, "beta" | "b") => Part::PreRelease(1),
            (_, "milestone" | "m") => Part::PreRelease(2),
            (_, "rc" | "cr") => Part::PreRelease(3),
            (_, "snapshot") => Part::PreRelease(4),
            _ => Part::Qualifier(run),
        }
    })
}

pub(crate) fn compare(a: &str, b: &str) -> Ordering {
    let (mut a, mut b) = (parts(a), parts(b));
    loop {
        let order = match (a.next(), b.next()) {
            (None, None) => return Ordering::Equal,
            (a, b) => a.unwrap_or(Part::Nothing).cmp(&b.unwrap_or(Part::Nothing)),
        };
        if order.is_ne() {
            return order;
        }
    }
}

/// Absent, or with a placeholder that nothing defines.
pub(crate) fn is_unknown(wanted: &str) -> bool {
    wanted.is_empty() || wanted.contains('$')
}

fn is_any(wanted: &str) -> bool {
    is_unknown(wanted) || matches!(wanted, "LATEST" | "RELEASE") || wanted.starts_with("latest.")
}

fn is_range(wanted: &str) -> bool {
    wanted.starts_with(['[', '(', ']'])
}

pub(crate) fn is_exact(wanted: &str) -> bool {
    !(is_any(wanted) || is_range(wanted) || wanted.ends_with('+'))
}

pub(crate) fn satisfies(version: &str, wanted: &str) -> bool {
    if is_range(wanted) {
        let mut bounds = wanted.split(',').map(str::trim);
        while let Some(low) = bounds.next() {
            let high = if low.len() > 1 && low.ends_with(']') { low } else { bounds.next().unwrap_or_default() };
            if is_inside(version, low, Ordering::Greater, low.starts_with('['))
                && is_inside(version, high, Ordering::Less, high.ends_with(']'))
            {
                return true;
            }
        }
        return false;
    }
    is_any(wanted) || wanted.strip_suffix('+').map_or(version == wanted, |prefix| version.starts_with(prefix))
}

fn is_inside(version: &str, bound: &str, side: Ordering, inclusive: bool) -> bool {
    let bound = bound.trim_matches(['[', ']', '(', ')', ' ']);
    let order = compare(version, bound);
    bound.is_empty() || order == side || (inclusive && order.is_eq())
}
