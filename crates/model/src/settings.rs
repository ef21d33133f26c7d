//! What the user says about services, beyond which modules they hold.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ServiceSettings {
    /// In place of those that each service's files activate.
    pub profiles: Option<Vec<String>>,
    pub services: BTreeMap<String, ServiceSetting>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ServiceSetting {
    /// Whether the user chose its folders. Otherwise several folders of this name are several services.
    pub has_paths: bool,
    pub profiles: Option<Vec<String>>,
    pub aliases: Vec<String>,
}
