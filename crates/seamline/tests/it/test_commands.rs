//! The commands that run the recommended tests.

use expect_test::{Expect, expect};
use serde_json::json;

use crate::project::{Project, strings};

/// Each test is its own folder, source set and name. All are targets, so all are recommended.
#[track_caller]
fn check(files: &str, tests: &[(&str, &str)], expected: &Expect) {
    let project = Project::new(files);
    let mut paths = Vec::new();
    for (folder, class) in tests {
        let (package, name) = class.split_once('.').expect("a package");
        let path = format!("{folder}/java/{package}/{name}.java");
        project.write(&path, format!("package {package}; class {name} {{ @org.junit.Test public void runs() {{}} }}"));
        paths.push(path);
    }
    let reply = project.call("get_edit_plan", &json!({ "paths": paths }));
    expected.assert_eq(&strings(&reply["test_commands"], "").join("\n"));
}

#[test]
fn maven_runs_from_the_outermost_aggregator_and_leaves_integration_tests_to_failsafe() {
    let files = "//- pom.xml
<project><artifactId>all</artifactId><modules><module>apps</module></modules></project>
//- apps/pom.xml
<project><artifactId>apps</artifactId><modules><module>a</module><module>b</module></modules></project>
//- apps/a/pom.xml
<project><artifactId>a</artifactId></project>
//- apps/b/pom.xml
<project><artifactId>b</artifactId><build><plugins><plugin><artifactId>maven-failsafe-plugin</artifactId>
<executions><execution/></executions></plugin></plugins></build></project>";
    let tests = [
        ("apps/a/src/test", "p.OneIT"),
        ("apps/a/src/test", "p.SameTest"),
        ("apps/b/src/test", "q.SameTest"),
        ("apps/b/src/test", "q.TwoIT"),
    ];
    check(
        files,
        &tests,
        &expect![[r#"
        mvn test -pl apps/a,apps/b -am -Dtest=OneIT,p.SameTest,q.SameTest -Dsurefire.failIfNoSpecifiedTests=false
        mvn verify -pl apps/b -am -Dit.test=TwoIT -Dtest=none -Dsurefire.failIfNoSpecifiedTests=false -Dfailsafe.failIfNoSpecifiedTests=false -Dit.failIfNoSpecifiedTests=false"#]],
    );
}

#[test]
fn each_build_of_an_estate_has_its_own_line_and_wrapper_and_names_stay_text() {
    let files = "//- it's $(here)/pom.xml
<project><artifactId>a</artifactId></project>
//- it's $(here)/mvnw
//- b/pom.xml
<project><artifactId>b</artifactId></project>
//- b/mvnw
//- b/.mvn/wrapper/maven-wrapper.properties";
    check(
        files,
        &[("it's $(here)/src/test", "p.A$Test"), ("b/src/test", "p.BTest")],
        &expect![[r#"
        (cd ./b && sh ./mvnw test -Dtest=BTest)
        (cd './it'\''s $(here)' && mvn test '-Dtest=A$Test')"#]],
    );
}

#[test]
fn gradle_names_the_project_and_the_source_set() {
    let files = "//- settings.gradle
include 'apps:web'
project(':apps:web').projectDir = file('frontend')
//- build.gradle
//- frontend/build.gradle";
    let tests =
        [("src/test", "p.RootTest"), ("frontend/src/test", "p.WebTest"), ("frontend/src/integrationTest", "p.Slow")];
    check(
        files,
        &tests,
        &expect!["gradle :apps:web:integrationTest --tests Slow :apps:web:test --tests WebTest :test --tests RootTest"],
    );
}

#[test]
fn a_tree_with_no_build_has_no_command() {
    check("", &[("src/test", "p.LoneTest")], &expect![""]);
}
