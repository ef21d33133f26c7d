//! A tree in a string, and plain-text views of what discovery makes of it.

use std::fs;
use std::path::{Path, PathBuf};

use seamline_workspace::{FileKind, Layout, Root, ScopeId, Workspace};
use tempfile::TempDir;

pub(crate) struct Tree(TempDir);

impl Tree {
    /// `//- path` starts a file. Several paths on that line all get the same text.
    pub(crate) fn new(files: &str) -> Self {
        let tree = Self(tempfile::tempdir().unwrap());
        for section in files.split("//- ").skip(1) {
            let (paths, text) = section.split_once('\n').unwrap_or((section, ""));
            paths.split_whitespace().for_each(|path| tree.write(path, text));
        }
        tree
    }

    pub(crate) fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub(crate) fn root(&self) -> Root {
        Root::open(self.0.path()).unwrap()
    }

    pub(crate) fn workspace(&self) -> Workspace {
        Workspace::open(self.root()).unwrap()
    }

    pub(crate) fn layout(&self) -> Layout {
        let workspace = self.workspace();
        workspace.layout(&workspace.scan())
    }

    pub(crate) fn java_files(&self) -> Vec<String> {
        let files = self.workspace().scan().files.into_iter();
        files.filter(|file| file.kind == FileKind::Java).map(|file| file.path).collect()
    }
}

/// A POM for `group:name:version`. In `body`, a line `+ coordinates elements` is a dependency, and `= …` a managed one.
pub(crate) fn pom(coordinates: &str, body: &str) -> String {
    let entries = |mark| {
        let lines = body.lines().filter_map(move |line| line.trim().strip_prefix(mark));
        let parts = lines.map(|line| line.split_once(' ').unwrap_or((line, "")));
        parts.map(|(coordinates, rest)| ["<dependency>", &fields(coordinates), rest, "</dependency>"].concat())
    };
    let rest: String = body.lines().filter(|line| line.trim().starts_with('<')).collect();
    format!(
        "<project>{}{rest}<dependencies>{}</dependencies>\
         <dependencyManagement><dependencies>{}</dependencies></dependencyManagement></project>",
        fields(coordinates),
        entries("+ ").collect::<String>(),
        entries("= ").collect::<String>(),
    )
}

pub(crate) fn parent(coordinates: &str) -> String {
    format!("<parent>{}</parent>\n", fields(coordinates))
}

fn fields(coordinates: &str) -> String {
    let values = ["groupId", "artifactId", "version"].into_iter().zip(coordinates.split(':'));
    let elements = values.filter(|(_, value)| !value.is_empty()).map(|(tag, value)| format!("<{tag}>{value}</{tag}>"));
    elements.collect::<Vec<_>>().concat()
}

/// `module` for a main scope, and otherwise `module#set`.
pub(crate) fn label(layout: &Layout, scope: ScopeId) -> String {
    let scope = &layout.scopes[scope.index()];
    format!("{}#{}", layout.modules[scope.module.index()].label(), scope.name).trim_end_matches("#main").to_owned()
}

pub(crate) fn scope(layout: &Layout, wanted: &str) -> ScopeId {
    let mut scopes = (0..layout.scopes.len() as u32).map(ScopeId);
    scopes.find(|&scope| label(layout, scope) == wanted).unwrap_or_else(|| panic!("no scope {wanted}"))
}

/// Each line of `expected` is `subject -> answer`.
#[track_caller]
pub(crate) fn check_lines(expected: &str, answer: impl Fn(&str) -> String) {
    for line in expected.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (subject, expected) = line.split_once(" ->").unwrap();
        assert_eq!(answer(subject), expected.trim(), "for {subject}");
    }
}

/// Lines of `scope -> the other scopes that it sees`.
#[track_caller]
pub(crate) fn check_sees(tree: &Tree, expected: &str) {
    let layout = tree.layout();
    assert_eq!(layout.problems, []);
    check_lines(expected, |subject| {
        let id = scope(&layout, subject);
        let sees = &layout.scopes[id.index()].sees;
        assert_eq!(sees[0], id);
        sees[1..].iter().map(|&seen| label(&layout, seen)).collect::<Vec<_>>().join(" ")
    });
}

/// Lines of `path -> scope`, with `(test)` after the scope of a test.
#[track_caller]
pub(crate) fn check_places(tree: &Tree, expected: &str) {
    let layout = tree.layout();
    check_lines(expected, |path| {
        let place = layout.place(path);
        label(&layout, place.scope) + if place.is_test { " (test)" } else { "" }
    });
}

/// A seeded xorshift generator.
pub(crate) struct Random(pub(crate) u64);

impl Random {
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 32) as usize % bound
    }

    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}
