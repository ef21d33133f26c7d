//! The `project` argument, which every tool takes and none sees: it picks the host that the tool is given.

use serde_json::Value;

use crate::failure::{Failure, Result};
use crate::{Parameter, argument};

const NAME: &str = "project";

pub(crate) fn parameter() -> Parameter {
    argument::parameter::<Option<String>>(NAME, "Root or worktree, by path or name.", None)
}

/// Removes it from a call's arguments.
pub fn take_project(arguments: &mut Value) -> Result<Option<String>> {
    match arguments.as_object_mut().and_then(|arguments| arguments.shift_remove(NAME)) {
        None | Some(Value::Null) => Ok(None),
        Some(Value::String(name)) => Ok(Some(name).filter(|name| !name.trim().is_empty())),
        Some(Value::Number(name)) => Ok(Some(name.to_string())),
        Some(_) => Err(Failure::new(format!("`{NAME}` must be a string: a root's path, or its folder's name."))),
    }
}
