//! Finds what a mistyped name was meant to be, and quotes input in messages.

use std::borrow::Cow;

/// The least `likeness` of a name that is worth suggesting.
pub(crate) const NEAR: f64 = 0.6;

/// From 0 to 1, whatever the case. A name that contains the other counts as near, however long it is.
pub(crate) fn likeness(typed: &str, known: &str) -> f64 {
    let (typed, known) = (clip(typed, 200).to_lowercase(), known.to_lowercase());
    let (short, long) = if typed.len() < known.len() { (&typed, &known) } else { (&known, &typed) };
    let share = short.len() as f64 / long.len().max(1) as f64;
    let contained = if short.len() >= 2 && long.contains(short.as_str()) { NEAR + share / 4.0 } else { 0.0 };
    if share < NEAR { contained } else { strsim::normalized_damerau_levenshtein(&typed, &known).max(contained) }
}

/// Up to `most` of the items whose names are near `typed`, the nearest first.
pub(crate) fn nearest<T>(
    typed: &str,
    items: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
    most: usize,
) -> Vec<T> {
    let rated = items.into_iter().map(|item| (likeness(typed, name(&item)), item));
    let mut near: Vec<_> = rated.filter(|(likeness, _)| *likeness >= NEAR).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    near.into_iter().take(most).map(|(_, item)| item).collect()
}

/// A sentence with a space before it, or nothing where no name is near.
pub(crate) fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, known, |name| name, 1).first().map(|name| format!(" Did you mean `{name}`?")).unwrap_or_default()
}

pub(crate) fn quoted(input: &str) -> String {
    format!("`{}`", clip(input, 200))
}

/// At most `most` characters, and a mark where there were more.
pub(crate) fn clip(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

pub(crate) fn short_sha(sha: &str) -> &str {
    sha.get(..12).unwrap_or(sha)
}
