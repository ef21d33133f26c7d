//! What is known of libraries and frameworks. To teach the search another, add a row.

mod clients;
mod effects;
mod handlers;
mod sinks;

use seamline_model::summary::Call;

use crate::calls::parameter;
use crate::code::Operand;
use crate::taint::Danger;
pub(crate) use clients::{Layout, is_send_option, layout};
pub(crate) use handlers::{Carrier, annotations, carrier, declared_carrier};
pub(crate) use sinks::pastes;

/// Owners, methods, and what those do. The first row that fits counts.
///
/// Names are parted by spaces, and one that ends in `*` is a prefix. `javax` also stands for `jakarta`.
type Row<T> = (&'static str, &'static str, T);

/// What a library's method does with tainted operands. Without one, its result is made from all of them.
#[derive(Clone, Copy)]
pub(crate) enum Effect {
    /// Its result is a part of a request.
    Reads,
    /// Its result is clean, and its other operands do no harm.
    Sink(Danger, Operands),
    /// It makes the name of a file or a URL, and is the sink unless the result reaches another.
    Names(Danger),
    Clean,
    /// Its arguments come out harmless for one kind of sink.
    Escapes(Danger),
    /// Its receiver does.
    Strips(Danger),
    Unescapes(Danger),
    /// It adds its arguments to the receiver.
    Stores,
    /// It takes a key and a value.
    Puts,
    /// It takes a key, and perhaps a default.
    Gets,
    /// It makes a map of keys and values in turn.
    Pairs,
    Keys,
    Entries,
    /// Its result is all or a part of the receiver. The arguments only choose.
    Selects,
    /// Its result is what its lambda returns.
    Maps,
    /// What is written to its result goes to its first argument.
    Wraps,
    Copies {
        from: Operand,
        to: usize,
    },
    /// It leaves its receiver empty, if it has no argument or that is zero.
    Empties,
    /// It joins a body and headers.
    Envelops,
    /// It is the one method of a function.
    Applies,
}

/// The operands of a sink that must not be tainted.
#[derive(Clone, Copy)]
pub(crate) enum Operands {
    Receiver,
    First,
    /// The first argument, if it is declared as a string.
    FirstText,
    All,
    /// The arguments that are declared with one of these types.
    Typed(&'static str),
}

impl Operands {
    pub(crate) fn include(self, call: &Call, operand: Operand) -> bool {
        let Operand::Arg(at) = operand else { return matches!(self, Self::Receiver) };
        let declared = call.param_types.as_ref().and_then(|types| types.get(parameter(call, at)));
        let ty = declared.or_else(|| Some(&call.args.get(at)?.ty.as_ref()?.fqn));
        let has_type = |types| ty.map_or(at == 0, |ty| fits(types, ty.trim_end_matches("[]")));
        match self {
            Self::Receiver => false,
            Self::First => at == 0,
            Self::FirstText => at == 0 && has_type("java.lang.String java.lang.CharSequence"),
            Self::All => true,
            Self::Typed(types) => has_type(types),
        }
    }
}

fn fits(patterns: &str, name: &str) -> bool {
    let in_javax = name.strip_prefix("jakarta.");
    patterns.split_whitespace().any(|pattern| {
        let (pattern, name) = pattern.strip_prefix("javax.").zip(in_javax).unwrap_or((pattern, name));
        pattern.strip_suffix('*').map_or(pattern == name, |prefix| name.starts_with(prefix))
    })
}

fn look_up<T: Copy>(rows: &[Row<T>], owner: &str, name: &str) -> Option<T> {
    rows.iter().find(|(owners, names, _)| fits(names, name) && fits(owners, owner)).map(|row| row.2)
}

pub(crate) fn effect(owner: &str, name: &str) -> Option<Effect> {
    [handlers::READS, sinks::SINKS, effects::EFFECTS].iter().find_map(|rows| look_up(rows, owner, name))
}

pub(crate) fn takes_function(call: &Call, param: usize) -> bool {
    call.param_types.as_ref().and_then(|types| types.get(param)).is_some_and(|ty| fits("java.util.function.*", ty))
}

/// Whether a method gives a part of a request.
pub fn is_request_read(owner: &str, name: &str) -> bool {
    look_up(handlers::READS, owner, name).is_some()
}

/// The names of all such methods, some more than once.
pub fn request_reads<'a>() -> impl Iterator<Item = &'a str> {
    handlers::READS.iter().flat_map(|(_, names, _)| names.split_whitespace())
}
