//! Which service each module belongs to.

use crate::fixture::{Tree, check_lines, pom};

/// `App.java` stands for an application class. Lines of `expected` are `folder -> service`.
#[track_caller]
fn check(files: &str, expected: &str) {
    let tree = Tree::new(&format!("//- pom.xml\n{}{files}", pom("g:shop:1", "")));
    let layout = tree.layout();
    let applications: Vec<_> = tree.java_files().iter().map(|file| layout.place(file).module).collect();
    let services = tree.workspace().services(&layout, &applications, &[]);
    check_lines(expected, |folder| services[layout.place(folder).module.index()].clone().unwrap_or_default());
}

#[test]
fn one_deployable_makes_the_root_a_service_named_by_its_build_file() {
    check("//- web/pom.xml web/App.java web/Dockerfile core/pom.xml", ". -> shop\nweb -> shop\ncore -> shop");
    check("//- Dockerfile web/pom.xml web/App.java core/pom.xml", "web -> shop\ncore -> shop");
}

#[test]
fn otherwise_the_outermost_folders_with_at_most_one_are() {
    check(
        "//- pay/pom.xml pay/api/pom.xml pay/server/pom.xml pay/server/App.java common/pom.xml
         //- edge/pom.xml edge/ui/package.json edge/ui/Dockerfile edge/proxy/pom.xml edge/proxy/src/main/docker/Dockerfile.jvm",
        ". ->\npay/api -> pay\npay/server -> pay\ncommon -> common\nedge ->\nedge/ui -> ui\nedge/proxy -> proxy",
    );
    check("//- core/pom.xml", ". ->\ncore -> core");
}

#[test]
fn test_samples_and_infrastructure_images_are_not_deployables() {
    check(
        "//- web/pom.xml web/App.java db/pom.xml db/docker/postgres/Dockerfile web/src/it/x/pom.xml web/src/it/x/App.java",
        "web -> shop\ndb -> shop",
    );
}

#[test]
fn an_application_around_another_deployable_is_still_a_service() {
    check("//- App.java ui/package.json ui/Dockerfile", ". -> shop\nui -> ui");
}

#[test]
fn the_configuration_overrules() {
    check(
        "//- a/pom.xml a/App.java libs/b/pom.xml c/pom.xml
         //- seamline.toml\n[services.billing]\npaths = ['a', './libs/']",
        "a -> billing\nlibs/b -> billing\nc -> shop",
    );
    let problems = Tree::new("//- seamline.toml\n[services.billing]\npaths = ['typo']").layout().problems;
    assert!(problems[0].line == Some(2) && problems[0].reason.contains("`typo`"), "{problems:?}");
}
