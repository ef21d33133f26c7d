//! Counts the bytes that values and rows hold. Values can't leave their thread, so neither does the count.

use std::cell::Cell;

thread_local! {
    static HELD: Cell<usize> = const { Cell::new(0) };
}

pub(crate) fn held() -> usize {
    HELD.get()
}

pub(crate) fn take(bytes: usize) {
    HELD.set(HELD.get() + bytes);
}

pub(crate) fn release(bytes: usize) {
    HELD.set(HELD.get() - bytes);
}

/// Bytes that count as held until it is dropped.
#[derive(Debug, Default)]
pub(crate) struct Charge(usize);

impl Charge {
    pub(crate) fn of(bytes: usize) -> Self {
        take(bytes);
        Self(bytes)
    }

    pub(crate) fn add(&mut self, bytes: usize) {
        take(bytes);
        self.0 += bytes;
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        release(self.0);
    }
}
