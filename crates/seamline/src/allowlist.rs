//! Gathers the broken seams that `seamline check` accepts.

use std::path::PathBuf;

use seamline_decode::{first_sides, read_named};
use seamline_query::Failure;

use crate::project::Project;

/// Those of `seamline.toml`, then each line of these files that is not blank and does not start with `#`.
pub(crate) fn read(project: &Project, files: &[PathBuf]) -> Result<Vec<String>, Failure> {
    let mut entries = project.workspace()?.allowed_seams().to_vec();
    for file in files {
        let refuse = |problem: String| Failure::new(format!("The allowlist {} {problem}.", file.display()));
        let text = read_named(file).map_err(|error| refuse(error.to_string()))?;
        if let Some(line) = first_sides(&text).1.first() {
            return Err(refuse(format!("has a merge conflict marker on line {line}; resolve the conflict")));
        }
        let lines = text.lines().map(str::trim);
        entries.extend(lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned));
    }
    Ok(entries)
}
