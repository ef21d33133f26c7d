//! Gradle projects, their source sets, and what they see of each other.

use crate::fixture::{Tree, check_places, check_sees};

#[test]
fn groovy_projects_and_configurations() {
    let tree = Tree::new(
        r#"//- settings.gradle
        include 'app', ':libs:core',
            'model', 'impl', 'kit', 'driver' // include 'ghost'
        project(':model').projectDir = new File(settingsDir, 'domain')
        //- app/build.gradle
        def pattern = ~/it's \{/
        dependencies {
            implementation project(':libs:core')
            runtimeOnly project(":driver")
            /* implementation project(':impl') */
            if (ci) { testImplementation project(path: ':kit') }
            testImplementation project(':libs:core').sourceSets.test.output
        }
        //- libs/core/build.gradle
        dependencies { api(project(':model')); implementation project(':impl') }"#,
    );
    check_sees(
        &tree,
        "app -> libs/core domain
         app#test -> app kit libs/core#test libs/core domain
         libs/core -> domain impl",
    );
    check_places(&tree, "domain/src/main/java/A.java -> domain\nghost/A.java -> .\nlibs/A.java -> .");
}

#[test]
fn kotlin_accessors_fixtures_and_suites() {
    let tree = Tree::new(
        r#"//- settings.gradle.kts
        include("order-api", "services:order-service", "kit")
        project(":kit").projectDir = file("tools/kit")
        //- order-api/src/testFixtures/java/A.java
        //- services/order-service/order-service.gradle.kts
        dependencies {
            implementation(projects.orderApi)
            "testImplementation"(testFixtures(project(":order-api")))
        }
        testing { suites { val smokeTest by registering(JvmTestSuite::class) {
            dependencies { implementation(project(":kit")) }
        } } }"#,
    );
    check_sees(
        &tree,
        "services/order-service -> order-api
         services/order-service#test -> services/order-service order-api#testFixtures order-api
         services/order-service#smokeTest -> services/order-service services/order-service#test tools/kit order-api order-api#testFixtures
         order-api#test -> order-api#testFixtures order-api",
    );
}

#[test]
fn the_root_script_configures_other_projects() {
    let tree = Tree::new(
        r#"//- settings.gradle
        include 'a', 'b', 'c', 'common', 'kit'
        //- build.gradle
        buildscript { dependencies { classpath project(':kit') } }
        subprojects { dependencies { implementation project(':common') } }
        project(':a') { dependencies { implementation project(':b') } }
        configure([project(':b'), project(':c')]) { apply from: "$rootDir/gradle/tests.gradle" }
        //- gradle/tests.gradle
        dependencies { testImplementation project(':kit') }"#,
    );
    check_sees(&tree, ". ->\na -> common b\na#test -> a common b\nc#test -> c kit common\ncommon ->");
}

#[test]
fn convention_plugins_and_coordinates_reach_other_repositories() {
    let tree = Tree::new(
        r#"//- shop/settings.gradle.kts
        include("app")
        //- shop/app/build.gradle.kts
        plugins { id("acme.service") }
        //- shop/buildSrc/src/main/kotlin/acme.service.gradle.kts
        dependencies { implementation("com.acme:money:1.0"); implementation("com.acme:audit:3") }
        //- billing/settings.gradle
        rootProject.name = 'money'
        //- billing/build.gradle
        allprojects { group 'com.acme' }
        //- audit/pom.xml
        <project><groupId>com.acme</groupId><artifactId>audit</artifactId></project>"#,
    );
    check_sees(&tree, "shop/app -> billing audit");
}

#[test]
fn source_sets_follow_the_script_and_convention() {
    let tree = Tree::new(
        r#"//- build.gradle
        sourceSets {
            test { java { srcDirs = ['checks', "${projectDir}/more"] } }
            functionalTest.java.srcDir file('func')
        }
        sourceSets["main"].java.srcDirs("test")
        dependencies { integrationTestImplementation 'a:b:1' }
        compileJava.options.encoding = 'windows-1251'
        //- src/integration-test/java/A.java src/java21/java/A.java test/A.java"#,
    );
    check_places(
        &tree,
        "checks/A.java -> .#test (test)
         more/A.java -> .#test (test)
         func/A.java -> .#functionalTest (test)
         test/A.java -> .
         src/integration-test/java/A.java -> .#integrationTest (test)
         src/java21/java/A.java -> .",
    );
    tree.write("A.java", b"\xff");
    assert_eq!(tree.workspace().read("A.java", &tree.layout()).unwrap(), "я");
}

#[test]
fn computed_and_moved_projects_are_still_told_apart() {
    let tree = Tree::new(
        r#"//- settings.gradle
        include 'core', "spark_${System.getProperty('scala')}", "other_$unknown"
        project(':core').projectDir = file('engine')
        project(":spark_${System.getProperty('scala')}").projectDir = file('spark')
        //- build.gradle
        project(":spark_$scala") { dependencies { api project(':core') } }
        //- core/build.gradle"#,
    );
    check_sees(&tree, "spark -> engine\ncore ->");
    assert_eq!(tree.layout().modules.len(), 4);
}
