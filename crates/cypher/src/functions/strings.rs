//! Functions of strings. Positions count characters, from 0.

use regex::{Regex, RegexBuilder};

use super::{Function, function};
use crate::run::Machine;
use crate::{Error, Result, Value};

const MOST_REGEXES: usize = 16;
const MOST_REGEX_BYTES: usize = 2 << 20;
/// A search can't be interrupted, and may take the product of the two sizes.
const MOST_SEARCHED_BYTES: usize = 32 << 10;
/// Enough to make the next step look at the clock.
const STEPS_PER_COMPILATION: usize = 2000;

pub(super) static ALL: &[Function] = &[
    function("toString to_string string", 1, 1, |_, it| Ok(it[0].spelled()?.into())),
    function("toLower lower lcase", 1, 1, |_, it| Ok(it[0].text()?.to_lowercase().into())),
    function("toUpper upper ucase", 1, 1, |_, it| Ok(it[0].text()?.to_uppercase().into())),
    function("trim", 1, 1, |_, it| Ok(it[0].text()?.trim().into())),
    function("lTrim", 1, 1, |_, it| Ok(it[0].text()?.trim_start().into())),
    function("rTrim", 1, 1, |_, it| Ok(it[0].text()?.trim_end().into())),
    function("left", 2, 2, |_, it| Ok(part(it[0].text()?, 0, it[1].count()?))),
    function("right", 2, 2, |_, it| {
        let text = it[0].text()?;
        Ok(part(text, text.chars().count().saturating_sub(it[1].count()?), usize::MAX))
    }),
    function("substring", 2, 3, |_, it| {
        Ok(part(it[0].text()?, it[1].count()?, it.get(2).map_or(Ok(usize::MAX), Value::count)?))
    }),
    function("replace", 3, 3, |machine, it| {
        let (text, old, new) = (it[0].text()?, it[1].text()?, it[2].text()?);
        machine.reserve(text.matches(old).count().saturating_mul(2 * new.len()))?;
        Ok(text.replace(old, new).into())
    }),
    function("split string_split str_split", 2, 2, |machine, it| {
        let (text, separator) = (it[0].text()?, it[1].text()?);
        let parts = text.split(separator).filter(|part| !separator.is_empty() || !part.is_empty());
        machine.reserve(parts.clone().count().saturating_mul(2 * size_of::<Value>()))?;
        Ok(Value::list(parts))
    }),
    function("concat", 1, usize::MAX, |machine, it| {
        machine.reserve(it.iter().map(Value::weight).fold(0, usize::saturating_add))?;
        Ok(it.iter().map(Value::spelled).collect::<Result<String>>()?.into())
    }),
    function("starts_with prefix", 2, 2, |_, it| Ok(it[0].text()?.starts_with(it[1].text()?).into())),
    function("ends_with suffix", 2, 2, |_, it| Ok(it[0].text()?.ends_with(it[1].text()?).into())),
    function("contains", 2, 2, |_, it| Ok(it[0].text()?.contains(it[1].text()?).into())),
    function("regexp_matches", 2, 2, |machine, it| {
        Ok(machine.search(it[0].text()?, it[1].text()?, false, Regex::is_match)?.into())
    }),
    function("regexp_full_match", 2, 2, |machine, it| {
        Ok(machine.search(it[0].text()?, it[1].text()?, true, Regex::is_match)?.into())
    }),
    function("regexp_extract", 2, 3, |machine, it| {
        let group = it.get(2).map_or(Ok(0), Value::count)?;
        machine.search(it[0].text()?, it[1].text()?, false, |regex, text| {
            regex.captures(text).and_then(|groups| groups.get(group)).map_or("", |it| it.as_str()).into()
        })
    }),
];

fn part(text: &str, start: usize, length: usize) -> Value {
    text.chars().skip(start).take(length).collect::<String>().into()
}

impl Machine<'_> {
    pub(crate) fn search<T>(
        &self,
        text: &str,
        pattern: &str,
        is_whole: bool,
        apply: impl FnOnce(&Regex, &str) -> T,
    ) -> Result<T> {
        if text.len().max(pattern.len()) > MOST_SEARCHED_BYTES {
            let most = MOST_SEARCHED_BYTES >> 10;
            return Err(Error::invalid(format!("a regular expression and its text may each have {most} KiB at most")));
        }
        self.spend(text.len() / 8)?;
        let full = if is_whole { format!(r"\A(?:{pattern})\z") } else { pattern.to_owned() };
        let mut known = self.regexes.borrow_mut();
        if !known.contains_key(&full) {
            self.spend(STEPS_PER_COMPILATION)?;
            // On its own first, since a stray `)` would close the group around it.
            let regex = compile(pattern).and_then(|_| compile(&full))?;
            if known.len() == MOST_REGEXES {
                known.clear();
            }
            known.insert(full.clone(), regex);
        }
        Ok(apply(&known[&full], text))
    }
}

fn compile(pattern: &str) -> Result<Regex> {
    let refuse = |reason: &str| Error::invalid(format!("a regular expression is not valid: {reason}"));
    RegexBuilder::new(pattern).size_limit(MOST_REGEX_BYTES).build().map_err(|error| {
        refuse(error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.'))
    })
}
