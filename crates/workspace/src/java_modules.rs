//! Modules that only a `module-info.java` describes, and which of them read which (JLS 7.7.1).

use std::collections::VecDeque;

use seamline_jvm_build::path;

#[derive(Debug)]
pub(crate) struct JavaModule<'a> {
    pub(crate) folder: &'a str,
    pub(crate) name: String,
    requires: Vec<Requires>,
}

#[derive(Debug)]
struct Requires {
    module: String,
    is_transitive: bool,
}

impl<'a> JavaModule<'a> {
    /// Takes the directives that it can make out, and passes over the rest.
    pub(crate) fn parse(folder: &'a str, text: &str) -> Self {
        let mut module = Self { folder, name: String::new(), requires: Vec::new() };
        for directive in without_comments(text).split([';', '{', '}']) {
            match directive.split_whitespace().collect::<Vec<_>>()[..] {
                ["requires", ref modifiers @ .., name] => {
                    let is_transitive = modifiers.contains(&"transitive");
                    module.requires.push(Requires { module: name.to_owned(), is_transitive });
                }
                ["import", ..] => {}
                [.., "module", name] => name.clone_into(&mut module.name),
                _ => {}
            }
        }
        module.requires.push(Requires { module: "java.base".to_owned(), is_transitive: false });
        module
    }

    /// The folders of the other modules that this one reads, nearest first.
    pub(crate) fn reads(&self, all: &[Self]) -> Vec<&'a str> {
        let mut folders = Vec::new();
        let mut pending: VecDeque<&Requires> = self.requires.iter().collect();
        while let Some(requires) = pending.pop_front() {
            let named = all.iter().filter(|module| module.name == requires.module);
            let Some(found) = named.min_by_key(|module| path::distance(self.folder, module.folder)) else { continue };
            if found.folder != self.folder && !folders.contains(&found.folder) {
                folders.push(found.folder);
                pending.extend(found.requires.iter().filter(|requires| requires.is_transitive));
            }
        }
        folders
    }
}

fn without_comments(mut text: &str) -> String {
    let mut code = String::new();
    while let Some((before, after)) = text.split_once('/') {
        code.push_str(before);
        code.push(' ');
        let end = if after.starts_with('*') { "*/" } else { "\n" };
        text = after.split_once(end).map_or("", |(_, rest)| rest);
    }
    code + text
}
