//! SCIP indexes laid over the graph. `cargo xtask e2e scip` tries those of real indexers.

mod conversion;
mod lifetime;
mod matching;

use std::collections::HashMap;
use std::fs;

use protobuf::Message;
use scip::types::{Document, Index, Metadata, Occurrence, Relationship, SymbolInformation, ToolInfo};

use crate::project::{Project, sections};

/// In a language that has no front end.
const SHOP: &str = "
//- src/Cart.cs
class Cart
{
    int Total()
    {
        return 1;
    }
}
//- src/Till.cs
class Till
{
    int Pay(Cart cart)
    {
        Log(\"größe 🛒\"); return cart.Total();
    }
}
";

const SHOP_INDEX: &str = "
//- src/Cart.cs
def Cart Cart#
def Total Cart#Total().
//- src/Till.cs
def Till Till#
def Pay Till#Pay().
ref Cart Cart#
lib Log Console#Log().
ref Total Cart#Total().
";

const PAYMENT: &str = "src/Till.cs::Till::Pay CALLS src/Cart.cs::Cart::Total";

/// How many columns a text takes.
type Width = fn(&str) -> usize;

fn utf16(text: &str) -> usize {
    text.encode_utf16().count()
}

/// An index of the files under `folder`. A line of `marks` is a role, a word, its symbol, and the symbols that this
/// implements. Each word is the first of its spelling after the one before. `lib` refers to another package.
fn index_of(project: &Project, folder: &str, marks: &str, width: Width) -> Index {
    let document = |(path, marks): (&str, String)| {
        let text = fs::read_to_string(project.root().join(folder).join(path)).expect("a file");
        let (mut document, mut done) = (Document { relative_path: path.to_owned(), ..Document::default() }, 0);
        for mark in marks.lines() {
            let [role, word, symbol, ref bases @ ..] = mark.split(' ').collect::<Vec<_>>()[..] else { continue };
            let named = |symbol: &str| format!("test . {} 1 {symbol}", if role == "lib" { "system" } else { "shop" });
            let start = done + text[done..].find(word).expect("the word");
            done = start + word.len();
            let column = width(text[..start].rsplit('\n').next().unwrap_or_default());
            let range = [text[..start].matches('\n').count(), column, column + width(word)];
            document.occurrences.push(Occurrence {
                range: range.map(|number| i32::try_from(number).expect("a small number")).into(),
                symbol: named(symbol),
                symbol_roles: (role == "def").into(),
                ..Occurrence::default()
            });
            let base =
                |base: &&str| Relationship { symbol: named(base), is_implementation: true, ..Relationship::default() };
            let relationships = bases.iter().map(base).collect();
            document.symbols.push(SymbolInformation { symbol: named(symbol), relationships, ..Default::default() });
        }
        document
    };
    let metadata = Metadata {
        tool_info: Some(ToolInfo { name: "test".to_owned(), ..ToolInfo::default() }).into(),
        project_root: "file:///made/elsewhere".to_owned(),
        ..Metadata::default()
    };
    let documents = sections(marks).into_iter().map(document).collect();
    Index { metadata: Some(metadata).into(), documents, ..Index::default() }
}

/// Saves the index under the root, and returns what its import prints.
fn import_as(project: &Project, name: &str, index: &Index) -> String {
    project.write(name, index.write_to_bytes().expect("an encoding"));
    project.text(&["index", "--scip", &project.root().join(name).to_string_lossy()])
}

fn import(project: &Project, index: &Index) -> String {
    import_as(project, "index.scip", index)
}

fn covered(files: &str, marks: &str) -> Project {
    let project = Project::new(files);
    let said = import(&project, &index_of(&project, "", marks, utf16));
    assert!(said.contains(" 0 dropped out"), "{said}");
    project
}

fn edit(project: &Project, path: &str, old: &str, new: &str) {
    let text = fs::read_to_string(project.root().join(path)).expect("a file");
    assert!(text.contains(old), "{text}");
    project.write(path, text.replace(old, new));
}

/// The export in short. Fails if an edge lacks an end.
fn graph(project: &Project) -> String {
    let rows = project.export();
    let names: HashMap<_, _> = rows.iter().filter_map(|row| row["id"].as_str().zip(row["fqn"].as_str())).collect();
    let mut lines = Vec::new();
    for row in &rows {
        let text = |key: &str| row[key].as_str().unwrap_or_default();
        let line = match (text("kind"), text("edge_type")) {
            (_, "DECLARES") => continue,
            ("symbol", _) if row["file"].is_null() => continue,
            ("symbol", _) => format!("{} {} {}-{}", text("fqn"), text("symbol_kind"), row["line"], row["end_line"]),
            ("unresolved_call_site", _) => {
                format!("{}:{} unresolved {}", text("file"), row["line"], text("callee_simple"))
            }
            ("gap", _) => format!("{} gap: {}", text("file"), text("reason")),
            (kind, "") => format!("{kind} {}", text("fqn")),
            (_, "CALLS") => format!("{} CALLS {} ({})", names[text("from")], names[text("to")], text("strategy")),
            (_, kind) => format!("{} {kind} {}", names[text("from")], names[text("to")]),
        };
        lines.push(line + "\n");
    }
    lines.sort();
    lines.concat()
}
