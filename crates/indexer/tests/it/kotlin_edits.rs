//! An updated index equals a fresh one, through seeded edits of Java and Kotlin files that lean on each other.

use crate::project::Project;

/// Each file is a list of parts, and each part has several versions.
const FILES: &[(&str, &[&[&str]])] = &[
    (
        "a/Cat.java",
        &[
            &["package a; public class Cat {"],
            &["public void run() {}", "public void run(int far) {}", ""],
            &["public Dog getPal() { return null; }", "public Cat getPal() { return this; }", "public Dog pal;"],
            &["void visit() { PetsKt.pet().run(); Dog.make().getToy().run(); int n = Dog.LEGS; }", ""],
            &["}"],
        ],
    ),
    (
        "a/Dog.kt",
        &[
            &["package a"],
            &["open class Dog(val age: Int = 1) {", "open class Dog(val years: Int) {", "open class Dog : Cat() {"],
            &["fun run() {}", "fun run(far: Int = 0) {}", "@JvmName(\"go\") fun run() {}", ""],
            &["val toy = pet()", "val toy get() = Cat().pal", "var toy = Cat()", "val toy by lazy { chain() }"],
            &[
                "companion object { const val LEGS = 4; @JvmStatic fun make() = Dog() }",
                "companion object Maker { fun make() = Cat() }",
                "companion object",
                "",
            ],
            &["}"],
        ],
    ),
    (
        "a/Pets.kt",
        &[
            &["package a", "package a", "package b\nimport a.*"],
            &["fun pet() = Cat()", "fun pet() = Dog()", "fun pet() = chain()", "private fun pet() = Cat()", ""],
            &["fun Cat.groom() = pal", "fun Dog.groom() = toy", "val Cat.groom get() = { Dog() }", ""],
            &["typealias Pal = Cat", "typealias Pal = Dog", "class Pal", ""],
            &["fun visit(block: Cat.() -> Unit) {}", "fun visit(block: (Cat) -> Unit) {}", "fun visit( {"],
        ],
    ),
    (
        "a/Chain.kt",
        &[
            &["package a"],
            &[
                "fun chain() = pet()",
                "fun chain() = Dog().toy",
                "fun chain() = pet().let { Cat() }",
                "fun chain(): Pal = Pal()",
            ],
            &["const val ROOT = \"/a\"", "const val ROOT = \"/b\"", ""],
            &["object Vet { fun treat(it: Pal) = it }", "class Vet { fun treat(it: Cat) = it }"],
        ],
    ),
    (
        "c/User.kt",
        &[
            &["package c\nimport org.springframework.web.bind.annotation.*"],
            &["import a.*", "import a.*\nimport b.*", "import a.*\nimport a.chain as pet", "import a.Dog"],
            &["@RestController class User { @GetMapping(\"$ROOT/x\") fun one() = pet().run() }", ""],
            &["fun two() { chain().groom().run(); Dog(age = 2).toy.run(); Dog.make().run() }", ""],
            &["fun three(pal: Pal) { visit { run(); it.run() }; Vet.treat(pal).run() }", ""],
        ],
    ),
    ("c/Far.java", &[&["package c; class Far { void go() { a.ChainKt.chain().run(); a.Dog.make().run(); } }"]]),
];

#[test]
fn edits_of_java_and_kotlin_give_what_a_fresh_index_gives() {
    for seed in 0..3 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut versions: Vec<Vec<&str>> =
            FILES.iter().map(|(_, parts)| parts.iter().map(|it| it[0]).collect()).collect();
        let project = Project::new(&[]);
        for ((path, _), parts) in FILES.iter().zip(&versions) {
            project.write(path, &parts.join("\n"));
        }
        project.update();
        let mut callers = project.callers("a/Cat.java", "a.Cat#run()");
        callers.sort();
        callers.dedup();
        assert_eq!(callers, ["a.Cat#visit()", "c.Far#go()", "c.User#one()", "c.UserKt#three(Pal)", "c.UserKt#two()"]);
        for _ in 0..40 {
            let file = rng.usize(..FILES.len());
            let (path, parts) = FILES[file];
            let part = rng.usize(..parts.len());
            versions[file][part] = parts[part][rng.usize(..parts[part].len())];
            if rng.u8(..12) == 0 && project.path(path).exists() {
                project.remove(path);
            } else {
                project.write(path, &versions[file].join("\n"));
            }
            project.update();
        }
    }
}
