//! The guide for agents, as a marked block in a file of the user's own instructions.

use std::ops::Range;

const GUIDE: &str = include_str!("guide.md");
const START: &str = "<!-- seamline: start. `seamline setup` rewrites this block. -->";
const END: &str = "<!-- seamline: end -->";

pub(super) fn with(text: &str, front_matter: &str) -> Result<String, String> {
    let block = format!("{START}\n{GUIDE}{END}\n");
    let text = if text.is_empty() { front_matter } else { text };
    Ok(match place(text)? {
        Some(place) => [&text[..place.start], &block, &text[place.end..]].concat(),
        None if text.is_empty() => block,
        None => format!("{text}\n{block}"),
    })
}

/// Empty if nothing else is left.
pub(super) fn without(text: &str, front_matter: &str) -> Result<String, String> {
    let Some(place) = place(text)? else { return Ok(text.to_owned()) };
    let (before, after) = (&text[..place.start], &text[place.end..]);
    let is_apart = after.is_empty() || before.ends_with("\n\n");
    let rest = [before.strip_suffix('\n').filter(|_| is_apart).unwrap_or(before), after].concat();
    Ok(if rest == front_matter { String::new() } else { rest })
}

fn place(text: &str) -> Result<Option<Range<usize>>, String> {
    match [START, END].map(|mark| text.match_indices(mark).map(|(at, _)| at).collect::<Vec<_>>()).each_ref() {
        [starts, ends] if starts.is_empty() && ends.is_empty() => Ok(None),
        [starts, ends] if starts.len() == 1 && ends.len() == 1 && starts[0] < ends[0] => {
            let end = ends[0] + END.len();
            Ok(Some(starts[0]..end + usize::from(text[end..].starts_with('\n'))))
        }
        _ => Err(format!("must have the guide once, between `{START}` and `{END}`")),
    }
}
