//! How names are set, and how wide that makes them.

use std::collections::BTreeMap;

use crate::map::{Kind, Node};
use crate::markup::escaped;

// The font sizes of `page/map.css`.
const NAME_SIZE: f64 = 16.0;
const AFFIX_SIZE: f64 = 10.0;
pub(crate) const SMALL_SIZE: f64 = 12.0;

/// In characters. A tooltip has the whole text.
pub(crate) const LONGEST_NAME: usize = 48;
/// Fewer services than this share no affix.
const LEAST_SHARING: usize = 4;
const SEPARATORS: [char; 4] = ['-', '_', '.', '/'];

/// The start and the end that most services' names have, such as `shop-` and `-service`. They are set small, so that
/// what tells the names apart can be read on a large map.
pub(crate) struct Affixes<'a> {
    prefix: &'a str,
    suffix: &'a str,
}

pub(crate) struct Lettering {
    /// The content of a `<text>`.
    pub(crate) markup: String,
    pub(crate) width: f64,
}

impl<'a> Affixes<'a> {
    pub(crate) fn among(nodes: &'a [Node]) -> Self {
        let names: Vec<_> = nodes.iter().filter(|it| it.kind == Kind::Service).map(|it| it.name.as_str()).collect();
        let longest_shared = |affix: fn(&'a str, usize) -> &'a str| {
            let mut counts = BTreeMap::<_, usize>::new();
            for name in &names {
                for (at, _) in name.match_indices(SEPARATORS) {
                    *counts.entry(affix(name, at)).or_default() += 1;
                }
            }
            counts.retain(|_, count| *count >= LEAST_SHARING && 2 * *count >= names.len());
            counts.into_keys().max_by_key(|affix| affix.len()).unwrap_or_default()
        };
        Self { prefix: longest_shared(|name, at| &name[..=at]), suffix: longest_shared(|name, at| &name[at..]) }
    }

    pub(crate) fn set(&self, node: &Node) -> Lettering {
        let name = clipped(&node.name, LONGEST_NAME);
        let counts = |rest: &&str| node.kind == Kind::Service && !rest.is_empty();
        let rest = name.strip_prefix(self.prefix).filter(counts).unwrap_or(&name);
        let core = rest.strip_suffix(self.suffix).filter(counts).unwrap_or(rest);
        let (prefix, suffix) = (&name[..name.len() - rest.len()], &rest[core.len()..]);
        let small =
            |text: &str| if text.is_empty() { String::new() } else { format!("<tspan>{}</tspan>", escaped(text)) };
        Lettering {
            markup: [small(prefix), escaped(core), small(suffix)].concat(),
            width: width(prefix, AFFIX_SIZE) + width(core, NAME_SIZE) + width(suffix, AFFIX_SIZE),
        }
    }
}

/// An estimate for Helvetica and its look-alikes, since the reader's font can't be measured here.
pub(crate) fn width(text: &str, font_size: f64) -> f64 {
    let ems = |c: char| match c {
        _ if "fijlrtI .,:;/()[]{}-!|'`".contains(c) => 0.3,
        _ if "mwMW@%".contains(c) => 0.86,
        _ if c.is_ascii_uppercase() => 0.7,
        ..='\u{24f}' => 0.55,
        _ => 1.0,
    };
    (text.chars().map(ems).sum::<f64>() * font_size).ceil()
}

/// Names differ at both ends, so it is the middle that goes.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    let chars: Vec<_> = text.chars().collect();
    if chars.len() <= most {
        return text.to_owned();
    }
    chars[..most / 2].iter().chain(&['…']).chain(&chars[chars.len() + 1 - most / 2..]).collect()
}
