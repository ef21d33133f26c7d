//! Which files and documents count, and which wins.

use seamline_model::{ServiceSetting, ServiceSettings};

use crate::project::{check, estate_with, has};

#[test]
fn files_are_layered_as_spring_boot_does() {
    check(
        "//- app:META-INF/microprofile-config.properties\na=mp\nb=mp\norders/mp-rest/url=http://orders
//- app:bootstrap.yml\n{b: bootstrap, c: bootstrap}
//- app:application.yml\n{c: yml, d: yml, list: [1, 2, 3]}
//- app:application.properties\nd=properties\ne=properties\nlist[0]=9
//- app:config/application.yml\n{e: config, f: config}
//- app/config/application.yml\nf: outside
//- app/src/test/resources/application.yml\na: test
//- app:application-dev.yml\na: dev
",
        &[
            "a = mp",
            "b = bootstrap",
            "c = yml",
            "d = properties",
            "e = config",
            "f = outside",
            "list = 9",
            "orders/mp-rest/url = http://orders",
        ],
    );
}

#[test]
fn profiles_are_activated_included_and_grouped() {
    check(
        "//- app:application.yml
spring.profiles: {active: '${PROFILE:prod}', include: base, group.prod: [db]}
---
spring.config.activate.on-profile: 'prod & !(dev | test)'
a: expression
---
spring.profiles: dev, db
b: legacy
---
spring.config.activate.on-profile: default
c: default
---
spring.config.activate.on-cloud-platform: kubernetes
c: cloud
//- app:application.properties\nd=plain\n#---\nspring.config.activate.on-profile=dev\nd=dev
//- app:application-base.yml\n{e: base, f: base}
//- app:application-prod.yml\nf: prod
",
        &["a = expression", "b = legacy", "c = -", "d = plain", "e = base", "f = prod"],
    );
}

#[test]
fn a_profile_that_the_build_picks_leaves_the_default() {
    check(
        "//- app:application.yml\nspring.profiles.active: @spring.profiles.active@\n//- app:application-default.yml\na: 1",
        &["a = 1"],
    );
}

#[test]
fn quarkus_runs_in_prod() {
    check("//- app:application.properties\n%prod.a=prod\na=plain\n%dev.b=dev", &["a = prod", "b = -"]);
    check("//- app:application.yml\na: plain\n'%prod': {a: prod}", &["a = prod"]);
}

#[test]
fn imports_overrule_their_importer_and_may_be_circular() {
    check(
        "//- app:application.yml\nspring.config.import: optional:classpath:/more/a.yml, vault://x\na: own
//- app:more/a.yml\nspring.config.import: [b.properties, 'classpath:application.yml']\na: imported
//- app:more/b.properties\nb=sibling
",
        &["a = imported", "b = sibling"],
    );
}

#[test]
fn the_user_picks_profiles_for_all_or_one() {
    let file =
        "application.yml\nspring.profiles.active: x\n---\nspring.profiles: y\nv: y\n---\nspring.profiles: z\nv: z\n";
    let own = ServiceSetting { profiles: Some(vec!["z".into()]), aliases: vec!["Bee".into()], has_paths: false };
    let settings = ServiceSettings { profiles: Some(vec!["y".into()]), services: [("b".into(), own)].into() };
    let estate = estate_with(&format!("//- a:{file}//- b:{file}"), &[("a", &[]), ("b", &[])], &settings);
    has(&estate, "a", &["v = y"]);
    has(&estate, "b", &["v = z"]);
    assert_eq!(estate.by_host("bee", None)[0].name, "b");
}

#[test]
fn a_library_lends_its_files_and_sees_what_its_users_agree_on() {
    let estate = estate_with(
        "//- a:application.yml\n{same: 1, differs: a}
//- b:application.yml\n{same: 1, differs: b}
//- lib:application.yml\nshadowed: lib
//- lib:application.properties\nlent=lib
",
        &[("a", &[2]), ("b", &[2]), ("lib", &[])],
        &ServiceSettings::default(),
    );
    has(&estate, "a", &["lent = lib", "shadowed = -"]);
    has(&estate, "lib", &["same = 1", "differs = {differs}"]);
    assert!(estate.by_host("lib", None).is_empty());
}

#[test]
fn deployments_fill_in_only_what_has_no_value() {
    check(
        "//- app:application.yml\n{a: '${A_URL}', b: '${B:default}', c: '${c.base-url}', d: '${D}', e: '${E}', f: '${F}', g: '${G}'}
//- .env\nHOST=orders
//- app.env\nG=file
//- docker-compose.yml
services:
  app:
    environment: ['A_URL=http://${HOST}:${PORT:-80}', B=compose, C_BASEURL=c, 'F=${F}']
    env_file: app.env
  other:
    environment: {D: other}
//- k8s.yaml
apiVersion: apps/v1
kind: Deployment
metadata: {name: app}
spec:
  template:
    spec:
      containers:
        - env:
            - {name: D, valueFrom: {configMapKeyRef: {name: shared, key: d}}}
          envFrom: [configMapRef: {name: shared}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shared}
data: {d: mapped, E: all}
",
        &["a = http://orders:80", "b = default", "c = c", "d = mapped", "e = all", "f = {F}", "g = file"],
    );
}
