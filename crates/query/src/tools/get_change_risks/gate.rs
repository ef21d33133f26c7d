//! `fail_on`: the findings that make a call fail, and so stop a build.

use crate::breaks::{Break, Effect};
use crate::notes::Notes;
use crate::spelling::count;
use crate::workflow::assessment::Level;

#[derive(Debug, Clone, Copy, PartialEq, strum::Display, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Gate {
    Breaks,
    High,
    Medium,
    Low,
    Gaps,
}

choices!(Gate);

/// Why the first gate that closes does. `risk` is absent where nothing has changed.
pub(super) fn verdict(gates: &[Gate], breaks: &[Break], risk: Option<Level>, notes: &Notes) -> Option<String> {
    let certain = breaks.iter().filter(|it| it.effect != Effect::MayBreak).count();
    let from = |least| risk.filter(|risk| *risk >= least).map(|risk| format!("the risk is {risk}"));
    gates.iter().find_map(|gate| {
        let cause = match gate {
            Gate::Breaks => (certain > 0).then(|| count(certain, "break")),
            Gate::High => from(Level::High),
            Gate::Medium => from(Level::Medium),
            Gate::Low => from(Level::Low),
            Gate::Gaps => (!notes.gaps.is_empty()).then(|| count(notes.gaps.len(), "gap")),
        };
        Some(format!("Failed on `{gate}`: {}.", cause?))
    })
}
