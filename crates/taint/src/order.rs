//! What runs before what, within one body. A position is an expression's id.

use seamline_model::summary::{ExprId, FieldWrite, OrderedSummary, Region};

use crate::code::Code;

/// When an object became tainted. Its uses before that are clean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Since {
    pub(crate) at: u32,
    /// Where the object was made. One that a loop makes is new in each round.
    pub(crate) made: u32,
}

pub(crate) fn position(write: &FieldWrite) -> u32 {
    write.object.unwrap_or(ExprId(0)).max(write.value).0
}

/// The innermost region around each expression, and around each region.
pub(crate) struct Nesting {
    of_exprs: Vec<Option<u32>>,
    of_regions: Vec<Option<u32>>,
}

impl Nesting {
    pub(crate) fn new(summary: &OrderedSummary) -> Self {
        let (mut of_exprs, mut of_regions) = (vec![None; summary.file.exprs.len()], vec![None; summary.regions.len()]);
        for (at, Region { exprs, .. }) in summary.regions.iter().enumerate().rev() {
            let within = &mut of_exprs[exprs.start as usize..exprs.end as usize];
            of_regions[at] = within.first().copied().flatten();
            within.fill(Some(at as u32));
        }
        Self { of_exprs, of_regions }
    }
}

impl Code {
    fn around(&self, at: u32) -> impl Iterator<Item = &Region> {
        let Nesting { of_exprs, of_regions } = &self.nesting;
        let numbers = std::iter::successors(of_exprs[at as usize], |inner| of_regions[*inner as usize]);
        numbers.map(|number| &self.summary.regions[number as usize])
    }

    /// Whether a use can run after the change.
    pub(crate) fn can_follow(&self, since: Since, used: u32) -> bool {
        let skips = |region: &Region| (region.exprs.end..region.resumes).contains(&used);
        let leaves = |region: &Region| region.resumes == u32::MAX && !region.exprs.contains(&used);
        let repeats =
            |region: &Region| region.is_loop && region.exprs.contains(&used) && since.made < region.exprs.start;
        (used > since.at && !self.around(since.at).any(skips))
            || (self.around(since.at).any(repeats) && !self.around(since.at).any(leaves))
    }

    /// Whether `between` runs on every way from the change, or else from the start, to the use.
    pub(crate) fn intervenes(&self, since: Option<Since>, between: u32, used: u32) -> bool {
        let is_later = since.is_none_or(|Since { at, .. }| {
            let shares_loop = |region: &Region| region.is_loop && region.exprs.contains(&between);
            between > at || (used <= at && self.around(at).any(shares_loop))
        });
        is_later && between < used && self.around(between).all(|region| region.exprs.contains(&used))
    }

    /// Whether no branch starts between two positions.
    pub(crate) fn is_straight(&self, from: u32, to: u32) -> bool {
        self.summary.regions.iter().all(|region| region.exprs.start <= from || region.exprs.start > to)
    }
}
