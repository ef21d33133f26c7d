//! Dependency jars, from fake Maven and Gradle caches.

use seamline_workspace::{Caches, Libraries};

use crate::fixture::{Tree, check_lines, parent, pom, scope};

/// A home folder with both caches.
struct Home(Tree);

impl Home {
    /// Each library is `(coordinates, body of its POM)`.
    fn with_maven(libraries: &[(&str, &str)]) -> Self {
        let home = Self(Tree::new(""));
        for (coordinates, body) in libraries {
            home.install(coordinates, body, |group, rest, _| {
                format!(".m2/repository/{}/{rest}", group.replace('.', "/"))
            });
        }
        home
    }

    fn add_to_gradle(&self, libraries: &[(&str, &str)]) {
        for (coordinates, body) in libraries {
            self.install(coordinates, body, |group, rest, kind| {
                format!(".gradle/caches/modules-2/files-2.1/{group}/{rest}/5a{kind}")
            });
        }
    }

    fn install(&self, coordinates: &str, body: &str, folder: impl Fn(&str, &str, &str) -> String) {
        let parts: Vec<&str> = coordinates.split(':').collect();
        let folder = |kind| folder(parts[0], &parts[1..3].join("/"), kind);
        self.0.write(format!("{}/{}.pom", folder("pom"), parts[1..3].join("-")), pom(coordinates, body));
        if !body.contains("<packaging>pom") && !body.contains("<relocation>") {
            self.0.write(format!("{}/{}.jar", folder("jar"), parts[1..].join("-")), body);
        }
    }

    fn caches(&self) -> Caches {
        Caches::of_user(Some(&self.0.path("")), &|_| None)
    }

    fn libraries(&self, tree: &Tree) -> Libraries {
        let workspace = tree.workspace();
        workspace.libraries(&workspace.scan(), &self.caches())
    }

    /// Lines of `scope -> jars`, or `missing -> coordinates`.
    #[track_caller]
    fn check(&self, tree: &Tree, expected: &str) {
        let (layout, libraries) = (tree.layout(), self.libraries(tree));
        check_lines(expected, |subject| {
            let names: Vec<String> = if subject == "missing" {
                libraries.missing().iter().map(|missing| missing.coordinates.clone()).collect()
            } else {
                let jars = libraries.jars(scope(&layout, subject));
                jars.iter().map(|jar| jar.file_stem().unwrap().to_string_lossy().into_owned()).collect()
            };
            names.join(" ")
        });
    }
}

fn maven_project(body: &str) -> Tree {
    Tree::new(&format!("//- src/main/java/A.java\n//- pom.xml\n{}", pom("my:app:1", body)))
}

const BOM: &str = "<packaging>pom</packaging>\n";

#[test]
fn the_nearest_version_wins_in_classpath_order() {
    let home = Home::with_maven(&[
        ("o.x:web:1", "+ o.x:http:1\n+ o.x:opt:1 <optional>true</optional>\n+ o.x:junit:1 <scope>test</scope>"),
        ("o.x:http:1", "+ o.x:log:2\n+ o.x:web:1\n+ o.x:noise:1"),
        ("o.x:db:1", "+ o.x:log:1\n+ o.x:driver:1 <scope>runtime</scope>"),
        ("o.x:log:1", ""),
        ("o.x:log:2", ""),
        ("o.x:driver:1", ""),
        ("o.x:native:1:linux", ""),
    ]);
    let tree = maven_project(
        "+ o.x:web:1 <exclusions><exclusion><groupId>o.x</groupId><artifactId>noise</artifactId></exclusion></exclusions>
         + o.x:db:1
         + o.x:native:1 <classifier>linux</classifier><scope>test</scope>
         + o.x:absent:7",
    );
    home.check(
        &tree,
        ". -> web-1 http-1 db-1 log-1
         .#test -> web-1 http-1 db-1 log-1 driver-1 native-1-linux
         missing -> o.x:absent:7",
    );
}

#[test]
fn parents_and_boms_manage_direct_and_transitive_versions() {
    let home = Home::with_maven(&[
        (
            "o:boot:1",
            &format!(
                "{BOM}<properties><web.version>1</web.version></properties>
                 = o:web:${{web.version}}
                 = o:bom:1 <type>pom</type><scope>import</scope>"
            ),
        ),
        (
            "o:bom:1",
            &format!("{BOM}= o:log:${{project.version}}\n= o:web:9\n= o:boot:1 <type>pom</type><scope>import</scope>"),
        ),
        ("o:web:2", "+ o:log:2"),
        ("o:log:1", ""),
        ("o:log:2", ""),
    ]);
    let tree =
        maven_project(&format!("{}<properties><web.version>2</web.version></properties>\n+ o:web", parent("o:boot:1")));
    home.check(&tree, ". -> web-2 log-1\nmissing ->");
}

#[test]
fn ranges_and_unknown_versions_take_the_newest_cached() {
    let versions = ["1.9", "1.10-rc1", "1.10", "2.0.Final", "10-SNAPSHOT"].map(|version| format!("o:a:{version}"));
    let home = Home::with_maven(&versions.each_ref().map(|coordinates| (coordinates.as_str(), "")));
    for (wanted, found) in [
        ("[1,2)", "a-1.10"),
        ("[1,2]", "a-2.0.Final"),
        ("(,1.10)", "a-1.10-rc1"),
        ("[1.9],[3,4)", "a-1.9"),
        ("${undefined}", "a-10-SNAPSHOT"),
        ("1.8", ""),
    ] {
        home.check(&maven_project(&format!("+ o:a:{wanted}")), &format!(". -> {found}"));
    }
    home.check(
        &maven_project(&format!("{}+ o:a\n+ o:b", parent("o:top:3"))),
        ". -> a-10-SNAPSHOT\nmissing -> o:b:? o:top:3",
    );
}

#[test]
fn a_relocated_artifact_leads_to_its_new_name() {
    let moved =
        "<distributionManagement><relocation><artifactId>new</artifactId></relocation></distributionManagement>";
    let home = Home::with_maven(&[("o:old:1", moved), ("o:new:1", "")]);
    home.check(&maven_project("+ o:old:1"), ". -> new-1\nmissing ->");
}

#[test]
fn modules_bring_their_jars_and_never_come_as_one() {
    let home = Home::with_maven(&[("o:a:1", ""), ("o:b:1", ""), ("my:core:1", "")]);
    let tree = maven_project("+ my:core:1");
    tree.write("core/pom.xml", pom("my:core:1", "+ o:a:1\n+ o:b:1 <scope>provided</scope>"));
    home.check(&tree, ". -> a-1\ncore -> a-1 b-1");
}

#[test]
fn a_published_pom_beside_unpacked_sources_gives_all_that_they_were_compiled_against() {
    let home = Home::with_maven(&[("o:a:1", ""), ("o:b:1", ""), ("o:c:1", ""), ("o:d:1", "")]);
    let tree = Tree::new("//- org/lib/A.java");
    let dependencies = "+ o:a:1 <scope>provided</scope>
                        + o:b:1 <optional>true</optional>
                        + o:c:1 <scope>runtime</scope>
                        + o:d:1 <scope>test</scope>";
    tree.write("pom.xml", pom("o:lib:1", dependencies));
    home.check(&tree, ". -> a-1 b-1 c-1");
}

#[test]
fn gradle_notations_variables_and_catalogs() {
    let home = Home::with_maven(&[("o:a:1", ""), ("o:a:2", "")]);
    for name in ["b", "c", "d", "e", "f", "g"] {
        home.add_to_gradle(&[(&format!("o:{name}:1"), ""), (&format!("o:{name}:2"), "")]);
    }
    let tree = Tree::new(
        r#"//- gradle.properties
        aVersion = 1
        //- gradle/libs.versions.toml
        versions.one = "1"
        [libraries]
        my-d = { module = "o:d", version.ref = "one" }
        e = { group = "o", name = "e", version = { strictly = "1" } }
        f = "o:f:1"
        [bundles]
        rest = ["e", "f"]
        //- settings.gradle
        include 'k'
        //- build.gradle
        ext { versions = [b: '1']; set('cVersion', "1") }
        dependencies {
            implementation "o:a:$aVersion", "o:b:${versions.b}"
            compileOnly group: 'o', name: 'c', version: cVersion
            api libs.my.d
            testImplementation(libs.bundles.rest)
            runtimeOnly 'o:g:1'
        }
        //- k/build.gradle.kts
        val aVersion: String by project
        val own: String = "1"
        dependencies {
            implementation("o:a:$aVersion")
            implementation("o", "b", own)
            implementation("o:c:${property("cVersion")}")
            implementation("o:d:" + libs.versions.one.get())
            implementation("o:e:${Versions.unknown}")
        }"#,
    );
    home.check(&tree, ". -> a-1 b-1 c-1 d-1\n.#test -> e-1 f-1 a-1 b-1 c-1 d-1\nk -> a-1 b-1 c-1 d-1 e-2\nmissing ->");
}

#[test]
fn in_gradle_the_highest_version_wins_and_platforms_fill_in() {
    let home = Home::with_maven(&[]);
    home.add_to_gradle(&[
        ("org.springframework.boot:spring-boot-dependencies:3", &format!("{BOM}= o:web:1")),
        ("org.springframework.boot:spring-boot-dependencies:4", &format!("{BOM}= o:web:2")),
        ("o:bom:1", &format!("{BOM}= o:db:1")),
        ("o:web:1", "+ o:log:2\n+ o:noise:1"),
        ("o:web:2", ""),
        ("o:db:1", "+ o:pool:1"),
        ("o:db:2", ""),
        ("o:pool:3", ""),
        ("o:log:1", ""),
        ("o:log:2", ""),
    ]);
    let tree = Tree::new(
        "//- build.gradle
        plugins { id 'org.springframework.boot' version '3' }
        dependencies {
            implementation platform('o:bom:1')
            implementation 'o:log:1'
            implementation('o:web') { exclude module: 'noise' }
            implementation 'o:db'
        }",
    );
    home.check(&tree, ". -> log-2 web-1 db-1 pool-3\nmissing ->");
}

#[test]
fn stored_libraries_know_when_the_caches_have_changed() {
    let home = Home::with_maven(&[("o:a:1", "")]);
    home.add_to_gradle(&[("o:unrelated:1", "")]);
    let tree = maven_project("+ o:a:1\n+ o:b:1 <scope>test</scope>\n+ o:c:[1,) <scope>test</scope>");
    let [main, test] = [".", ".#test"].map(|label| scope(&tree.layout(), label));
    for (library, matters) in [("o:other:1", false), ("o:b:1", true), ("o:c:1", true)] {
        let before: Libraries = postcard::from_bytes(&postcard::to_stdvec(&home.libraries(&tree)).unwrap()).unwrap();
        home.add_to_gradle(&[(library, "")]);
        let after = home.libraries(&tree);
        assert_eq!(before.is_current(&home.caches()), !matters, "{library}");
        assert_eq!(before.fingerprint(test) != after.fingerprint(test), matters, "{library}");
        assert_eq!(before.fingerprint(main), after.fingerprint(main));
        assert!(after.is_current(&home.caches()) && !after.is_current(&Caches::none()));
    }
}

#[test]
fn settings_and_variables_move_or_hide_the_caches() {
    let home = Tree::new(
        "//- .m2/repository/x moved/x opted/x gradle/caches/modules-2/files-2.1/x
         //- .m2/settings.xml\n<settings><localRepository>${user.home}/moved</localRepository></settings>",
    );
    let with =
        |name: &str, value: String| Caches::of_user(Some(&home.path("")), &|it| (it == name).then(|| value.clone()));
    let at = |folder| home.path(folder).display().to_string();
    assert_eq!(
        with("GRADLE_USER_HOME", at("gradle")),
        Caches::new(Some(home.path("moved")), Some(home.path("gradle")))
    );
    assert_eq!(
        with("MAVEN_OPTS", format!("-Xmx1g -Dmaven.repo.local={}", at("opted"))),
        Caches::new(Some(home.path("opted")), None)
    );
    assert_eq!(with("SEAMLINE_DEPS", "none".into()), Caches::none());
}

#[test]
fn coordinates_cannot_lead_out_of_a_cache() {
    let home = Home::with_maven(&[("o:a:1", "")]);
    home.0.write(".m2/repository/1/..-1.jar", "");
    home.check(&maven_project("+ o:..:1"), ". ->\nmissing -> o:..:1");
}
