//! After random edits of TypeScript, JavaScript and their manifests, the updated index equals a fresh one.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::random_edits::{Generated, pick, search};

const FILES: [&str; 8] =
    ["a.ts", "a.js", "a/index.ts", "b.tsx", "c.ts", "lib/src/index.ts", "lib/src/a.ts", "lib/index.js"];
const SPECIFIERS: [&str; 9] = ["./a", "./a.js", "./b", "./c", "../a", "@/a", "@/c", "lib", "lib/a"];
const CLASSES: [&str; 3] = ["Ant", "Bee", "Cow"];
const NAMES: [&str; 3] = ["get", "run", "put"];
const MANIFESTS: [(&str, &[&str]); 3] = [
    ("package.json", &[r#"{"workspaces": ["lib"]}"#, "{}"]),
    ("lib/package.json", &[r#"{"name": "lib"}"#, r#"{"name": "lib", "main": "dist/a.js"}"#, r#"{"name": "other"}"#]),
    (
        "tsconfig.json",
        &[
            r#"{"compilerOptions": {"paths": {"@/*": ["./*"]}}}"#,
            r#"{"compilerOptions": {"baseUrl": "lib/src", "paths": {"@/*": ["*"]}}}"#,
            r#"{"extends": "./tsconfig.json"}"#,
            "{broken",
        ],
    ),
];

struct Tree {
    modules: BTreeMap<&'static str, Vec<String>>,
    manifests: BTreeMap<&'static str, &'static str>,
    broken: Option<&'static str>,
}

fn statement(rng: &mut Rng) -> String {
    let (from, class, other) = (pick(rng, &SPECIFIERS), pick(rng, &CLASSES), pick(rng, &CLASSES));
    let (name, next) = (pick(rng, &NAMES), pick(rng, &NAMES));
    match rng.u8(..15) {
        0 => format!("export * from '{from}';"),
        1 | 2 => format!("import {{ {class}, {name} }} from '{from}';"),
        3 => format!("export {{ {other} as {class} }} from '{from}';"),
        4 => format!("import {class} from '{from}';"),
        5 => format!("export class {class} extends {other} {{ {name}(): {other} {{ this.{next}().{name}(); }} }}"),
        6 => format!("export class {class} {{ {name} = new {other}(); {next}() {{ return this; }} }}"),
        7 => format!("export interface {class} {{ {name}(): {other}; {next}: {{ {name}(): {class} }} }}"),
        8 => format!("export const {name} = (each: (it: {class}) => void) => new {other}().{next}();"),
        9 => format!("export const {name} = {{ {next}: () => new {class}(), {name}: new {other}() }};"),
        10 => format!("export default {class};"),
        11 => format!("module.exports = {{ {class}, {name}() {{ return new {other}(); }} }};"),
        12 => format!("export type {class} = {other} | {{ {name}(): {other} }};"),
        13 => format!("require('{from}').{name}().{next}();"),
        _ => format!("{name}((it) => it.{next}()).{next}(); {name}.{next}().run(); new {class}().{name}().{next}();"),
    }
}

fn module(rng: &mut Rng) -> Vec<String> {
    (0..9).map(|_| statement(rng)).collect()
}

impl Generated for Tree {
    fn random(rng: &mut Rng) -> Self {
        let modules = FILES.into_iter().map(|path| (path, module(rng))).collect();
        Self { modules, manifests: MANIFESTS.into_iter().map(|(path, texts)| (path, texts[0])).collect(), broken: None }
    }

    fn files(&self) -> BTreeMap<String, String> {
        let text =
            |path, statements: &[String]| statements.join(if self.broken == Some(path) { "\nlet (;\n" } else { "\n" });
        let modules = self.modules.iter().map(|(&path, statements)| (path.to_owned(), text(path, statements)));
        modules.chain(self.manifests.iter().map(|(&path, &text)| (path.to_owned(), text.to_owned()))).collect()
    }

    fn edit(&mut self, rng: &mut Rng) {
        let path = pick(rng, &FILES);
        let statements = self.modules.entry(path).or_insert_with(|| module(rng));
        match rng.u8(..10) {
            0 => _ = self.modules.remove(path),
            1 => _ = self.modules.remove(path).map(|moved| self.modules.insert(pick(rng, &FILES), moved)),
            2 => match pick(rng, &MANIFESTS) {
                (path, _) if rng.u8(..4) == 0 => _ = self.manifests.remove(path),
                (path, texts) => _ = self.manifests.insert(path, pick(rng, texts)),
            },
            3 => self.broken = self.broken.xor(Some(path)),
            4 | 5 => {
                let names = if rng.bool() { &CLASSES } else { &NAMES };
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
fn an_updated_index_of_typescript_equals_a_fresh_one() {
    assert!(search::<Tree>(|update| update.rebound) > 0, "no edit reached another file, so the test proves nothing");
}
