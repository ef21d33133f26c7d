//! Each algorithm against a naive form of it on random graphs, and on graphs whose answer is known.

mod centrality;
mod clusters;
mod graphs;
mod input;
mod motifs;
mod roles;
mod shape;
