//! One function for each rule of the grammar.

mod classes;
mod control;
mod declarations;
mod expressions;
mod primaries;
mod types;

const PARENTHESES: [&str; 2] = ["(", ")"];
const BRACKETS: [&str; 2] = ["[", "]"];
const ANGLES: [&str; 2] = ["<", ">"];
