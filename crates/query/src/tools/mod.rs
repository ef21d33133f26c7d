//! The registry. A new tool is a file here and a line in `TOOLS`.

mod code_search;
mod corpus;
mod describe;
mod describe_api;
mod find;
mod get_change_risks;
mod get_edit_plan;
mod graph;
mod graph_cypher;
mod graph_diff;
mod graph_taint;
mod lsp;
mod neighbors;
mod overview;
mod resolve;
mod search;
mod trace;

use crate::Declaration;

pub(crate) use corpus::Suggestions;
pub use corpus::{corpus_labels, corpus_status};
pub(crate) use find::matching;
pub(crate) use overview::{Service, choose_service, keep_concerning, services};

/// Every tool, in the order in which they are listed.
pub static TOOLS: &[Declaration] = &[
    Declaration::of::<overview::Overview>(),
    Declaration::of::<search::Search>(),
    Declaration::of::<code_search::CodeSearch>(),
    Declaration::of::<find::Find>(),
    Declaration::of::<describe::Describe>(),
    Declaration::of::<neighbors::Neighbors>(),
    Declaration::of::<trace::Trace>(),
    Declaration::of::<get_edit_plan::GetEditPlan>(),
    Declaration::of::<get_change_risks::GetChangeRisks>(),
    Declaration::of::<resolve::Resolve>(),
    Declaration::of::<describe_api::DescribeApi>(),
    Declaration::of::<graph::GraphNeighbors>(),
    Declaration::of::<graph::GraphImplementers>(),
    Declaration::of::<graph::GraphCallers>(),
    Declaration::of::<graph::GraphCallees>(),
    Declaration::of::<graph::GraphPath>(),
    Declaration::of::<graph_cypher::GraphCypher>(),
    Declaration::of::<graph_taint::GraphTaint>(),
    Declaration::of::<code_search::CodeSearchRegex>(),
    Declaration::of::<graph_diff::GraphDiff>(),
    Declaration::of::<lsp::Hover>(),
    Declaration::of::<lsp::Definition>(),
    Declaration::of::<lsp::References>(),
    Declaration::of::<lsp::Diagnostics>(),
    Declaration::of::<corpus::MotifSearch>(),
    Declaration::of::<corpus::NearestSymbols>(),
    Declaration::of::<corpus::RoleEquivalent>(),
    Declaration::of::<corpus::PatternSearch>(),
    Declaration::of::<corpus::ShapeDistance>(),
    Declaration::of::<corpus::CentralityQuery>(),
];
