//! After random edits of Python modules and their manifests, the updated index equals a fresh one.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::random_edits::{Generated, pick, search};

const FILES: [&str; 9] = [
    "app/__init__.py",
    "app/a.py",
    "app/b.py",
    "app/b/c.py",
    "app/sub/__init__.py",
    "a.py",
    "lib/code/app/a.py",
    "lib/code/ns/a.py",
    "lib/src/ns/b.py",
];
const MODULES: [&str; 10] = ["app", "app.a", "app.b", "app.b.c", ".", ".a", "..b", "a", "ns.a", "ns"];
const CLASSES: [&str; 3] = ["A", "B", "C"];
const NAMES: [&str; 4] = ["a", "b", "get", "run"];
const MANIFESTS: [&str; 4] =
    ["", "[tool.setuptools.packages.find]\nwhere = ['code']", "[project.scripts]\ntool = 'ns.b:run'", "[broken"];

struct Tree {
    modules: BTreeMap<&'static str, Vec<String>>,
    manifest: Option<&'static str>,
    broken: Option<&'static str>,
}

fn statement(rng: &mut Rng) -> String {
    let (module, class, other) = (pick(rng, &MODULES), pick(rng, &CLASSES), pick(rng, &CLASSES));
    let (name, next) = (pick(rng, &NAMES), pick(rng, &NAMES));
    match rng.u8(..13) {
        0 | 1 => format!("from {module} import *"),
        2 => format!("from {module} import {class}, {name}"),
        3 => format!("from {module} import {other} as {class}"),
        4 => format!("import app.a, ns.b\napp.a.{name}().{next}()\nns.b.{class}().{name}()"),
        5 => format!("class {class}({other}):\n    def {name}(self) -> '{other}':\n        self.{next}().{name}()"),
        6 => format!("class {class}:\n    def __init__(self):\n        self.{name} = {other}()"),
        7 => format!("class {class}(A, B):\n    def {name}(self):\n        return self"),
        8 => format!("def {name}():\n    return {class}().{next}()"),
        9 => format!(
            "def {name}(x: list[{class}] | {other}):\n    if isinstance(x, list):\n        return x[0].{next}()"
        ),
        10 => format!("{name} = {class}()"),
        11 => format!("__all__ = ['{class}', '{name}']"),
        _ => format!("{name}().{next}()\n{name}.{next}.run()\n{class}().{name}().{next}()"),
    }
}

fn module(rng: &mut Rng) -> Vec<String> {
    (0..8).map(|_| statement(rng)).collect()
}

impl Generated for Tree {
    fn random(rng: &mut Rng) -> Self {
        Self { modules: FILES.into_iter().map(|path| (path, module(rng))).collect(), manifest: None, broken: None }
    }

    fn files(&self) -> BTreeMap<String, String> {
        let text = |path, statements: &[String]| {
            statements.join(if self.broken == Some(path) { "\ndef (:\n" } else { "\n" }) + "\n"
        };
        let modules = self.modules.iter().map(|(&path, statements)| (path.to_owned(), text(path, statements)));
        modules.chain(self.manifest.map(|text| ("lib/pyproject.toml".to_owned(), text.to_owned()))).collect()
    }

    fn edit(&mut self, rng: &mut Rng) {
        let path = pick(rng, &FILES);
        let statements = self.modules.entry(path).or_insert_with(|| module(rng));
        match rng.u8(..10) {
            0 => _ = self.modules.remove(path),
            1 => _ = self.modules.remove(path).map(|moved| self.modules.insert(pick(rng, &FILES), moved)),
            2 => self.manifest = (rng.u8(..5) > 0).then(|| pick(rng, &MANIFESTS)),
            3 => self.broken = self.broken.xor(Some(path)),
            4 | 5 => {
                let names = if rng.bool() { &CLASSES[..] } else { &NAMES[2..] };
                let (old, new) = (pick(rng, names), pick(rng, names));
                for statement in statements {
                    *statement = statement.replace(old, new);
                }
            }
            _ => {
                let at = rng.usize(..statements.len());
                statements[at] = statement(rng);
            }
        }
    }
}

#[test]
fn an_updated_index_of_python_equals_a_fresh_one() {
    assert!(search::<Tree>(|update| update.rebound) > 0, "no edit reached another file, so the test proves nothing");
}
