//! `describe_api`: the live tools, and the vocabulary of the graph.

use seamline_model::{CallStrategy, Capability, EdgeKind, EntryPoint, Match, NodeKind, Role, SourceLayer, SymbolKind};
use seamline_tokens::TokenKind;
use serde::Serialize;
use serde_json::{Map, Value};
use strum::VariantNames;

use super::graph_cypher::{self, GraphCypher};
use crate::edge_key::{CONTAINS, EdgeKey};
use crate::failure::Result;
use crate::host::Context;
use crate::notes::{Notes, Omitted};
use crate::reply::{Body, Outcome};
use crate::schema::Help;
use crate::text::{Names, Text, joined};
use crate::tool::{Command, Declaration, Tool, ToolSet};
use crate::{Parameter, Shape, TOOLS};

arguments! {
    pub(super) struct DescribeApi {
        /// Only this tool, with all its help.
        tool: Option<String>,
    }
}

#[derive(Serialize)]
pub(super) struct Api {
    name: &'static str,
    version: &'static str,
    tools: Vec<Entry>,
    schema: Vocabulary,
}

#[derive(Serialize)]
struct Entry {
    #[serde(skip)]
    declaration: &'static Declaration,
    #[serde(skip)]
    help: Option<Help>,
    name: &'static str,
    set: ToolSet,
    summary: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_schema: Option<Map<String, Value>>,
}

struct Vocabulary(Vec<(&'static str, Vec<String>)>);

impl Serialize for Vocabulary {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, words)| (name, words)))
    }
}

impl Tool for DescribeApi {
    const NAME: &str = "describe_api";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "The live tools with their schemas, and the graph's edge kinds, roles and other terms.";
    const COMMANDS: &[Command] = &[];

    type Reply = Api;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Api> {
        let is_served = |tool: &&Declaration| context.host.tool_sets().contains(&tool.set);
        let tools = if let Some(name) = &self.tool {
            vec![Entry::new(Declaration::named(name)?, Some(Help::All))]
        } else {
            let unserved = TOOLS.iter().filter(|tool| !is_served(tool)).count();
            notes.omit("tools", unserved, "they are in other sets: start the server with `--tools all`");
            TOOLS.iter().filter(is_served).map(|tool| Entry::new(tool, Some(Help::Arguments))).collect()
        };
        let mut schema = vocabulary();
        if tools.iter().any(|tool| tool.name == GraphCypher::NAME) {
            schema.0.extend(graph_cypher::vocabulary());
        }
        Ok(Api { name: "seamline", version: env!("CARGO_PKG_VERSION"), tools, schema })
    }
}

impl Entry {
    fn new(declaration: &'static Declaration, help: Option<Help>) -> Self {
        let Declaration { name, set, description, .. } = *declaration;
        let first_sentence = description.split_inclusive(". ").next().unwrap_or(description).trim_end();
        let summary = if help == Some(Help::All) { description } else { first_sentence };
        Self { declaration, help, name, set, summary, input_schema: help.map(|help| declaration.schema(help)) }
    }
}

fn vocabulary() -> Vocabulary {
    let words = |names: &[&str]| names.iter().map(|name| (*name).to_owned()).collect();
    Vocabulary(vec![
        ("node_kinds", words(NodeKind::VARIANTS)),
        ("symbol_kinds", words(SymbolKind::VARIANTS)),
        ("edge_kinds", words(&[EdgeKind::VARIANTS, &[CONTAINS]].concat())),
        ("composed_edge_keys", EdgeKey::composed().map(|key| key.to_string()).collect()),
        ("token_kinds", words(TokenKind::VARIANTS)),
        ("roles", words(Role::VARIANTS)),
        ("capabilities", words(Capability::VARIANTS)),
        ("entry_points", words(EntryPoint::VARIANTS)),
        ("call_strategies", words(CallStrategy::VARIANTS)),
        ("matches", words(Match::VARIANTS)),
        ("source_layers", words(SourceLayer::VARIANTS)),
        ("outcomes", words(Outcome::VARIANTS)),
    ])
}

impl Body for Api {
    fn is_empty(&self) -> bool {
        false
    }

    fn headline(&self, _: &Names) -> String {
        format!("{} {}", self.name, self.version)
    }

    fn write(&self, text: &mut Text) {
        for tool in &self.tools {
            let parameters = tool.declaration.parameters();
            let names = parameters.iter().map(|it| format!("{}{}", it.name, if it.required { "" } else { "?" }));
            text.line(format_args!("{}({}): {}", tool.name, joined(names, ", "), tool.summary));
            if tool.help == Some(Help::All) {
                write_help(&parameters, "  ", text);
            }
        }
        text.lines(self.schema.0.iter().map(|(name, words)| format!("{name}: {}", words.join(" "))));
    }

    /// Help goes first and then schemas, from the last tool. Every tool stays listed.
    fn shrink(&mut self) -> bool {
        [(Help::Arguments, Some(Help::None)), (Help::None, None)].into_iter().any(|(from, to)| {
            let last = self.tools.iter_mut().rfind(|tool| tool.help == Some(from));
            last.map(|tool| *tool = Entry::new(tool.declaration, to)).is_some()
        })
    }

    fn omitted(&self) -> Vec<Omitted> {
        let count = self.tools.iter().filter(|tool| tool.help.is_none()).count();
        let how = "pass a name as `tool`".to_owned();
        (count > 0).then_some(Omitted { what: "input_schemas", count, how }).into_iter().collect()
    }
}

fn write_help(parameters: &[Parameter], indent: &str, text: &mut Text) {
    for parameter in parameters {
        let choices = parameter.shape.choices().map(|names| format!(" ({})", names.join(", "))).unwrap_or_default();
        text.line(format_args!("{indent}{}: {}{choices}", parameter.name, parameter.help));
        if let Shape::Object(keys) = &parameter.shape {
            write_help(keys, "    ", text);
        }
    }
}
