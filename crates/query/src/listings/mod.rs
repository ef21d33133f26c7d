//! The command line's lists of seams. Each is `find` with the far ends joined in, and without a size limit.

mod clients;
mod map;
mod routes;
mod topics;

use serde::Serialize;

use crate::Declaration;
use crate::reply::Body;
use crate::spelling::count;
use crate::text::{Names, Text};

/// They are declared like tools, and are not served.
pub static LISTINGS: &[Declaration] =
    &[Declaration::of::<routes::Routes>(), Declaration::of::<clients::Clients>(), Declaration::of::<topics::Topics>()];

/// Its subcommand is the binary's own, since that also draws it.
pub static SERVICE_MAP: Declaration = Declaration::of::<map::Map>();

trait Row: Serialize {
    const NOUN: &str;

    /// Rows with one heading stand together under it.
    fn heading(&self) -> &str;

    fn lines(&self) -> Vec<String>;
}

#[derive(Serialize)]
struct List<R> {
    results: Vec<R>,
    total: usize,
}

impl<R> List<R> {
    fn new(results: Vec<R>) -> Self {
        Self { total: results.len(), results }
    }
}

impl<R: Row> Body for List<R> {
    fn is_empty(&self) -> bool {
        self.total == 0
    }

    fn headline(&self, _: &Names) -> String {
        count(self.total, R::NOUN)
    }

    fn write(&self, text: &mut Text) {
        text.by_file(self.results.iter().flat_map(|row| row.lines().into_iter().map(|line| (row.heading(), line))));
    }
}
