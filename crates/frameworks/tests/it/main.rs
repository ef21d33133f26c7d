//! Frameworks, tested on small Java projects that go through the real resolver, without any framework's jar.

mod entry_points;
mod gateway;
mod injection;
mod project;
mod roles;
