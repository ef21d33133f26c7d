//! Points a caller to `trace` where going hop by hop would cost it more.

use serde_json::json;

use super::{Neighbors, Step};
use crate::edge_key::{EdgeKey, direction_name};
use crate::facts::{HopRun, Walk};
use crate::lookup::Target;
use crate::notes::{Hint, Notes};
use crate::text::joined;

pub(super) const HIGH_FAN_OUT: usize = 10;

/// With more origins than this, the hint would be longer than it is worth.
const MOST_SEEDS: usize = 10;

/// `run` is that of the calls before this one.
pub(super) fn suggest(request: &Neighbors, origins: &[Target], steps: &[Step], mut run: HopRun, notes: &mut Notes) {
    let keys = &request.edge_types.0;
    let mut names: Vec<_> = keys.iter().map(ToString::to_string).collect();
    names.sort();
    let is_first_page = request.offset.unwrap_or(0) == 0;
    let hop = Walk::Hop { edge_types: joined(&names, ","), is_first_page };
    run.follow(Some(&hop));
    notes.walk = Some(hop);
    if !is_first_page || steps.is_empty() || origins.len() > MOST_SEEDS || keys.iter().any(|key| key.is_composed()) {
        return;
    }
    // A trace leaves library calls out, so they are no reason for one.
    let is_in_project = |step: &Step| step.hop().is_some_and(|hop| hop.other.file().is_some());
    let calls = steps.iter().filter(|step| step.key == EdgeKey::CALLS && is_in_project(step)).count();
    let (label, reason) = if run.length() >= HopRun::LONG {
        ("hop loop trace", format!("{} hops in a row: one trace takes many", run.length()))
    } else if calls >= HIGH_FAN_OUT {
        ("high fanout trace", "many calls: trace ranks them and follows the best".to_owned())
    } else {
        return;
    };
    let ids: Vec<_> = origins.iter().map(Target::identifier).collect();
    let mut args = json!({ "ids": ids, "direction": direction_name(request.direction), "edge_types": keys });
    if request.include_tests {
        args["include_tests"] = true.into();
    }
    notes.hint(Hint::call(label, "trace", args, reason).prominent());
}
