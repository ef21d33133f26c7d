//! Text from a repository, made safe for a Mermaid diagram.

/// All but plain words become numbered entities, so that no name can end a label, or start markup or a directive.
pub(crate) fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        _ if c.is_alphanumeric() || " .,()/+-".contains(c) => c.to_string(),
        _ if c.is_control() => " ".to_owned(),
        _ => format!("#{};", u32::from(c)),
    };
    text.chars().map(escape).collect()
}
