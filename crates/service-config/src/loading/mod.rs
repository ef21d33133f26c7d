//! Lays an application's files over each other in the order of Spring Boot's "Externalized Configuration".

mod config_server;
mod files;
mod profiles;

use std::rc::Rc;

use seamline_jvm_build::path;

use crate::config::{Config, Entry};
pub(crate) use config_server::ConfigServer;
pub(crate) use files::{Files, Location};

/// A profile's own file may include further profiles.
const MAX_PROFILE_ROUNDS: usize = 4;
/// With these, a deployment names further files.
const LOCATION_KEYS: &[&str] = &["spring.config.location", "spring.config.additional-location"];

/// What decides which files are loaded.
#[derive(Clone)]
pub(crate) struct Application {
    /// Its working directory.
    pub(crate) folder: String,
    pub(crate) classpath: Rc<[usize]>,
    /// Those that `seamline.toml` picks.
    pub(crate) profiles: Option<Vec<String>>,
    pub(crate) variables: Vec<Entry>,
}

pub(crate) struct Loaded {
    pub(crate) config: Config,
    profiles: Vec<String>,
    has_bootstrap: bool,
    imports_config_server: bool,
}

impl Application {
    pub(crate) fn load(&self, files: &mut Files<'_>, server: Option<&ConfigServer>) -> Loaded {
        let mut stack = self.stack(files, None);
        let mut profiles = Vec::new();
        for _ in 0..MAX_PROFILE_ROUNDS {
            let active = profiles::active(&stack.config, &stack.included, self.profiles.as_deref());
            if active == profiles {
                break;
            }
            profiles = active;
            stack = self.stack(files, Some(profiles.clone()));
        }
        let Stack { config, has_bootstrap, imports_config_server, .. } = stack;
        let loaded = Loaded { config, profiles, has_bootstrap, imports_config_server };
        let Some((remote, profiles)) = server.and_then(|server| server.files_for(&loaded, files)) else {
            return loaded;
        };
        let mut stack = Stack { config: loaded.config, profiles: Some(profiles), ..Stack::default() };
        for file in remote {
            stack.push(file, self, files);
        }
        Loaded { config: stack.config, ..loaded }
    }

    fn stack<'a>(&self, files: &mut Files<'a>, profiles: Option<Vec<String>>) -> Stack<'a> {
        let packaged = ["", "config"].map(|folder| self.on_classpath(folder));
        let outside = [self.folder.clone(), path::join(&self.folder, "config")].map(Location::Folder);
        let active = profiles.as_deref().unwrap_or_default();
        let group = |locations: &[Location], stem| with_profiles(files, locations, &[stem], active);
        let bootstrap = group(&packaged, "bootstrap");
        let mut stack = Stack { has_bootstrap: !bootstrap.is_empty(), ..Stack::default() };
        let microprofile = group(&[self.on_classpath("META-INF")], "microprofile-config");
        let order = [microprofile, bootstrap, group(&packaged, "application"), group(&outside, "application")];
        stack.profiles = profiles;
        stack.config.add_variables(self.variables.iter().cloned());
        let locations = LOCATION_KEYS.iter().flat_map(|key| stack.config.texts(key));
        let mounted = locations.flat_map(|location| self.mounted(&location, files, stack.profiles.as_deref()));
        for file in order.concat().into_iter().chain(mounted).collect::<Vec<_>>() {
            stack.push(file, self, files);
        }
        stack
    }

    fn on_classpath(&self, folder: &str) -> Location {
        Location::Classpath(self.classpath.clone(), folder.trim_matches('/').to_owned())
    }

    /// The files at a location in the container, which is taken to be the nearest folder that ends like it.
    fn mounted<'a>(&self, location: &str, files: &Files<'a>, profiles: Option<&[String]>) -> Vec<&'a str> {
        let Some((folder, name)) = location.rsplit_once('/').filter(|_| !location.contains("classpath")) else {
            return Vec::new();
        };
        let Some(folder) = files.folder_like(folder.rsplit(':').next().unwrap_or(folder), &self.folder) else {
            return Vec::new();
        };
        let stem = name.rsplit_once('.').map_or("application", |(stem, _)| stem);
        with_profiles(files, &[Location::Folder(folder.to_owned())], &[stem], profiles.unwrap_or_default())
    }

    /// The files that an item of `spring.config.import` in `importer` stands for.
    fn imported<'a>(&self, import: &str, importer: &str, files: &Files<'a>, profiles: &[String]) -> Vec<&'a str> {
        let (location, name) = match import.split_once(':') {
            Some(("classpath" | "classpath*", name)) => (self.on_classpath(""), name.trim_start_matches('/')),
            Some(("file", name)) => (Location::Folder(self.folder.clone()), name),
            Some(_) => return Vec::new(),
            None => (Location::Folder(path::parent(importer).to_owned()), import),
        };
        if name.ends_with('/') {
            return with_profiles(files, &[location], &[&format!("{name}application")], profiles);
        }
        let Some((stem, extension)) = name.rsplit_once('.') else { return Vec::new() };
        let variants = profiles.iter().map(|profile| format!("{stem}-{profile}.{extension}"));
        [name.to_owned()].into_iter().chain(variants).filter_map(|name| files.find(&location, &name)).collect()
    }
}

/// The plain files, then those of each profile.
fn with_profiles<'a>(files: &Files<'a>, locations: &[Location], stems: &[&str], profiles: &[String]) -> Vec<&'a str> {
    let mut found = Vec::new();
    for suffix in [String::new()].into_iter().chain(profiles.iter().map(|profile| format!("-{profile}"))) {
        for location in locations {
            found.extend(stems.iter().flat_map(|stem| files.named(location, &format!("{stem}{suffix}"))));
        }
    }
    found
}

#[derive(Default)]
struct Stack<'a> {
    config: Config,
    /// Absent until they are known.
    profiles: Option<Vec<String>>,
    pushed: Vec<&'a str>,
    included: Vec<String>,
    has_bootstrap: bool,
    imports_config_server: bool,
}

impl<'a> Stack<'a> {
    fn push(&mut self, file: &'a str, application: &Application, files: &mut Files<'a>) {
        if self.pushed.contains(&file) {
            return;
        }
        self.pushed.push(file);
        for document in files.documents(file).iter() {
            let mut own = Config::default();
            own.overlay(&document.iter().filter(|entry| is_directive(&entry.key)).cloned().collect::<Vec<_>>());
            if !profiles::admits(&own, self.profiles.as_deref()) {
                continue;
            }
            let active = self.profiles.clone().unwrap_or_default();
            self.config.overlay(document);
            self.config.overlay(&profiles::prefixed_entries(document, &active));
            // Each document's own list counts, with the placeholders that the whole stack can fill in.
            let list = |key| if own.get(key).is_some() { self.config.list(key) } else { Vec::new() };
            let [included, imports] = ["spring.profiles.include", "spring.config.import"].map(list);
            self.included.extend(included.iter().filter_map(|profile| profile.known().map(str::to_owned)));
            for import in imports.iter().map(ToString::to_string) {
                let import = import.trim_start_matches("optional:");
                self.imports_config_server |= import.starts_with("configserver:");
                for imported in application.imported(import, file, files, &active) {
                    self.push(imported, application, files);
                }
            }
        }
    }
}

/// Whether the key steers loading.
fn is_directive(key: &str) -> bool {
    key.starts_with("spring.profiles") || key.starts_with("spring.config.")
}
