//! Text from a repository, made safe for Markdown. A code span is the only place where GitHub and GitLab read no
//! markup, link or @mention.

/// A span, whose fence is longer than any run of backticks in it.
pub(crate) fn code(text: &str) -> String {
    let (fence, text) = (fence(text, 1), one_line(text));
    let padding = if fence.len() > 1 || text.trim().is_empty() { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

pub(crate) fn block(language: &str, lines: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
    let lines: Vec<_> = lines.into_iter().map(|line| one_line(line.as_ref())).collect();
    let fence = fence(&lines.join("\n"), 3);
    [format!("{fence}{language}")].into_iter().chain(lines).chain([fence]).collect()
}

/// A sentence of ours that may quote the code. All but its plain words become spans. It must not start a line.
pub(crate) fn prose(text: &str) -> String {
    let word = |word: &str| {
        let core = word.trim_end_matches([',', '.', ':', ';']);
        let is_plain = core
            .trim_start_matches('(')
            .trim_end_matches(')')
            .chars()
            .all(|c| c.is_alphanumeric() || "'-+→".contains(c));
        let bare = core.strip_prefix('`').and_then(|core| core.strip_suffix('`')).unwrap_or(core);
        if is_plain { word.to_owned() } else { code(bare) + &word[core.len()..] }
    };
    text.split_whitespace().map(word).collect::<Vec<_>>().join(" ")
}

fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t', " ")
}

fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}
