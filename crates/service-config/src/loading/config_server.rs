//! Finds the folders that a Spring Cloud Config server serves, and the files that it would give a client.

use seamline_jvm_build::path;

use super::{Application, Files, Loaded, Location, with_profiles};
use crate::Config;

const SERVER: &str = "spring.cloud.config.server";

pub(crate) struct ConfigServer {
    pub(crate) application: Application,
    /// As written, perhaps with `{application}` or `{profile}`.
    locations: Vec<String>,
}

impl ConfigServer {
    pub(crate) fn of(application: &Application, loaded: &Loaded, files: &mut Files<'_>) -> Option<Self> {
        let is_native = loaded.profiles.iter().any(|profile| profile == "native");
        let mut locations = search_locations(&loaded.config);
        if locations.is_empty() && !is_native {
            // A deployment often switches this profile on, and no other application has a use for it.
            let profiles = Some([&loaded.profiles[..], &["native".to_owned()]].concat());
            locations = search_locations(&Application { profiles, ..application.clone() }.load(files, None).config);
        }
        if locations.is_empty() && is_native {
            locations = vec!["classpath:/".to_owned(), "classpath:/config".to_owned()];
        }
        (!locations.is_empty()).then(|| Self { application: application.clone(), locations })
    }

    /// In rising order of precedence, with the profiles that it asks for. Absent if `client` is no client.
    pub(super) fn files_for<'a>(&self, client: &Loaded, files: &Files<'a>) -> Option<(Vec<&'a str>, Vec<String>)> {
        let config = &client.config;
        let has = |key: &str| config.origin(&format!("spring.cloud.config.{key}")).is_some();
        let is_client = client.imports_config_server
            || client.has_bootstrap
            || ["uri", "discovery"].into_iter().any(has)
            || config.get("spring.config.import").is_some_and(|import| import.to_string().contains("configserver:"));
        if !is_client || config.text("spring.cloud.config.enabled").as_deref() == Some("false") {
            return None;
        }
        let listed = |key| Some(config.texts(key)).filter(|items| !items.is_empty());
        let names =
            listed("spring.cloud.config.name").or_else(|| listed("spring.application.name")).unwrap_or_default();
        let profiles = listed("spring.cloud.config.profile").unwrap_or_else(|| client.profiles.clone());

        let mut written = self.locations.clone();
        for (pattern, values) in [("{application}", &names), ("{profile}", &profiles)] {
            written = written.iter().flat_map(|it| fill_in(it, pattern, values)).collect();
        }
        let locations: Vec<_> = written.iter().filter_map(|written| self.locate(written, files)).collect();
        let stems: Vec<_> = ["application"].into_iter().chain(names.iter().map(String::as_str)).collect();
        let mut served = with_profiles(files, &locations, &stems, &profiles);
        // The server keeps its own settings to itself.
        let own = with_profiles(files, &[self.application.on_classpath("")], &["application"], &profiles);
        served.retain(|file| !own.contains(file));
        Some((served, profiles))
    }

    /// A path on the server's machine is taken to be the nearest folder that ends most like it.
    fn locate(&self, written: &str, files: &Files<'_>) -> Option<Location> {
        let written = written.trim_start_matches("optional:");
        if let Some(folder) = written.strip_prefix("classpath:") {
            return Some(self.application.on_classpath(folder));
        }
        let home = &self.application.folder;
        let written = written.trim_start_matches("file:");
        if let Some(folder) = path::resolve(home, written).filter(|it| files.folders().any(|folder| folder == it)) {
            return Some(Location::Folder(folder));
        }
        Some(Location::Folder(files.folder_like(written, home)?.to_owned()))
    }
}

fn fill_in(location: &str, pattern: &str, values: &[String]) -> Vec<String> {
    if location.contains(pattern) {
        values.iter().map(|value| location.replace(pattern, value)).collect()
    } else {
        vec![location.to_owned()]
    }
}

fn search_locations(config: &Config) -> Vec<String> {
    let list = |key: String| config.list(&key).iter().map(ToString::to_string).collect::<Vec<_>>();
    // Of a composite's backends, the first wins.
    let composite = config.children(&format!("{SERVER}.composite")).into_iter().rev();
    let backends = composite.map(|index| format!("composite.{index}")).chain(["git", "native"].map(str::to_owned));
    let mut locations = Vec::new();
    for backend in backends {
        // A git repository can be read where it is cloned into the tree.
        for uri in list(format!("{SERVER}.{backend}.uri")) {
            let repository = uri.trim_end_matches('/').trim_end_matches(".git");
            locations.push(repository.to_owned());
            let below = list(format!("{SERVER}.{backend}.search-paths"));
            locations.extend(below.iter().map(|folder| format!("{repository}/{folder}")));
        }
        locations.extend(list(format!("{SERVER}.{backend}.search-locations")));
    }
    locations
}
