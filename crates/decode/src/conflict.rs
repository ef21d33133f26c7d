//! Reads past the conflict markers that a merge leaves in a file.

use std::borrow::Cow;

/// Why a conflict is reported. Meant to follow the file's path and line.
pub const CONFLICT_REASON: &str = "has a merge conflict marker; only the first side is read";

/// The text with the markers and all but the first side of each conflict blanked, and the line of each conflict.
/// Lines and offsets stay as they were. Both sides together would seldom parse, or would overrule each other.
pub fn first_sides(text: &str) -> (Cow<'_, str>, Vec<u32>) {
    if !text.contains("<<<<<<<") && !text.contains(">>>>>>>") {
        return (text.into(), Vec::new());
    }
    let lines: Vec<&str> = text.split('\n').collect();
    let (mut is_dropped, mut conflicts) = (vec![false; lines.len()], Vec::new());
    let (mut is_open, mut other_side) = (false, None);
    for (index, line) in lines.iter().enumerate() {
        let Some((marker, "")) = line.split(' ').next().and_then(|word| word.split_at_checked(7)) else { continue };
        match marker {
            "<<<<<<<" => {
                conflicts.push(index as u32 + 1);
                (is_open, other_side) = (true, None);
            }
            "|||||||" | "=======" if is_open => other_side = other_side.or(Some(index)),
            ">>>>>>>" => {
                conflicts.extend((!is_open).then_some(index as u32 + 1));
                is_dropped[other_side.unwrap_or(index)..index].fill(true);
                (is_open, other_side) = (false, None);
            }
            _ => continue,
        }
        is_dropped[index] = true;
    }
    let kept = lines
        .into_iter()
        .zip(is_dropped)
        .map(|(line, is_dropped)| if is_dropped { Cow::Owned(" ".repeat(line.len())) } else { Cow::Borrowed(line) });
    (kept.collect::<Vec<_>>().join("\n").into(), conflicts)
}
