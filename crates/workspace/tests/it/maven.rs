//! Maven modules, their source folders, and what they see of each other.

use crate::fixture::{Tree, check_places, check_sees, parent, pom};

/// Each module is `(folder, coordinates, body)`.
fn reactor(modules: &[(&str, &str, &str)]) -> Tree {
    let tree = Tree::new("");
    for (folder, coordinates, body) in modules {
        tree.write(format!("{folder}/pom.xml"), pom(coordinates, body));
        tree.write(format!("{folder}/src/main/java/A.java"), "");
    }
    tree
}

#[test]
fn scopes_decide_what_is_seen_and_passed_on() {
    let tree = reactor(&[
        (
            "app",
            "g:app:1",
            "+ g:core:1\n+ g:kit:1 <scope>test</scope>\n+ g:core:1 <type>test-jar</type><scope>test</scope>",
        ),
        (
            "core",
            "g:core:1",
            "+ g:model:1
             + g:api:1 <scope>provided</scope>
             + g:extra:1 <optional>true</optional>
             + g:driver:1 <scope>runtime</scope>",
        ),
        (
            "slim",
            "g:slim:1",
            "+ g:core:1 <exclusions><exclusion><groupId>g</groupId><artifactId>*</artifactId></exclusion></exclusions>",
        ),
        ("model", "g:model:1", ""),
        ("api", "g:api:1", ""),
        ("extra", "g:extra:1", ""),
        ("driver", "g:driver:1", ""),
        ("kit", "g:kit:1", "+ g:app:1"),
    ]);
    check_sees(
        &tree,
        "app -> core model
         app#test -> app core kit core#test model driver
         core -> model api extra
         slim -> core
         model ->",
    );
}

#[test]
fn coordinates_properties_and_dependencies_are_inherited() {
    let child = parent("acme:top:${revision}");
    let tree = reactor(&[
        (
            ".",
            "acme:top:${revision}",
            "<properties><revision>2</revision><flavour>eu</flavour></properties>
             + ${project.groupId}:common:${project.version}
             = acme:kit:2 <scope>test</scope>",
        ),
        ("common", ":common", &child),
        ("kit", ":kit", &child),
        ("deep/tax", ":tax-${flavour}", &child),
        ("app", ":app", &format!("{child}+ acme:tax-eu\n+ acme:kit")),
    ]);
    check_sees(&tree, "app -> deep/tax common\napp#test -> app deep/tax kit common\ncommon ->");
}

#[test]
fn only_profiles_that_need_no_option_count() {
    let profile = |activation: &str, name: &str| {
        format!(
            "<profile><activation>{activation}</activation><dependencies><dependency>\
             <groupId>g</groupId><artifactId>{name}</artifactId></dependency></dependencies></profile>"
        )
    };
    let default = profile("<activeByDefault>true</activeByDefault>", "a");
    let tree = reactor(&[
        (
            "one",
            "g:one:1",
            &format!("<profiles>{default}{}</profiles>", profile("<property><name>ci</name></property>", "b")),
        ),
        ("two", "g:two:1", &format!("<profiles>{default}{}</profiles>", profile("<jdk>[9,)</jdk>", "b"))),
        ("a", "g:a:1", ""),
        ("b", "g:b:1", ""),
    ]);
    check_sees(&tree, "one -> a\ntwo -> b");
}

#[test]
fn of_two_modules_with_the_same_coordinates_the_nearest_wins() {
    let tree = reactor(&[
        ("east/app", "g:east:1", "+ g:util:1"),
        ("east/libs/util", "g:util:1", ""),
        ("west/app", "g:west:1", "+ g:util:1"),
        ("west/util", "g:util:2", ""),
        ("north", "g:north:1", "+ g:util:2\n+ other:east:1"),
    ]);
    check_sees(&tree, "east/app -> east/libs/util\nwest/app -> west/util\nnorth -> west/util");
}

#[test]
fn source_folders_follow_the_pom_and_convention() {
    let tree = reactor(&[
        (
            "app",
            "g:app:1",
            r"<build><sourceDirectory>../shared</sourceDirectory>
              <testSourceDirectory>${project.basedir}\checks</testSourceDirectory>
              <plugins><plugin><artifactId>build-helper-maven-plugin</artifactId><executions><execution>
              <goals><goal>add-test-source</goal></goals><configuration><sources><source>more</source></sources>
              </configuration></execution></executions></plugin></plugins></build>",
        ),
        ("app/src/test/resources/sample", "g:sample:1", ""),
    ]);
    tree.write("app/src/it/java/A.java", "");
    tree.write("app/src/main/java/test/A.java", "");
    check_places(
        &tree,
        "shared/A.java -> app
         app/org/unpacked/A.java -> app
         app/src/main/java/test/A.java -> app
         app/checks/A.java -> app#test (test)
         app/more/A.java -> app#test (test)
         app/src/it/java/A.java -> app#test (test)
         app/src/test/resources/sample/src/main/java/A.java -> app/src/test/resources/sample (test)",
    );
}

#[test]
fn sources_are_read_in_the_inherited_encoding() {
    let tree = reactor(&[
        (
            ".",
            "g:top:1",
            "<properties><project.build.sourceEncoding>Cp1251</project.build.sourceEncoding></properties>",
        ),
        ("app", ":app", &parent("g:top:1")),
    ]);
    tree.write("app/A.java", b"int \xff;\r\n");
    assert_eq!(tree.workspace().read("app/A.java", &tree.layout()).unwrap(), "int я;\n");
}
