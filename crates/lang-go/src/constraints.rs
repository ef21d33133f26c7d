//! Build constraints: under which condition a file is compiled, and whether two files ever are together.
//!
//! A condition is written as in a `//go:build` line.

const UNIX_SYSTEMS: &[&str] = &[
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "hurd",
    "illumos",
    "ios",
    "linux",
    "netbsd",
    "openbsd",
    "solaris",
];
const OTHER_SYSTEMS: &[&str] = &["js", "nacl", "plan9", "wasip1", "windows", "zos"];
/// A system, and the one whose files it also compiles.
const DERIVED_SYSTEMS: &[(&str, &str)] = &[("android", "linux"), ("illumos", "solaris"), ("ios", "darwin")];
const PROCESSORS: &[&str] = &[
    "386", "amd64", "arm", "arm64", "loong64", "mips", "mips64", "mips64le", "mipsle", "ppc", "ppc64", "ppc64le",
    "riscv64", "s390x", "sparc64", "wasm",
];

/// Every setting of the other tags is tried, so with more of them, two files are taken to be compiled together.
const MOST_TAGS: usize = 8;
/// It also bounds the depth of parentheses.
const LONGEST_LINE: usize = 500;

fn systems() -> impl Iterator<Item = &'static str> {
    UNIX_SYSTEMS.iter().chain(OTHER_SYSTEMS).copied()
}

/// From the file's name, and from `header`, the text before its package clause. Empty for a file that every build has.
pub(crate) fn condition(path: &str, header: &str) -> String {
    let stem = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    let mut suffixes: Vec<_> = stem.split('_').skip(1).collect();
    let test = suffixes.pop_if(|it| *it == "test");
    let processor = suffixes.pop_if(|it| PROCESSORS.contains(it));
    let system = suffixes.pop_if(|last| systems().any(|it| it == *last));

    let lines = |prefix: &'static str| header.lines().filter_map(move |line| line.trim().strip_prefix(prefix));
    let mut terms: Vec<_> = lines("//go:build ").map(str::to_owned).collect();
    if terms.is_empty() {
        let modern = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" || ").replace(',', " && ");
        terms.extend(lines("// +build ").map(modern));
    }
    let terms = terms.iter().map(String::as_str).filter(|term| term.len() <= LONGEST_LINE).take(MOST_TAGS);
    terms.chain(system).chain(processor).chain(test).map(|term| format!("({term})")).collect::<Vec<_>>().join(" && ")
}

/// By convention, no build sets the tag `ignore`.
pub(crate) fn is_ignored(condition: &str) -> bool {
    tokens(condition).contains(&"ignore") && !can_both_hold(condition, "!ignore")
}

pub(crate) fn can_both_hold(one: &str, other: &str) -> bool {
    if one.is_empty() || other.is_empty() {
        return true;
    }
    let both = format!("({one}) && ({other})");
    let tokens = tokens(&both);
    let is_platform = |tag: &str| tag == "unix" || PROCESSORS.contains(&tag) || systems().any(|it| it == tag);
    let mut free: Vec<_> = tokens.iter().copied().filter(|it| it.starts_with(is_in_tag) && !is_platform(it)).collect();
    free.sort_unstable();
    free.dedup();
    let holds = |system: &str, processor: &str, setting: u32| {
        let is_set = |tag: &str| match free.binary_search(&tag) {
            Ok(bit) => setting >> bit & 1 == 1,
            Err(_) if tag == "unix" => UNIX_SYSTEMS.contains(&system),
            Err(_) => tag == system || tag == processor || DERIVED_SYSTEMS.contains(&(system, tag)),
        };
        evaluate(&mut tokens.iter().copied(), &is_set)
    };
    let mut processors = PROCESSORS.iter().copied().filter(|it| tokens.contains(it)).chain([""]);
    free.len() > MOST_TAGS
        || processors
            .any(|processor| systems().any(|system| (0..1 << free.len()).any(|it| holds(system, processor, it))))
}

fn is_in_tag(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '.')
}

/// Tags, and single other characters.
fn tokens(mut condition: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = condition.chars().next() {
        let length = condition.find(|it| !is_in_tag(it)).unwrap_or(condition.len()).max(first.len_utf8());
        let (token, rest) = condition.split_at(length);
        tokens.extend((!first.is_whitespace()).then_some(token));
        condition = rest;
    }
    tokens
}

/// Up to the closing parenthesis.
fn evaluate<'t>(tokens: &mut impl Iterator<Item = &'t str>, is_set: &dyn Fn(&str) -> bool) -> bool {
    let (mut any, mut all, mut is_negated) = (false, None, false);
    while let Some(token) = tokens.next() {
        match token {
            ")" => break,
            "&" => {}
            "|" => any |= all.take() == Some(true),
            "!" => is_negated = !is_negated,
            _ => {
                let value = if token == "(" { evaluate(tokens, is_set) } else { is_set(token) };
                all = Some((value != std::mem::take(&mut is_negated)) && all != Some(false));
            }
        }
    }
    any || all == Some(true)
}
