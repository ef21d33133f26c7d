//! One service's keys and values.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry as Slot;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use seamline_model::{Extent, Key, Part, Template};
use serde::{Deserialize, Serialize};

use crate::gaps::Gaps;
use crate::placeholder::{self, Expansion};
use crate::{is_secret, key, secret};

const SERVLET_CONTEXT: &[&str] = &["server.servlet.context-path", "server.context-path", "quarkus.http.root-path"];
const DISPATCHER: &[&str] =
    &["spring.mvc.servlet.path", "server.servlet.path", "server.servlet-path", "spring.webflux.base-path"];
const JAXRS_APPLICATION: &[&str] =
    &["spring.jersey.application-path", "quarkus.rest.path", "quarkus.resteasy-reactive.path", "quarkus.resteasy.path"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// As written.
    pub(crate) key: String,
    /// With its placeholders. Absent for a secret, and for a value that cannot be known.
    pub(crate) value: Option<String>,
    file: Arc<str>,
    extent: Extent,
}

impl Entry {
    pub(crate) fn new(key: String, value: Option<&str>, file: &Arc<str>, extent: Extent) -> Self {
        let value = value.filter(|_| !is_secret(&key));
        let value = value.map(|value| secret::without_credentials(&placeholder::from_build_filters(value)));
        Self { key, value, file: file.clone(), extent }
    }

    pub(crate) fn renamed(&self, key: &str) -> Self {
        Self { key: key.to_owned(), ..self.clone() }
    }
}

/// Where a value is written. The extent covers whole lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Origin<'a> {
    pub file: &'a str,
    pub extent: Extent,
}

/// Keys may be spelled in any way that relaxed binding allows, and `a.0.b` is `a[0].b`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Config {
    /// By canonical key.
    properties: BTreeMap<String, Entry>,
    /// What deployments and the build set, by the variable form of its name. It only fills in what no file gives.
    variables: BTreeMap<String, Entry>,
}

impl Config {
    /// With placeholders expanded. A secret is a hole, and a list is joined by commas.
    pub fn get(&self, key: &str) -> Option<Template> {
        self.scalar(key).or_else(|| {
            let separated = |item: Template| [vec![Part::Text(",".to_owned())], item.parts().to_vec()];
            let items = self.items(key);
            (!items.is_empty()).then(|| items.into_iter().flat_map(separated).skip(1).flatten().collect())
        })
    }

    /// The value, if all of it is known.
    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key)?.known().map(str::to_owned)
    }

    /// The items of a list, which may be written `a, b`.
    pub fn list(&self, key: &str) -> Vec<Template> {
        let Some(value) = self.scalar(key) else { return self.items(key) };
        let mut items = vec![Template::default()];
        for part in value.parts() {
            let pieces = match part {
                Part::Text(text) => text.split(',').map(|piece| Part::Text(piece.trim().to_owned())).collect(),
                Part::Hole(_) => vec![part.clone()],
            };
            let mut pieces = pieces.into_iter();
            if let Some(last) = items.last_mut() {
                last.extend(pieces.next());
            }
            items.extend(pieces.map(|piece| Template::from_iter([piece])));
        }
        items.retain(|item| !item.parts().is_empty());
        items
    }

    /// Those items of a list that are known.
    pub fn texts(&self, key: &str) -> Vec<String> {
        self.list(key).iter().filter_map(Template::known).map(str::to_owned).collect()
    }

    /// Fills in the placeholders of `text`. One that has neither a value nor a default is a hole.
    pub fn expand(&self, text: &str) -> Template {
        let mut template = Template::default();
        Expansion::new(self).text(text, &mut template);
        template
    }

    /// The names of a map's entries in the order of their files, or a list's indexes in theirs.
    pub fn children(&self, prefix: &str) -> Vec<&str> {
        let depth = key::parts(prefix).count();
        let mut children: Vec<_> =
            self.below(prefix).filter_map(|(_, entry)| Some((key::parts(&entry.key).nth(depth)?, entry))).collect();
        children.sort_by_key(|(name, entry)| (name.parse::<u32>().ok(), &entry.file, entry.extent.line));
        let mut seen = FxHashSet::default();
        children.into_iter().map(|(name, _)| name).filter(|name| seen.insert(key::canonical(name))).collect()
    }

    /// For a map or a list, the lines of its values, in the file that holds the first of them.
    pub fn origin(&self, key: &str) -> Option<Origin<'_>> {
        let mut entries = self.entry(key).into_iter().chain(self.below(key).map(|(_, entry)| entry));
        let first = entries.next()?;
        let extent = entries.filter(|entry| entry.file == first.file).fold(first.extent, |all, entry| Extent {
            line: all.line.min(entry.extent.line),
            end_line: all.end_line.max(entry.extent.end_line),
            start_byte: all.start_byte.min(entry.extent.start_byte),
            end_byte: all.end_byte.max(entry.extent.end_byte),
        });
        Some(Origin { file: &first.file, extent })
    }

    /// What comes before the paths of Spring's mappings: nothing, or a path without a final slash.
    pub fn context_path(&self) -> Template {
        let mut path = self.jaxrs_context_path();
        path.extend(self.path_prefix(DISPATCHER).unwrap_or_default().parts().iter().cloned());
        path
    }

    /// What comes before a JAX-RS application's own path.
    pub fn jaxrs_context_path(&self) -> Template {
        self.path_prefix(SERVLET_CONTEXT).unwrap_or_default()
    }

    /// Overrules `@ApplicationPath`.
    pub fn jaxrs_application_path(&self) -> Option<Template> {
        self.path_prefix(JAXRS_APPLICATION)
    }

    /// Changes with any key or value and with their order, which `children` tells, but not with their lines.
    pub fn fingerprint(&self) -> Key {
        let mut entries: Vec<_> = self.properties.values().chain(self.variables.values()).collect();
        entries.sort_by_key(|entry| (&entry.file, entry.extent.line));
        entries.into_iter().fold(Key::default(), |all, entry| {
            all.and(Key::of(&entry.key)).and(entry.value.as_deref().map(Key::of).unwrap_or_default())
        })
    }

    fn path_prefix(&self, keys: &[&str]) -> Option<Template> {
        let mut parts = keys.iter().find_map(|key| self.scalar(key))?.parts().to_vec();
        if let Some(Part::Text(first)) = parts.first_mut() {
            *first = format!("/{}", first.trim_start().trim_start_matches('/'));
        }
        if let Some(Part::Text(last)) = parts.last_mut() {
            last.truncate(last.trim_end().trim_end_matches(['/', '*']).len());
        }
        Some(parts.into_iter().collect())
    }

    fn scalar(&self, key: &str) -> Option<Template> {
        let mut template = Template::default();
        Expansion::new(self).entry(self.entry(key)?, &mut template);
        Some(template)
    }

    fn items(&self, key: &str) -> Vec<Template> {
        (0..u32::MAX).map_while(|index| self.scalar(&format!("{key}.{index}"))).collect()
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.property(key).or_else(|| self.variable(key))
    }

    /// Binding is not relaxed the other way round: `${PORT}` never means the key `port`.
    pub(crate) fn property(&self, key: &str) -> Option<&Entry> {
        self.properties.get(&key::canonical(key)).filter(|entry| entry.key == key || !key::is_variable(key))
    }

    pub(crate) fn variable(&self, key: &str) -> Option<&Entry> {
        self.variables.get(&key::variable_form(key))
    }

    fn below(&self, prefix: &str) -> impl Iterator<Item = (&String, &Entry)> + use<'_> {
        let mut start = key::canonical(prefix);
        if !start.is_empty() {
            start.push('.');
        }
        self.properties.range(start.clone()..).take_while(move |(key, _)| key.starts_with(&start))
    }

    /// Lays one source over the others. Maps are merged, but a list is replaced as a whole.
    pub(crate) fn overlay(&mut self, entries: &[Entry]) {
        let mut lists: Vec<_> = entries.iter().filter_map(|entry| key::enclosing_list(&entry.key)).collect();
        lists.dedup();
        for list in lists {
            let replaced: Vec<_> = self.below(list).map(|(key, _)| key.clone()).chain([key::canonical(list)]).collect();
            for key in replaced {
                self.properties.remove(&key);
            }
        }
        self.properties.extend(entries.iter().map(|entry| (key::canonical(&entry.key), entry.clone())));
    }

    /// The first to set a variable wins.
    pub(crate) fn add_variables(&mut self, entries: impl IntoIterator<Item = Entry>) {
        for entry in entries {
            self.variables.entry(key::variable_form(&entry.key)).or_insert(entry);
        }
    }

    /// Lays over a library's own values those of the services that run it. Where they differ, the value is unknown.
    pub(crate) fn overlay_agreed(&mut self, users: &[&Self]) {
        let mut properties = agreed(users.iter().map(|user| &user.properties));
        // A service that leaves a setting of its server alone has the default, and so disagrees.
        for (key, entry) in &mut properties {
            if key.starts_with("server.") && !users.iter().all(|user| user.properties.contains_key(key)) {
                entry.value = None;
            }
        }
        self.properties.extend(properties);
        self.variables.extend(agreed(users.iter().map(|user| &user.variables)));
    }

    pub(crate) fn report_cycles(&self, gaps: &mut Gaps) {
        let mut reported = FxHashSet::default();
        for entry in self.properties.values().filter(|entry| entry.value.as_ref().is_some_and(|it| it.contains("${"))) {
            let mut expansion = Expansion::new(self);
            expansion.entry(entry, &mut Template::default());
            if let Some((start, keys)) = expansion.cycle.filter(|(start, _)| !reported.contains(start.key.as_str())) {
                gaps.add(&start.file, start.extent.line, format!("placeholder cycle: {}", keys.join(" -> ")));
                reported.extend(keys);
            }
        }
    }
}

fn agreed<'a>(maps: impl Iterator<Item = &'a BTreeMap<String, Entry>>) -> BTreeMap<String, Entry> {
    let mut all = BTreeMap::<String, Entry>::new();
    for (key, entry) in maps.flatten() {
        match all.entry(key.clone()) {
            Slot::Vacant(slot) => drop(slot.insert(entry.clone())),
            Slot::Occupied(mut slot) if slot.get().value != entry.value => slot.get_mut().value = None,
            Slot::Occupied(_) => {}
        }
    }
    all
}
