//! Relaxed binding: the spellings that stand for one key.

/// `a.b[0].c` has the parts `a`, `b`, `0` and `c`.
pub(crate) fn parts(key: &str) -> impl Iterator<Item = &str> {
    key.split(['.', '[', ']', '"']).filter(|part| !part.is_empty())
}

/// `context-path`, `contextPath` and `context_path` have one canonical form.
pub(crate) fn canonical(key: &str) -> String {
    let mut form = String::with_capacity(key.len());
    for part in parts(key) {
        if !form.is_empty() {
            form.push('.');
        }
        form.extend(part.chars().filter(|c| !matches!(c, '-' | '_')).map(|c| c.to_ascii_lowercase()));
    }
    form
}

/// The form that a key shares with the environment variables that set it.
pub(crate) fn variable_form(key: &str) -> String {
    key.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether it is spelled as environment variables are.
pub(crate) fn is_variable(key: &str) -> bool {
    !key.contains(|c: char| c.is_lowercase() || c == '.')
}

/// The key of the outermost list that `key` lies in.
pub(crate) fn enclosing_list(key: &str) -> Option<&str> {
    let is_index = |rest: &str| rest.split_once(']').is_some_and(|(index, _)| index.parse::<u32>().is_ok());
    key.match_indices('[').find(|&(at, _)| is_index(&key[at + 1..])).map(|(at, _)| &key[..at])
}
