//! The resolver, through `World::bind`.

mod dependencies;
mod graph;
mod project;
mod robustness;
mod spec;
mod summaries;
