//! The views that `get_edit_plan` and `get_change_risks` are composed of. Each is a function of the graph and of the
//! symbols in question, and gives ranked evidence.

pub(crate) mod assessment;
pub(crate) mod callers;
mod comment;
pub(crate) mod coverage;
pub(crate) mod evidence;
pub(crate) mod impact;
pub(crate) mod related;
pub(crate) mod report;
pub(crate) mod routes;
pub(crate) mod section;
pub(crate) mod symbols;
pub(crate) mod tests;
pub(crate) mod upstream;
