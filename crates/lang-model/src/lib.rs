//! One form for the source of TypeScript, Python and Go, so that one binder serves them all.
//!
//! A front end walks its own syntax tree and tells a [`Builder`] what it meets. The builder settles which declaration
//! of the file each name means, and gives a [`Unit`]. What reaches past the file is the binder's work, and a
//! [`Dialect`] tells it what differs between the languages.

mod builder;
mod dialect;
mod scopes;
mod unit;

pub use builder::Builder;
pub use dialect::{Dialect, Location, Manifests, Traits};
pub use scopes::{Fork, ScopeKind};
pub use unit::*;
