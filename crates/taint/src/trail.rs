//! The steps by which each fact came about. Facts share the start of their trails.

use seamline_model::NodeId;

/// The steps within calls that return are told down to this depth.
const MAX_NESTING: usize = 3;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub member: NodeId,
    /// Absent for the member's declaration.
    pub line: Option<u32>,
    /// What happens to the data there.
    pub note: String,
    /// The offset of a call that is a sink unless the data goes on to another.
    pub(crate) names_sink: Option<u32>,
}

impl Step {
    pub(crate) fn new(member: NodeId, line: impl Into<Option<u32>>, note: impl Into<String>) -> Self {
        Self { member, line: line.into(), note: note.into(), names_sink: None }
    }
}

/// From the start of a context.
#[derive(Clone, Copy, Default)]
pub(crate) struct Trail(Option<u32>);

enum Link {
    Step(Step),
    Call(Trail),
}

#[derive(Default)]
pub(crate) struct Trails(Vec<(Trail, Link)>);

impl Trails {
    pub(crate) fn then(&mut self, trail: Trail, step: Step) -> Trail {
        self.link(trail, Link::Step(step))
    }

    /// `inner` is the trail through a callee.
    pub(crate) fn through(&mut self, trail: Trail, inner: Trail) -> Trail {
        self.link(trail, Link::Call(inner))
    }

    fn link(&mut self, trail: Trail, link: Link) -> Trail {
        self.0.push((trail, link));
        Trail(Some(self.0.len() as u32 - 1))
    }

    /// Adds the steps, the last first.
    pub(crate) fn unwind(&self, mut trail: Trail, nesting: usize, steps: &mut Vec<Step>) {
        while let Some(at) = trail.0 {
            let (earlier, link) = &self.0[at as usize];
            match link {
                Link::Step(step) if nesting <= MAX_NESTING || step.names_sink.is_some() => steps.push(step.clone()),
                Link::Call(inner) if nesting <= MAX_NESTING => self.unwind(*inner, nesting + 1, steps),
                _ => {}
            }
            trail = *earlier;
        }
    }
}
