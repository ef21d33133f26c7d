//! The value of each local at a point, and how paths that join combine them.

use std::ops::Range;

use seamline_model::summary::{Expr, ExprId};

use super::Summarizer;

#[derive(Clone, Default)]
pub(super) struct Locals<'a> {
    names: Vec<&'a str>,
    pub(super) path: Path,
    /// The paths that have left by `break`, `continue` or `yield`, and not yet arrived.
    pub(super) jumps: Vec<(Jump<'a>, Path)>,
    /// Each assignment so far, by the position of its local.
    pub(super) assigned: Vec<(usize, ExprId)>,
    /// Whether a `return` here leaves the code around it running.
    pub(super) is_in_lambda: bool,
}

/// What one way through the code has assigned.
#[derive(Clone, Default)]
pub(super) struct Path {
    values: Vec<Option<ExprId>>,
    pub(super) has_ended: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump<'a> {
    Break,
    Continue,
    Yield,
    To(&'a str),
}

impl<'a> Locals<'a> {
    pub(super) fn declare(&mut self, name: &'a str, value: Option<ExprId>) {
        self.path.values.resize(self.names.len(), None);
        self.names.push(name);
        self.path.values.push(value);
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().rposition(|known| *known == name)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    pub(super) fn value(&self, name: &str) -> Option<ExprId> {
        *self.path.values.get(self.position(name)?)?
    }

    pub(super) fn assign(&mut self, name: &str, value: ExprId) {
        if let Some(at) = self.position(name) {
            self.path.values.resize(self.names.len(), None);
            self.path.values[at] = Some(value);
            self.assigned.push((at, value));
        }
    }

    pub(super) fn jump(&mut self, jump: Jump<'a>) {
        self.jumps.push((jump, self.path.clone()));
        self.path.has_ended = true;
    }
}

impl<'a> Summarizer<'a> {
    pub(super) fn scoped(&mut self, lower: impl FnOnce(&mut Self)) {
        let count = self.locals.names.len();
        lower(self);
        self.locals.names.truncate(count);
        self.locals.path.values.truncate(count);
    }

    pub(super) fn either(&mut self, mut values: Vec<ExprId>) -> ExprId {
        values.dedup();
        if let [only] = values[..] { only } else { self.add(Expr::Either(values)) }
    }

    /// Goes on from wherever either the current path or `other` arrived.
    pub(super) fn join(&mut self, mut other: Path) {
        other.values.truncate(self.locals.names.len());
        if other.has_ended {
            return;
        }
        if self.locals.path.has_ended {
            self.locals.path = other;
            return;
        }
        self.locals.path.values.resize(self.locals.names.len(), None);
        for (at, theirs) in other.values.into_iter().enumerate() {
            self.locals.path.values[at] = match (self.locals.path.values[at], theirs) {
                (Some(ours), Some(theirs)) if ours != theirs => Some(self.add(Expr::Either(vec![theirs, ours]))),
                (ours, theirs) => ours.or(theirs),
            };
        }
    }

    /// Each local may also hold what these assignments gave it.
    pub(super) fn join_assigned(&mut self, assignments: Range<usize>) {
        for assignment in assignments {
            let (at, value) = self.locals.assigned[assignment];
            if let Some(&held) = self.locals.path.values.get(at) {
                self.locals.path.values[at] = Some(self.either(held.into_iter().chain([value]).collect()));
            }
        }
    }

    /// Lowers two ways on from the current point, and joins them.
    pub(super) fn branches<T>(
        &mut self,
        first: impl FnOnce(&mut Self) -> T,
        second: impl FnOnce(&mut Self) -> T,
    ) -> [T; 2] {
        let before = self.locals.path.clone();
        let (first, region) = self.way(first);
        let after_first = std::mem::replace(&mut self.locals.path, before);
        let (second, _) = self.way(second);
        self.resume_here(region);
        self.join(after_first);
        [first, second]
    }

    /// Joins the paths that `lower` sends to this jump's target.
    pub(super) fn target_of(&mut self, jump: Jump<'a>, lower: impl FnOnce(&mut Self)) {
        let earlier = self.locals.jumps.len();
        lower(self);
        let arrived: Vec<_> = self.locals.jumps.extract_if(earlier.., |(kind, _)| *kind == jump).collect();
        for (_, path) in arrived {
            self.join(path);
        }
    }

    /// At the head of a loop a local holds its value from before, or from the end of the last round. The second is
    /// known only after the body, so each local gets a node that is filled in then.
    pub(super) fn repeat(&mut self, round: impl FnOnce(&mut Self)) {
        let before = self.locals.path.clone();
        for at in 0..before.values.len() {
            self.locals.path.values[at] = before.values[at].map(|value| self.add(Expr::Either(vec![value])));
        }
        let head = self.locals.path.clone();
        self.target_of(Jump::Break, |this| {
            let start = this.next_id();
            this.target_of(Jump::Continue, round);
            this.end_region(start, true);
            let end = &mut this.locals.path;
            for ((node, value), before) in head.values.iter().zip(&mut end.values).zip(&before.values) {
                let Some(node) = *node else { continue };
                if let Expr::Either(values) = &mut this.summary.exprs[node.0 as usize] {
                    values.extend(value.filter(|value| *value != node && !end.has_ended));
                }
                *value = if *value == Some(node) { *before } else { Some(node) };
            }
            end.has_ended = before.has_ended;
        });
    }
}
