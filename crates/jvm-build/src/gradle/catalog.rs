//! Reads a version catalog into the variables by which scripts refer to its entries.

use toml::{Table, Value};

use super::variables::{Variables, key};
use crate::SyntaxError;

/// A library becomes `group:name:version`, a bundle a list of these, and a plugin `id:version`.
pub(super) fn read(catalog: &str, text: &str) -> Result<Variables, SyntaxError> {
    let document: Table = toml::from_str(text).map_err(|error| SyntaxError {
        offset: error.span().map_or(0, |span| span.start),
        message: format!("is not valid TOML: {}", error.message()),
    })?;
    let section = |name| document.get(name).and_then(Value::as_table).into_iter().flatten();
    let mut variables = Variables::default();
    for (alias, entry) in section("versions") {
        variables.insert(key([catalog, "versions", alias]), vec![version(entry).to_owned()]);
    }
    let notation = |entry: &Value| {
        let field = |name| entry.get(name).and_then(Value::as_str);
        let declared = entry.get("version");
        let referred = declared.and_then(|it| document.get("versions")?.get(it.get("ref")?.as_str()?));
        let version = referred.or(declared).map_or("", version);
        match (entry.as_str(), field("module").or(field("id"))) {
            (Some(whole), _) => Some(whole.to_owned()),
            (None, Some(module)) => Some(format!("{module}:{version}")),
            (None, None) => Some(format!("{}:{}:{version}", field("group")?, field("name")?)),
        }
    };
    for (alias, entry) in section("libraries") {
        variables.insert(key([catalog, alias]), notation(entry).into_iter().collect());
    }
    for (alias, entry) in section("plugins") {
        variables.insert(key([catalog, "plugins", alias]), notation(entry).into_iter().collect());
    }
    for (alias, entry) in section("bundles") {
        let members = entry.as_array().into_iter().flatten().filter_map(Value::as_str);
        let libraries =
            members.filter_map(|member| variables.get(&key([catalog, member]))).flatten().cloned().collect();
        variables.insert(key([catalog, "bundles", alias]), libraries);
    }
    Ok(variables)
}

fn version(entry: &Value) -> &str {
    let rich = || ["prefer", "strictly", "require"].into_iter().find_map(|kind| entry.get(kind)?.as_str());
    entry.as_str().or_else(rich).unwrap_or_default()
}
