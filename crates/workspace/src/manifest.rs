//! The files that mark a module in languages outside the JVM, and the name that each gives it.

type NameReader = fn(&str) -> Result<Option<String>, String>;

const MANIFESTS: &[(&str, NameReader)] =
    &[("go.mod", go_module_name), ("package.json", npm_package_name), ("pyproject.toml", python_project_name)];

pub(crate) fn is_manifest(file_name: &str) -> bool {
    MANIFESTS.iter().any(|(name, _)| *name == file_name)
}

/// An error says what is wrong with the file.
pub(crate) fn declared_name(file_name: &str, text: &str) -> Result<Option<String>, String> {
    MANIFESTS.iter().find(|(name, _)| *name == file_name).map_or(Ok(None), |(_, read)| read(text))
}

#[expect(clippy::unnecessary_wraps, reason = "a row of the table")]
fn go_module_name(text: &str) -> Result<Option<String>, String> {
    let is_major_version = |part: &str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let path = text.lines().find_map(|line| line.trim().strip_prefix("module")?.split_whitespace().next());
    Ok(path.and_then(|path| path.trim_matches('"').rsplit('/').find(|part| !is_major_version(part))).map(str::to_owned))
}

fn npm_package_name(text: &str) -> Result<Option<String>, String> {
    let package: serde_json::Value =
        serde_json::from_str(text).map_err(|error| format!("is not valid JSON: {error}"))?;
    Ok(package["name"].as_str().map(str::to_owned))
}

fn python_project_name(text: &str) -> Result<Option<String>, String> {
    let document: toml::Table =
        toml::from_str(text).map_err(|error| format!("is not valid TOML: {}", error.message()))?;
    let sections = [document.get("project"), document.get("tool").and_then(|tool| tool.get("poetry"))];
    Ok(sections.into_iter().find_map(|section| section?.get("name")?.as_str()).map(str::to_owned))
}
