//! Broken build files are reported, and what can be read of them still counts.

use seamline_workspace::Caches;

use crate::fixture::{Random, Tree, check_sees, label, parent, pom, scope};

const POM: &str = "<project>\n<groupId>g</groupId><artifactId>app</artifactId><name>Bj&oslash;rn</name>\n<dependencies>\
    <dependency><groupId>g</groupId><artifactId><![CDATA[lib]]><!-- ours --></artifactId></dependency>\n";

const SCRIPT: &str = "dependencies {\n  implementation 'g:lib:1'\n";

fn beside_a_library(file: &str, bytes: impl AsRef<[u8]>) -> Tree {
    let tree = Tree::new(&format!("//- lib/pom.xml\n{}", pom("g:lib:1", "")));
    tree.write(format!("app/{file}"), bytes);
    tree
}

#[test]
fn a_broken_file_keeps_its_module_and_earlier_dependencies() {
    for (file, text, line, cause) in [
        ("pom.xml", format!("{POM}<dependency></dependencies></project>"), 4, "not valid XML"),
        ("pom.xml", format!("{POM}<<<<<<< HEAD\n</dependencies></project>"), 4, "conflict marker"),
        ("pom.xml", format!("{POM}{}", "<a>".repeat(100_000)), 4, "levels deep"),
        ("build.gradle", format!("{SCRIPT}  api(project(\n}}"), 4, "unexpected `}`"),
        ("build.gradle", format!("{SCRIPT}<<<<<<< HEAD\n}}"), 3, "conflict marker"),
        ("build.gradle", format!("{SCRIPT}{}", "(".repeat(100_000)), 3, "levels deep"),
    ] {
        let layout = beside_a_library(file, text).layout();
        let [problem] = &layout.problems[..] else { panic!("{:?}", layout.problems) };
        assert!(
            problem.path.ends_with(file) && problem.line == Some(line) && problem.reason.contains(cause),
            "{problem:?}"
        );
        assert_eq!(label(&layout, layout.scopes[scope(&layout, "app").index()].sees[1]), "lib");
    }
}

#[test]
fn build_files_are_decoded_like_any_other() {
    for (file, text) in
        [("pom.xml", format!("{POM}</dependencies></project>")), ("build.gradle", format!("// é\n{SCRIPT}}}"))]
    {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r"));
        check_sees(&beside_a_library(file, &saved), "app -> lib");
        let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        check_sees(&beside_a_library(file, utf16), "app -> lib");
    }
}

#[test]
fn cycles_end() {
    let tree = Tree::new("//- c/build.gradle\napply from: 'build.gradle'\ndependencies { api 'g:a:1' }");
    tree.write(
        "a/pom.xml",
        pom("g:a:1", &format!("{}<properties><x>${{x}}${{x}}</x></properties>\n+ g:b:${{x}}", parent("g:b:1"))),
    );
    tree.write("b/pom.xml", pom("g:b:1", &format!("{}+ g:a:1", parent("g:a:1"))));
    check_sees(&tree, "a -> b\nb -> a\nc -> a b");
}

#[test]
fn no_mutation_of_a_build_file_loses_its_module() {
    let script = "plugins { id 'org.springframework.boot' version \"$v\" }\next { v = [é: '1'] }\ninclude ':a', \"b\"\n\
        project(':a').projectDir = file('x')\nsubprojects { sourceSets.test.java.srcDirs += [\"${rootDir}/t\"]\n\
        dependencies { api(platform(\"g:b:${v.é}\"), project(':a')) { exclude group: 'g' } } /* c */ }";
    let originals = [("pom.xml", POM), ("build.gradle", script), ("settings.gradle", script)];
    let mut random = Random(0x5eed_5eed_5eed);
    let tree = Tree::new("");
    for index in 0..300 {
        let (file, original) = random.pick(&originals);
        let mut text: Vec<char> = original.chars().collect();
        for _ in 0..=random.below(6) {
            let at = random.below(text.len());
            match random.below(3) {
                0 => drop(text.remove(at)),
                1 => text.insert(
                    at,
                    random.pick(&['{', '}', '(', ')', '[', '"', '\'', '$', '/', '\\', '<', '&', 'é', '\n']),
                ),
                _ => text.rotate_left(at),
            }
        }
        tree.write(format!("m{index}/{file}"), text.into_iter().collect::<String>());
    }
    let (workspace, layout) = (tree.workspace(), tree.layout());
    assert!((0..300).all(|index| layout.modules.iter().any(|module| module.path == format!("m{index}"))));
    assert!(workspace.libraries(&workspace.scan(), &Caches::none()).is_current(&Caches::none()));
}
