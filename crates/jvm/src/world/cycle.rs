//! Caches results that may depend on themselves.
//!
//! Finding a supertype's name can need the member types of the very class whose supertype it is, as under
//! `import static Outer.*`. The inner request is then cut, and gets nothing. A result that met a cut is kept only if
//! it was the outermost request, so that what is cached does not depend on which file a thread began with. Nothing
//! blocks: two threads may compute the same result, and one is dropped.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::OnceLock;

/// Bounds the repeated work in a knot of broken code.
const MAX_CUTS: u32 = 1_000;

#[derive(Default)]
struct Requests {
    /// The addresses of the cells being computed.
    open: Vec<usize>,
    cuts: u32,
}

thread_local! {
    static REQUESTS: RefCell<Requests> = RefCell::default();
}

/// Closes a request, even when its computation unwinds.
struct Open;

impl Drop for Open {
    fn drop(&mut self) {
        REQUESTS.with_borrow_mut(|requests| {
            requests.open.pop();
            if requests.open.is_empty() {
                requests.cuts = 0;
            }
        });
    }
}

pub(super) fn once<T: Clone>(cell: &OnceLock<Box<[T]>>, compute: impl FnOnce() -> Vec<T>) -> Cow<'_, [T]> {
    if let Some(known) = cell.get() {
        return Cow::Borrowed(known);
    }
    let address = std::ptr::from_ref(cell).addr();
    let is_cut = REQUESTS.with_borrow_mut(|requests| {
        let is_cut = requests.cuts > MAX_CUTS || requests.open.contains(&address);
        if is_cut {
            requests.cuts += 1;
        } else {
            requests.open.push(address);
        }
        is_cut
    });
    if is_cut {
        return Cow::Borrowed(&[]);
    }
    let (result, is_final) = settled(|| {
        let _open = Open;
        compute()
    });
    if is_final { Cow::Borrowed(cell.get_or_init(|| result.into())) } else { Cow::Owned(result) }
}

/// Runs `compute`, and tells whether its result may be cached.
pub(super) fn settled<T>(compute: impl FnOnce() -> T) -> (T, bool) {
    let before = REQUESTS.with_borrow(|requests| requests.cuts);
    let result = compute();
    (result, REQUESTS.with_borrow(|requests| requests.cuts) == before)
}
