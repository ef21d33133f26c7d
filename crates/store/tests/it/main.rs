//! The store, through its public interface.

mod durability;
mod fixture;
mod lookups;
mod search;
