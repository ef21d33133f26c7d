//! Which of one service's routes its server would pick for a request.

use super::path::{Path, Pattern};
use crate::matching::Served;

pub(crate) struct Endpoint<'a> {
    pub(crate) served: Served<'a>,
    pub(crate) pattern: Pattern,
    /// Absent if it takes any.
    verb: Option<&'a str>,
}

impl<'a> Endpoint<'a> {
    /// Absent for a listener.
    pub(crate) fn of(served: Served<'a>) -> Option<Self> {
        let route = &served.end.route;
        let verb = route.method.as_deref().filter(|verb| *verb != "ANY");
        Some(Self { served, pattern: Pattern::parse(route.path.as_deref()?), verb })
    }

    pub(crate) fn takes(&self, verb: Option<&str>) -> bool {
        self.distance(verb).is_some()
    }

    /// The lower, the better it suits the verb. Absent if it refuses it.
    fn distance(&self, verb: Option<&str>) -> Option<u8> {
        match (verb, self.verb) {
            (None, _) => Some(0),
            (Some(asked), Some(served)) if asked == served => Some(0),
            (Some("HEAD"), Some("GET")) => Some(1),
            (_, None) => Some(2),
            _ => None,
        }
    }
}

pub(crate) enum Pick<'e, 'a> {
    One(&'e Endpoint<'a>),
    /// Which of them is picked, if any, depends on something unknown. Never empty.
    Among(Vec<&'e Endpoint<'a>>),
    /// None fits, unless a hole holds more or less than a part of one segment.
    Unsure,
    None,
}

impl<'e, 'a> Pick<'e, 'a> {
    pub(crate) fn endpoints(&self) -> &[&'e Endpoint<'a>] {
        match self {
            Self::One(endpoint) => std::slice::from_ref(endpoint),
            Self::Among(endpoints) => endpoints,
            Self::Unsure | Self::None => &[],
        }
    }
}

pub(crate) fn pick<'e, 'a>(endpoints: &[&'e Endpoint<'a>], verb: Option<&str>, path: &Path) -> Pick<'e, 'a> {
    let takes_verb = |endpoint: &&Endpoint<'_>| endpoint.takes(verb);
    let (read, partly_read): (Vec<_>, Vec<_>) =
        endpoints.iter().copied().partition(|endpoint: &&Endpoint<'_>| endpoint.served.end.route.resolved);
    let fitting: Vec<_> = read.iter().filter_map(|it| Some((*it, it.pattern.fit(path)?.guesses))).collect();

    // Where a hole has a variable to go to, under whichever verb, it is a value and not the name of another route.
    let fewest = fitting.iter().filter(|(it, _)| !it.pattern.is_catch_all()).map(|(_, guesses)| *guesses).min();
    let likely = fitting.iter().filter(|(it, guesses)| takes_verb(it) && fewest.is_none_or(|few| *guesses <= few));
    let (sure, guessed): (Vec<_>, Vec<_>) = likely.partition(|(_, guesses)| *guesses == 0);
    let [sure, guessed]: [Vec<_>; 2] =
        [sure, guessed].map(|fits: Vec<(_, usize)>| fits.into_iter().map(|(it, _)| it).collect());
    let mut picked = most_specific(&sure, verb, path);
    if let ([only], []) = (&picked[..], &guessed[..]) {
        return Pick::One(only);
    }
    picked.extend(guessed);
    if picked.is_empty() {
        picked.extend(partly_read.into_iter().filter(takes_verb).filter(|it| it.pattern.might_stand_for(path)));
    }
    if !picked.is_empty() {
        Pick::Among(picked)
    } else if (fewest != Some(0) || path.is_open_at_start())
        && read.into_iter().filter(takes_verb).any(|it| it.pattern.might_fit(path))
    {
        Pick::Unsure
    } else {
        Pick::None
    }
}

/// Without a verb, each that is the best for its own.
fn most_specific<'e, 'a>(fitting: &[&'e Endpoint<'a>], verb: Option<&str>, path: &Path) -> Vec<&'e Endpoint<'a>> {
    let order = |endpoint: &Endpoint<'_>| (endpoint.pattern.rank(path), endpoint.distance(verb));
    let beats = |one: &Endpoint<'_>, other: &Endpoint<'_>| {
        (verb.is_some() || one.verb.is_none() || one.verb == other.verb) && order(one) < order(other)
    };
    let mut best = fitting.to_vec();
    best.retain(|endpoint| !fitting.iter().any(|rival| beats(rival, endpoint)));
    best
}
