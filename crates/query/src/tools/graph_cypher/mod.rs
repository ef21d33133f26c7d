//! `graph_cypher`: read-only openCypher over the graph.

mod anchors;
mod doubts;
mod messages;
mod rows;
mod schema;
mod source;
mod whole;

use seamline_cypher::{Limits, Query, Value};
use serde_json::Value as Json;

use self::messages::explain;
use self::rows::Table;
use self::schema::SCHEMA;
pub(super) use self::schema::vocabulary;
use self::source::Source;
use crate::argument::Pairs;
use crate::failure::Result;
use crate::host::Context;
use crate::notes::Notes;
use crate::page::{Limit, Window};
use crate::tool::{Command, Tool, ToolSet};

const DEFAULT_LIMIT: usize = 100;
const MOST_BYTES: usize = 256 << 20;

arguments! {
    pub(super) struct GraphCypher {
        /// One read-only openCypher query.
        cypher: String,
        /// The value of each `$name` in the query.
        params: Pairs,
        /// Most rows (default 100).
        limit: Option<Limit>,
        /// Answer from the snapshot of this commit, which `seamline index --commit` stores.
        repo_commit_sha: Option<String>,
    }
}

impl Tool for GraphCypher {
    const NAME: &str = "graph_cypher";
    const SET: ToolSet = ToolSet::Graph;
    const DESCRIPTION: &str = "Read-only openCypher, for what the other tools cannot ask. \
        Labels: Symbol (id, kind, qualified_name, short_name, file, line, role, microservice, is_test, …), Route, \
        Client, Producer. Relationships are the edge kinds; `describe_api` has the whole schema. Tests and library \
        symbols (no file) are included. Example: MATCH (c:Symbol)-[r:CALLS]->(m:Symbol {short_name: $name}) \
        RETURN c.qualified_name, r.count";
    const COMMANDS: &[Command] =
        &[Command { name: "cypher", about: "Run a read-only openCypher query", operands: &["cypher"], presets: &[] }];

    type Reply = Table;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Table> {
        let parameters: Vec<_> = self.params.0.iter().map(|(name, json)| (name.clone(), value(json))).collect();
        let query = Query::new(&self.cypher, &parameters, &SCHEMA).map_err(|error| explain(error, &self.cypher))?;
        let source = Source::new(context.graph_at(self.repo_commit_sha.as_deref())?);
        let window = Window::new(None, self.limit, DEFAULT_LIMIT);
        let answer = query.run(&source, Limits { rows: window.end(), bytes: MOST_BYTES });
        let answer = answer.map_err(|error| source.take_failure().unwrap_or_else(|| explain(error, &self.cypher)))?;
        doubts::note(&source, answer.total == 0, notes)?;
        Table::new(&source, query.columns(), &answer, window.budgeted)
    }
}

fn value(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(truth) => (*truth).into(),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Value::Integer),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Value::list(items.iter().map(value)),
        Json::Object(entries) => Value::map(entries.iter().map(|(key, json)| (key[..].into(), value(json))).collect()),
    }
}
