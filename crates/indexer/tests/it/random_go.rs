//! After any run of edits to a generated Go project, the updated index equals a fresh one.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::random_edits::{Generated, pick, search};

const FOLDERS: [&str; 3] = ["app", "app/store", "lib"];
const FILES: [&str; 5] = ["a.go", "b.go", "c_linux.go", "c_windows.go", "a_test.go"];
const PACKAGES: [&str; 7] = ["store", "store", "store", "store", "depot", "main", "store_test"];
const IMPORTS: [&str; 4] =
    [r#""a.test/app/store""#, r#"depot "a.test/lib""#, r#""a.test/lib""#, r#". "a.test/app/store""#];
const TYPES: [&str; 3] = ["Box", "Bin", "Lid"];
const METHODS: [&str; 3] = ["Open", "Shut", "seal"];
const FUNCTIONS: [&str; 2] = ["Make", "Find"];
const MANIFESTS: [(&str, &[&str]); 3] = [
    ("app/go.mod", &["module a.test/app\nrequire a.test/lib v1.0.0", "module a.test/app", "module b.test/app"]),
    ("lib/go.mod", &["module a.test/lib", "module a.test/lib\nreplace a.test/app => ../app"]),
    ("go.work", &["use (\n./app\n./lib\n)", "use ./app"]),
];

#[derive(Clone)]
struct File {
    header: String,
    declarations: Vec<String>,
    is_broken: bool,
}

struct Tree {
    manifests: BTreeMap<String, String>,
    sources: BTreeMap<String, File>,
}

fn qualified(rng: &mut Rng, names: &[&str]) -> String {
    format!("{}{}", pick(rng, &["", "", "store.", "depot."]), pick(rng, names))
}

fn declaration(rng: &mut Rng) -> String {
    let (name, method, ty) = (pick(rng, &TYPES), pick(rng, &METHODS), qualified(rng, &TYPES));
    let value = match rng.u8(..4) {
        0 => format!("{}()", qualified(rng, &FUNCTIONS)),
        1 => qualified(rng, &["Shared"]),
        2 => format!("new({}).Next", qualified(rng, &TYPES)),
        _ => format!("new({})", qualified(rng, &TYPES)),
    };
    let call = format!("{value}.{}().{}()", pick(rng, &METHODS), pick(rng, &METHODS));
    match rng.u8(..10) {
        0 | 1 => format!("type {name} struct {{ *{ty}; Next {} }}", qualified(rng, &TYPES)),
        2 => format!("type {name} interface {{ {method}() {ty} }}"),
        3 => format!("type {name} {}{ty}", pick(rng, &["", "= ", "[]"])),
        4..=6 => format!("func (it *{name}) {method}() {ty} {{ return {call} }}"),
        7 => format!("var Shared = {value}"),
        _ => format!("func {}() {ty} {{ return {call} }}", pick(rng, &FUNCTIONS)),
    }
}

fn header(rng: &mut Rng) -> String {
    let constraint = pick(rng, &["", "", "", "", "//go:build !linux\n", "//go:build ignore\n"]);
    format!("{constraint}package {}\nimport ({}; {})", pick(rng, &PACKAGES), pick(rng, &IMPORTS), pick(rng, &IMPORTS))
}

fn path(rng: &mut Rng) -> String {
    format!("{}/{}", pick(rng, &FOLDERS), pick(rng, &FILES))
}

fn file(rng: &mut Rng) -> File {
    File { header: header(rng), declarations: (0..5).map(|_| declaration(rng)).collect(), is_broken: false }
}

impl Generated for Tree {
    fn random(rng: &mut Rng) -> Self {
        let manifests = MANIFESTS.iter().map(|(path, forms)| ((*path).to_owned(), forms[0].to_owned())).collect();
        Self { manifests, sources: (0..12).map(|_| (path(rng), file(rng))).collect() }
    }

    fn files(&self) -> BTreeMap<String, String> {
        let sources = self.sources.iter().map(|(path, file)| {
            let damage = if file.is_broken { "func broken() { if (" } else { "" };
            (path.clone(), format!("{}\n{damage}\n{}\n", file.header, file.declarations.join("\n")))
        });
        sources.chain(self.manifests.clone()).collect()
    }

    fn edit(&mut self, rng: &mut Rng) {
        let place = path(rng);
        let edited = self.sources.entry(place.clone()).or_insert_with(|| file(rng));
        match rng.u8(..12) {
            0 => edited.header = header(rng),
            1 => edited.is_broken = !edited.is_broken,
            2 => _ = self.sources.remove(&place),
            3 => {
                let moved = self.sources.remove(&place);
                self.sources.extend(moved.map(|moved| (path(rng), moved)));
            }
            4 => {
                let (path, forms) = MANIFESTS[rng.usize(..MANIFESTS.len())];
                match forms.get(rng.usize(..=forms.len())) {
                    Some(form) => self.manifests.insert(path.to_owned(), (*form).to_owned()),
                    None => self.manifests.remove(path),
                };
            }
            _ => {
                let at = rng.usize(..edited.declarations.len());
                edited.declarations[at] = declaration(rng);
            }
        }
    }
}

#[test]
fn an_updated_go_index_equals_a_fresh_one() {
    assert!(search::<Tree>(|update| update.rebound) > 0, "no edit reached another file, so the test proves nothing");
}
