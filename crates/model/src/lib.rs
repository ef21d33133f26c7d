//! The vocabulary that every other crate shares: nodes, edges, evidence and their ids. No I/O.

#[macro_use]
mod vocabulary;

mod bean;
mod dependency;
mod edge;
pub mod ends;
mod evidence;
pub mod facts;
mod file;
mod id;
mod node;
mod position;
mod program;
mod seam;
mod settings;
pub mod summary;
mod template;

pub use bean::{Bean, Demand, Precedence, TypeArgs};
pub use compact_str::CompactString as Str;
pub use dependency::{Dependencies, Export};
pub use edge::{Call, CallStrategy, Edge, EdgeAttrs, EdgeKind, Injection, InjectionMechanism, Receiver};
pub use evidence::{Gap, GapKind, Mentions, Reach, UnresolvedReason, UnresolvedSite};
pub use file::{FileGraph, Language};
pub use id::{Generation, Key, NodeId, NodeKind};
pub use node::{Capability, Detail, EntryPoint, Modifiers, Node, Role, Symbol, SymbolKind};
pub use position::{Extent, LineIndex};
pub use program::{CodeGraph, Program};
pub use seam::{Client, Link, Match, Producer, Route, SourceLayer};
pub use settings::{ServiceSetting, ServiceSettings};
pub use template::{Part, Template};
