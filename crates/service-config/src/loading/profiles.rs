//! Works out the active profiles, and which documents and keys they switch on.

use crate::config::{Config, Entry};

const MAX_NESTING: u32 = 32;

/// In rising order of precedence. `included` gathers `spring.profiles.include`, to which every document may add.
pub(super) fn active(config: &Config, included: &[String], picked: Option<&[String]>) -> Vec<String> {
    let from_files =
        |key: &str| config.property(key).or(config.property(&format!("{key}[0]"))).map(|_| config.texts(key));
    let chosen = picked.map(<[_]>::to_vec).or_else(|| {
        ["spring.profiles.active", "quarkus.profile", "mp.config.profile"].into_iter().find_map(from_files)
    });
    let mut pending = [included, &chosen.unwrap_or_default()].concat();
    if pending.is_empty() {
        pending = from_files("spring.profiles.default").unwrap_or_else(|| vec!["default".to_owned()]);
    }
    pending.reverse();
    let mut active = Vec::new();
    while let Some(profile) = pending.pop() {
        if !active.contains(&profile) {
            pending.extend(config.texts(&format!("spring.profiles.group.{profile}")).into_iter().rev());
            active.push(profile);
        }
    }
    active
}

/// Without `active`, which is not known at first, only a document with no condition counts.
pub(super) fn admits(document: &Config, active: Option<&[String]>) -> bool {
    let conditions = [document.texts("spring.config.activate.on-profile"), document.texts("spring.profiles")].concat();
    let is_met = |active| conditions.iter().any(|condition| holds(condition, active, 0));
    document.property("spring.config.activate.on-cloud-platform").is_none()
        && (conditions.is_empty() || active.is_some_and(is_met))
}

/// Evaluates `a & !(b | c)`.
fn holds(expression: &str, active: &[String], nesting: u32) -> bool {
    if nesting > MAX_NESTING {
        return false;
    }
    let expression = expression.trim();
    let is_true = |operand: &str| holds(operand, active, nesting + 1);
    let operands = |operator: char| {
        let mut depth = 0;
        let is_split = move |c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == operator && depth == 0
        };
        Some(expression.split(is_split).collect::<Vec<_>>()).filter(|operands| operands.len() > 1)
    };
    if let Some(operands) = operands('|') {
        operands.into_iter().any(is_true)
    } else if let Some(operands) = operands('&') {
        operands.into_iter().all(is_true)
    } else if let Some(negated) = expression.strip_prefix('!') {
        !is_true(negated)
    } else if let Some(inner) = expression.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        is_true(inner)
    } else {
        active.iter().any(|profile| profile == expression)
    }
}

/// The entries written `%profile.key` that apply, as `key`. Quarkus's default profile is `prod`.
pub(super) fn prefixed_entries(document: &[Entry], active: &[String]) -> Vec<Entry> {
    let of_profile = |profile: &str| {
        let applies = |entry: &Entry| {
            let (profiles, key) = entry.key.strip_prefix('%')?.split_once('.')?;
            profiles.split(',').any(|named| named == profile).then(|| entry.renamed(key))
        };
        document.iter().filter_map(applies).collect::<Vec<_>>()
    };
    active.iter().flat_map(|profile| of_profile(if profile == "default" { "prod" } else { profile })).collect()
}
