//! A query's rows, as JSON and as text.

use seamline_cypher::{Answer, Value};
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value as Json};

use super::source::{Source, id_of, kind_of};
use crate::failure::{Failure, Result};
use crate::notes::Omitted;
use crate::property_graph::{NODE_PROPERTIES, RELATIONSHIP_PROPERTIES};
use crate::reply::{BUDGET, Body};
use crate::spelling::{clip, count};
use crate::text::{Names, Text, joined};

/// The properties that a node is shown with.
const ENVELOPE: [&str; 7] = ["id", "kind", "language", "qualified_name", "short_name", "file", "line"];
/// Each takes about a hundred bytes as JSON in memory, whatever it took in the engine.
const MOST_VALUES: usize = 2_000_000;

pub(crate) struct Table {
    columns: Vec<String>,
    rows: Vec<Row>,
    total: usize,
    is_total_exact: bool,
    budgeted: bool,
    cut_items: usize,
    cut_characters: usize,
}

/// A value for each column, and its type as the text needs it.
struct Row(Vec<(Json, Look)>);

#[derive(Clone, Copy)]
enum Look {
    Plain,
    Node,
    Path,
}

impl Table {
    pub(super) fn new(source: &Source, columns: &[String], answer: &Answer, budgeted: bool) -> Result<Self> {
        let mut writer = Writer { source, values: 0 };
        let mut cell = |value: &Value| {
            let look = match value {
                Value::Node(_) => Look::Node,
                Value::Path(_) => Look::Path,
                _ => Look::Plain,
            };
            Ok((writer.json(value)?, look))
        };
        let rows = answer.rows.iter().map(|row| row.iter().map(&mut cell).collect::<Result<_>>().map(Row));
        let (rows, &Answer { total, is_total_exact, .. }) = (rows.collect::<Result<_>>()?, answer);
        Ok(Self { columns: columns.to_vec(), rows, total, is_total_exact, budgeted, cut_items: 0, cut_characters: 0 })
    }
}

struct Writer<'a> {
    source: &'a Source<'a>,
    values: usize,
}

impl Writer<'_> {
    fn json(&mut self, value: &Value) -> Result<Json> {
        self.values += 1;
        if self.values > MOST_VALUES {
            return Err(Failure::new(format!(
                "The rows hold over {MOST_VALUES} values. Return less, or lower `limit`."
            )));
        }
        let source = self.source;
        Ok(match value {
            Value::Null => Json::Null,
            Value::Boolean(truth) => (*truth).into(),
            Value::Integer(integer) => (*integer).into(),
            Value::Float(float) if float.is_finite() => (*float).into(),
            Value::Float(float) => float.to_string().replace("inf", "Infinity").into(),
            Value::Text(text) => text[..].into(),
            Value::List(items) => self.list(items.iter())?,
            Value::Map(entries) => {
                entries.iter().map(|(key, value)| Ok((&**key, self.json(value)?))).collect::<Result<_>>()?
            }
            Value::Node(node) => {
                let shown = NODE_PROPERTIES.iter().enumerate().filter(|(_, it)| ENVELOPE.contains(&it.name));
                self.filled(Map::new(), shown.map(|(at, it)| (it.name, source.of_node(*node, at))))?
            }
            Value::Relationship(it) => {
                let ends = [("from", it.from), ("to", it.to)].map(|(key, end)| (key, id_of(end).to_string()));
                let head = [("edge_type", kind_of(*it).to_string())].into_iter().chain(ends);
                let all = RELATIONSHIP_PROPERTIES.iter().enumerate();
                let head = head.map(|(key, text)| (key.to_owned(), text.into())).collect();
                self.filled(head, all.map(|(at, property)| (property.name, source.of_relationship(*it, at))))?
            }
            Value::Path(elements) => Json::from_iter([
                ("nodes", self.list(elements.iter().step_by(2))?),
                ("relationships", self.list(elements.iter().skip(1).step_by(2))?),
            ]),
        })
    }

    fn list<'v>(&mut self, items: impl Iterator<Item = &'v Value>) -> Result<Json> {
        items.map(|item| self.json(item)).collect()
    }

    /// Adds the properties that are neither null nor empty.
    fn filled(
        &mut self,
        mut object: Map<String, Json>,
        properties: impl Iterator<Item = (&'static str, Result<Value>)>,
    ) -> Result<Json> {
        for (name, value) in properties {
            let json = self.json(&value?)?;
            if !json.is_null() && json.as_array().is_none_or(|items| !items.is_empty()) {
                object.insert(name.to_owned(), json);
            }
        }
        Ok(object.into())
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Keyed<'a>(&'a [String], &'a Row);

        impl Serialize for Keyed<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.0.iter().zip(self.1.0.iter().map(|(json, _)| json)))
            }
        }

        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("columns", &self.columns)?;
        map.serialize_entry("results", &self.rows.iter().map(|row| Keyed(&self.columns, row)).collect::<Vec<_>>())?;
        if self.is_total_exact {
            map.serialize_entry("total", &self.total)?;
        }
        map.end()
    }
}

impl Body for Table {
    fn is_empty(&self) -> bool {
        self.total == 0
    }

    fn headline(&self, _: &Names) -> String {
        format!("{}{}", if self.is_total_exact { "" } else { "at least " }, count(self.total, "row"))
    }

    fn write(&self, text: &mut Text) {
        text.lines((!self.rows.is_empty()).then(|| self.columns.join(" | ")));
        text.lines(self.rows.iter().map(|row| joined(row.0.iter().map(|(json, look)| spelled(json, *look)), " | ")));
    }

    /// Rows go first, and then the ends of the last row's lists and strings.
    fn shrink_from(&mut self, bytes: usize) -> bool {
        if !self.budgeted {
            return false;
        }
        if let [row] = &mut self.rows[..] {
            let largest = row.0.iter_mut().map(|(json, _)| json).max_by_key(|json| json.to_string().len());
            let (items, characters) = largest.map_or((0, 0), halve);
            self.cut_items += items;
            self.cut_characters += characters;
            return items + characters > 0;
        }
        let rows = self.rows.len();
        self.rows.truncate(if bytes > 2 * BUDGET { rows.div_ceil(2) } else { rows.saturating_sub(1) });
        rows > 0
    }

    fn omitted(&self) -> Vec<Omitted> {
        let mut omitted = Vec::new();
        let more = if self.is_total_exact { "" } else { "at least this many; " };
        let how = format!("{more}set a higher limit, or page with ORDER BY and SKIP");
        Omitted::add(&mut omitted, "results", self.total - self.rows.len(), how);
        Omitted::add(&mut omitted, "list_items", self.cut_items, "cut to fit 10 KB; set limit");
        Omitted::add(&mut omitted, "characters", self.cut_characters, "cut to fit 10 KB; set limit");
        omitted
    }
}

/// Gives how many items and characters went.
fn halve(json: &mut Json) -> (usize, usize) {
    const SHORT: usize = 200;
    match json {
        Json::Array(items) if items.len() > 1 => (items.drain(items.len() / 2..).count(), 0),
        Json::Array(items) => items.first_mut().map_or((0, 0), halve),
        Json::Object(entries) => entries.values_mut().max_by_key(|it| it.to_string().len()).map_or((0, 0), halve),
        Json::String(text) if text.chars().count() > SHORT => {
            let length = text.chars().count();
            *text = clip(text, length / 2).into_owned();
            (0, length - length / 2)
        }
        _ => (0, 0),
    }
}

fn spelled(json: &Json, look: Look) -> String {
    let plain = |json| spelled(json, Look::Plain);
    match (look, json) {
        (Look::Node, _) if json["file"].is_null() => plain(&json["qualified_name"]),
        (Look::Node, _) => format!("{} ({}:{})", plain(&json["qualified_name"]), plain(&json["file"]), json["line"]),
        (Look::Path, _) => {
            let nodes = json["nodes"].as_array().into_iter().flatten();
            let steps = nodes.enumerate().map(|(at, node)| {
                let (name, next) = (plain(&node["qualified_name"]), &json["relationships"][at]);
                match next["edge_type"].as_str() {
                    Some(kind) if next["from"] == node["id"] => format!("{name} -{kind}->"),
                    Some(kind) => format!("{name} <-{kind}-"),
                    None => name,
                }
            });
            joined(steps, " ")
        }
        (Look::Plain, Json::String(text)) => text.clone(),
        (Look::Plain, _) => json.to_string(),
    }
}
