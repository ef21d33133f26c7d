//! The tools over hand-made graphs. The binary's tests ask them about indexed source.

#![allow(clippy::needless_raw_string_hashes, reason = "`UPDATE_EXPECT=1` writes them")]

mod estate;
mod registry;
mod seams;
