//! A project in a string, in which `//- path` starts each file. `app:name` is short for a resource of `app`.

use seamline_model::ServiceSettings;
use seamline_service_config::{Estate, File, Module};

fn texts(project: &str) -> Vec<(String, &str)> {
    let files = project.split("//- ").skip(1).map(|file| file.split_once('\n').unwrap_or((file, "")));
    files.map(|(path, text)| (path.replace(':', "/src/main/resources/"), text)).collect()
}

pub(crate) fn estate(project: &str) -> Estate {
    let texts = texts(project);
    Estate::of_texts(&texts.iter().map(|(path, text)| (path.as_str(), *text)).collect::<Vec<_>>())
}

/// Each module is a service, with the indexes of those that it depends on. One called `lib` is no application.
pub(crate) fn estate_with(project: &str, modules: &[(&str, &[usize])], settings: &ServiceSettings) -> Estate {
    let texts = texts(project);
    let module = |&(name, depends_on): &(&str, &[usize])| Module {
        path: name.to_owned(),
        name: name.to_owned(),
        service: Some(name.to_owned()),
        is_application: name != "lib",
        depends_on: depends_on.to_vec(),
    };
    let file = |(path, _): &(String, _)| File {
        path: path.clone(),
        module: modules.iter().position(|(name, _)| path.starts_with(name)).expect("a module"),
        is_test: false,
    };
    let read = |file: &str| texts.iter().find(|(path, _)| path == file).map(|&(_, text)| text.to_owned());
    let files: Vec<_> = texts.iter().map(file).collect();
    Estate::read(&modules.iter().map(module).collect::<Vec<_>>(), &files, settings, &read)
}

/// Each of `expected` is `key = value`, where `-` is no value.
#[track_caller]
pub(crate) fn has(estate: &Estate, service: &str, expected: &[&str]) {
    let config = &estate.service(service).expect("the service").config;
    let found = expected
        .iter()
        .filter_map(|line| line.split_once(" = "))
        .map(|(key, _)| format!("{key} = {}", config.get(key).map_or("-".to_owned(), |value| value.to_string())));
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

/// The values of the service `app`, in a project without gaps.
#[track_caller]
pub(crate) fn check(project: &str, expected: &[&str]) {
    let estate = estate(project);
    has(&estate, "app", expected);
    assert_eq!(gaps(&estate), [""; 0]);
}

pub(crate) fn gaps(estate: &Estate) -> Vec<String> {
    estate.gaps().iter().map(|(_, gap)| format!("{}: {}", gap.line, gap.reason)).collect()
}
