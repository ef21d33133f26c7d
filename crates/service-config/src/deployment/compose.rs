//! Reads the services of a compose file.

use rustc_hash::FxHashMap;
use seamline_jvm_build::path;

use super::{Container, image_name};
use crate::config::Entry;
use crate::gaps::Gaps;
use crate::syntax::Source;
use crate::syntax::yaml::{self, Node};
use crate::{Read, is_secret, placeholder};

pub(super) fn is_compose(file: &str, text: &str) -> bool {
    path::name(file).contains("compose")
        || (text.lines().any(|line| line.starts_with("services:"))
            && (text.contains(" image:") || text.contains(" build:")))
}

pub(super) fn containers(file: &str, text: &str, read: Read<'_>, gaps: &mut Gaps) -> Vec<Container> {
    let folder = path::parent(file);
    let dotenv = read(&path::join(folder, ".env")).unwrap_or_default();
    let shell = assignments(&dotenv).map(|(name, value, _)| (name, value)).collect();
    let project = Project { file, folder, source: Source::new(file, text), shell, read };
    let mut containers = Vec::new();
    for root in yaml::parse_part(file, text, 1, gaps) {
        // The first version of the format has no `services` key.
        let services = Some(root.at("services").entries()).filter(|it| !it.is_empty()).unwrap_or(root.entries());
        containers.extend(services.iter().map(|(name, service)| project.container(name, service)));
    }
    containers
}

struct Project<'a> {
    file: &'a str,
    folder: &'a str,
    source: Source,
    /// From `.env`.
    shell: FxHashMap<&'a str, &'a str>,
    read: Read<'a>,
}

impl Project<'_> {
    fn container(&self, name: &str, service: &Node) -> Container {
        let text = |node: &Node| self.interpolate(node.text()?);
        let networks = service.at("networks").entries().iter();
        let aliases = networks.flat_map(|(_, network)| network.at("aliases").items());
        let named = [service.at("container_name"), service.at("hostname")].into_iter().chain(aliases);
        let hosts: Vec<_> = [name.to_owned()].into_iter().chain(named.filter_map(text)).collect();

        let build = service.at("build");
        let default_context = (!build.entries().is_empty()).then(|| ".".to_owned());
        let context = text(build).or_else(|| text(build.at("context"))).or(default_context);
        let context = context.and_then(|context| path::resolve(self.folder, &context));
        let dockerfile = context.as_ref().and_then(|it| path::resolve(it, &text(build.at("dockerfile"))?));

        let published = |port: &Node| match text(port) {
            Some(mapping) => mapping.rsplit(':').nth(1)?.parse::<u16>().ok(),
            None => text(port.at("published"))?.parse().ok(),
        };
        let image = service.at("image");
        let image = text(image).as_deref().or(image.text()).map(image_name);
        Container {
            file: self.file.to_owned(),
            built_from: dockerfile.map(|file| path::parent(&file).to_owned()).into_iter().chain(context).collect(),
            labels: image.into_iter().chain(hosts.iter().cloned()).collect(),
            hosts,
            qualified_hosts: Vec::new(),
            published_ports: service.at("ports").items().iter().filter_map(published).collect(),
            variables: self.variables(service),
        }
    }

    /// The one that wins comes first.
    fn variables(&self, service: &Node) -> Vec<Entry> {
        let environment = service.at("environment");
        let mapped = environment.entries().iter().filter_map(|(name, it)| Some((name.as_str(), it.text()?, it.line)));
        let listed = environment
            .items()
            .iter()
            .filter_map(|item| item.text()?.split_once('=').map(|(name, value)| (name, value, item.line)));
        let entry = |(name, value, line): (&str, &str, u32)| {
            self.source.entry(name.to_owned(), self.interpolate(value).as_deref(), line, line)
        };
        let mut variables: Vec<_> = mapped.chain(listed).map(entry).collect();
        for item in service.at("env_file").items().iter().rev() {
            let file = item.text().or(item.at("path").text()).and_then(|file| path::resolve(self.folder, file));
            let Some((text, file)) = file.and_then(|file| Some(((self.read)(&file)?, file))) else { continue };
            let source = Source::new(&file, &text);
            let entry = |(name, value, line): (&str, &str, u32)| source.entry(name.to_owned(), Some(value), line, line);
            variables.extend(assignments(&text).map(entry));
        }
        variables
    }

    /// Fills in `${NAME}` and `${NAME:-default}`. Absent if only the user's shell could, or if that takes a secret.
    fn interpolate(&self, mut text: &str) -> Option<String> {
        let mut out = String::new();
        while let Some((before, inside, after)) = placeholder::split(text) {
            let end = inside.find([':', '-', '?', '+']).unwrap_or(inside.len());
            let (name, default) = (&inside[..end], inside[end..].trim_start_matches(':').strip_prefix('-'));
            out.extend([before, self.shell.get(name).copied().or(default).filter(|_| !is_secret(name))?]);
            text = after;
        }
        Some(out + text)
    }
}

/// The names, values and lines of a `.env` file.
fn assignments(text: &str) -> impl Iterator<Item = (&str, &str, u32)> {
    text.lines().zip(1..).filter(|(written, _)| !written.trim_start().starts_with('#')).filter_map(|(written, line)| {
        let (name, value) = written.trim().trim_start_matches("export ").split_once('=')?;
        Some((name.trim(), value.split(" #").next()?.trim().trim_matches(['"', '\'']), line))
    })
}
