//! After any run of edits to a generated project, the updated index equals a fresh one.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use fastrand::Rng;
use seamline_indexer::{Options, Update};

use crate::project::{Project, pom};

// Few names, so that they often collide, shadow each other and go missing.
const MODULES: [&str; 3] = ["app", "core", "base"];
const PACKAGES: [&str; 2] = ["p", "q"];
const CLASSES: [&str; 6] = ["A", "B", "C", "D", "E", "F"];
const METHODS: [&str; 3] = ["run", "get", "getNext"];
const PARAMETERS: [&str; 6] = ["", "int x", "long x", "Object x", "A x", "java.util.function.Consumer<B> x"];
const ARGUMENTS: [&str; 7] = ["", "", "1", "null", "this", "new B()", "it -> it.get()"];
const ACCESS: [&str; 5] = ["public", "public", "public static", "", "private"];
const ANNOTATIONS: [&str; 5] = ["", "", "@lombok.Getter", "@RestController", "@RestController @RequestMapping(A.PATH)"];

/// The files beside the sources that shape the index, each with its forms. Some forms are broken.
const SETTINGS: [(&str, &[&str]); 8] = [
    (".gitignore", &["A.java", "q/", "/base/", "[B-D].java\n!core/**/C.java"]),
    ("core/.gitignore", &["!A.java", "p/", "pom.xml"]),
    ("app/src/.ignore", &["test/", "E.java"]),
    ("seamline.toml", &["exclude = [\"**/B.java\"]", "exclude = [\"core\"]", ""]),
    ("lombok.config", &["lombok.accessors.fluent = true", "lombok.accessors.prefix += n"]),
    ("core/lombok.config", &["lombok.accessors.fluent = false", "config.stopBubbling = true"]),
    ("settings.gradle", &["include 'app', 'core', 'base'", "include 'app', 'base'", "include('"]),
    ("core/pom.xml", &["<project><dependencies>", "<project><artifactId>other</artifactId></project>"]),
];

pub(crate) fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

/// A project that can be drawn and edited at random.
pub(crate) trait Generated {
    fn random(rng: &mut Rng) -> Self;
    fn files(&self) -> BTreeMap<String, String>;
    fn edit(&mut self, rng: &mut Rng);
}

struct Class {
    module: &'static str,
    source_set: &'static str,
    package: &'static str,
    name: &'static str,
    annotation: &'static str,
    is_interface: bool,
    supertype: Option<&'static str>,
    members: Vec<String>,
    is_broken: bool,
}

impl Class {
    fn random(rng: &mut Rng) -> Self {
        Self {
            module: pick(rng, &MODULES),
            source_set: pick(rng, &["main", "main", "main", "main", "test"]),
            package: pick(rng, &PACKAGES),
            name: pick(rng, &CLASSES),
            annotation: pick(rng, &ANNOTATIONS),
            is_interface: rng.u8(..6) == 0,
            supertype: rng.bool().then(|| pick(rng, &CLASSES)),
            members: (0..5).map(|_| member(rng)).collect(),
            is_broken: false,
        }
    }

    fn path(&self) -> String {
        format!("{}/src/{}/java/{}/{}.java", self.module, self.source_set, self.package, self.name)
    }

    fn text(&self) -> String {
        let Self { package, name, annotation, .. } = self;
        let imports = "import p.*; import q.*; import static p.A.*; import org.springframework.web.bind.annotation.*;";
        let keyword = if self.is_interface { "interface" } else { "class" };
        let extends = self.supertype.map(|supertype| format!("extends {supertype}")).unwrap_or_default();
        let open = if self.is_broken { "{ void half( {" } else { "{" };
        let members = self.members.join("\n");
        format!("package {package};\n{imports}\n{annotation} public {keyword} {name} {extends} {open}\n{members}\n}}")
    }
}

fn member(rng: &mut Rng) -> String {
    let (access, ty, other) = (pick(rng, &ACCESS), pick(rng, &CLASSES), pick(rng, &CLASSES));
    match rng.u8(..12) {
        0 => format!("{access} {ty} next;"),
        1 => format!("public static final String PATH = \"/{}\";", rng.u8(..3)),
        2 => format!("public static final String PATH = {ty}.PATH + \"/more\";"),
        3 => format!("{access} class {ty} extends {other} {{ public {other} get() {{ return {}; }} }}", calls(rng)),
        4 => format!("@GetMapping({ty}.PATH) public {other} get() {{ return {}; }}", calls(rng)),
        5 => format!("Object anonymous = new {ty}() {{ public {other} run() {{ return {}; }} }};", calls(rng)),
        _ => {
            let name = pick(rng, &METHODS);
            method(rng, name)
        }
    }
}

fn method(rng: &mut Rng, name: &str) -> String {
    let (access, ty, parameter) = (pick(rng, &ACCESS), pick(rng, &CLASSES), pick(rng, &PARAMETERS));
    format!("{access} {ty} {name}({parameter}) {{ return {}; }}", calls(rng))
}

fn calls(rng: &mut Rng) -> String {
    let ty = pick(rng, &CLASSES);
    let starts = [&format!("new {ty}()."), &format!("{ty}."), &format!("(({ty}) null).next."), "next.", "super.", ""];
    let mut chain = pick(rng, &starts).to_owned();
    for _ in 0..rng.u8(1..4) {
        write!(chain, "{}({}).", pick(rng, &METHODS), pick(rng, &ARGUMENTS)).expect("a string");
    }
    chain + "next"
}

struct Estate {
    classes: Vec<Class>,
    /// The pairs of modules of which the first depends on the second.
    dependencies: Vec<(&'static str, &'static str)>,
    /// The modules that Gradle builds, in place of Maven.
    gradle: BTreeSet<&'static str>,
    settings: BTreeMap<&'static str, &'static str>,
}

impl Estate {
    fn build_file(&self, module: &str) -> (String, String) {
        let used: Vec<_> = self.dependencies.iter().filter(|(from, _)| *from == module).map(|&(_, to)| to).collect();
        if self.gradle.contains(module) {
            let lines: Vec<_> = used.iter().map(|to| format!("api project(':{to}')")).collect();
            (format!("{module}/build.gradle"), format!("dependencies {{\n{}\n}}", lines.join("\n")))
        } else {
            (format!("{module}/pom.xml"), pom(module, &used))
        }
    }
}

impl Generated for Estate {
    fn random(rng: &mut Rng) -> Self {
        let classes = (0..12).map(|_| Class::random(rng)).collect();
        let dependencies = vec![("app", "core"), ("core", "base")];
        Self { classes, dependencies, gradle: BTreeSet::new(), settings: BTreeMap::new() }
    }

    fn files(&self) -> BTreeMap<String, String> {
        let builds = MODULES.map(|module| self.build_file(module));
        let settings = self.settings.iter().map(|(&path, &text)| (path.to_owned(), text.to_owned()));
        self.classes.iter().map(|class| (class.path(), class.text())).chain(builds).chain(settings).collect()
    }

    fn edit(&mut self, rng: &mut Rng) {
        let count = self.classes.len();
        let at = rng.usize(..count);
        let broken = self.classes.iter().position(|class| class.is_broken);
        let class = &mut self.classes[at];
        match rng.u8(..22) {
            0 => class.name = pick(rng, &CLASSES),
            1 => class.package = pick(rng, &PACKAGES),
            2 => class.module = pick(rng, &MODULES),
            3 | 4 => class.supertype = rng.bool().then(|| pick(rng, &CLASSES)),
            5 => class.annotation = pick(rng, &ANNOTATIONS),
            6 => self.classes[broken.unwrap_or(at)].is_broken = broken.is_none(),
            7 => class.members.push(member(rng)),
            8 if count > 8 => _ = self.classes.swap_remove(at),
            8 | 10 => self.classes.push(Class::random(rng)),
            11 => {
                let name = METHODS.into_iter().find(|name| class.text().contains(&format!(" {name}(")));
                class.members.push(method(rng, name.unwrap_or(METHODS[0])));
            }
            12 => {
                let [old, new] = [(); 2].map(|()| format!(" {}(", pick(rng, &METHODS)));
                class.members.iter_mut().for_each(|member| *member = member.replace(&old, &new));
            }
            13 if self.gradle.contains(class.module) => _ = self.gradle.remove(class.module),
            13 => _ = self.gradle.insert(class.module),
            14..=16 => {
                let (path, forms) = pick(rng, &SETTINGS);
                self.settings.insert(path, pick(rng, forms));
            }
            17 | 18 => _ = rng.choice(self.settings.keys().copied()).map(|path| self.settings.remove(path)),
            9 => {
                let pair = pick(rng, &[("app", "core"), ("app", "base"), ("core", "base")]);
                match self.dependencies.iter().position(|&known| known == pair) {
                    Some(at) => _ = self.dependencies.remove(at),
                    None => self.dependencies.push(pair),
                }
            }
            _ => {
                let at = rng.usize(..class.members.len());
                class.members[at] = member(rng);
            }
        }
    }
}

/// Odd seeds tell the indexer what changed, as a watcher would.
fn run<G: Generated>(seed: u64, count: fn(&Update) -> usize) -> usize {
    let rng = &mut Rng::with_seed(seed);
    let mut estate = G::random(rng);
    let project = Project::new(&[]);
    let (mut on_disk, mut total) = (BTreeMap::new(), 0);
    for step in 0..15 {
        let files = estate.files();
        let mut touched: Vec<String> = on_disk.keys().chain(files.keys()).cloned().collect();
        touched.sort();
        touched.dedup();
        touched.retain(|path| on_disk.get(path) != files.get(path));
        for path in &touched {
            files.get(path).map_or_else(|| project.remove(path), |text| project.write(path, text));
        }
        println!("seed {seed}, step {step}: {touched:?}");
        let watched = Options { touched: &touched, is_watched: true, ..Options::default() };
        total += count(&project.update_with(&if seed % 2 == 1 { watched } else { Options::default() }));
        on_disk = files;
        for _ in 0..rng.u8(1..4) {
            estate.edit(rng);
        }
    }
    total
}

/// Sums `count` over all updates. `SEAMLINE_TEST_SEEDS=500` searches for longer.
pub(crate) fn search<G: Generated>(count: fn(&Update) -> usize) -> usize {
    let seeds = std::env::var("SEAMLINE_TEST_SEEDS").map_or(6, |seeds| seeds.parse().expect("a number of seeds"));
    (0..seeds).map(|seed| run::<G>(seed, count)).sum()
}

#[test]
fn an_updated_index_equals_a_fresh_one() {
    assert!(search::<Estate>(|update| update.rebound) > 0, "no edit reached another file, so the test proves nothing");
}
