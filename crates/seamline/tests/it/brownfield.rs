//! What a project declares for itself, with the annotations that we ship and in `.java-codebase-rag.yml`.

use std::fs;
use std::path::Path;

use crate::project::{Project, files_under};
use crate::routes::{assert_lines, gaps, node, text};

const OVERRIDES: &str = ".java-codebase-rag.yml";

fn project(code: &str, overrides: &str) -> Project {
    let project = Project::new("");
    for path in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../annotations/codebase")) {
        let name = path.file_name().expect("a file");
        project.write(Path::new("codebase").join(name), fs::read(&path).expect("an annotation's source"));
    }
    let imports = "import codebase.*; import static codebase.CodebaseHttpMethod.*;
        import org.springframework.web.bind.annotation.*; import org.springframework.stereotype.*;";
    project.write("app/App.java", format!("package app; {imports}\n{code}"));
    project.write(OVERRIDES, overrides);
    project
}

/// Each end with its member and its layer, and each gap.
#[track_caller]
fn check_ends(project: &Project, expected: &str) {
    let records = project.export();
    let kinds = ["EXPOSES", "DECLARES_CLIENT", "DECLARES_PRODUCER"];
    let ends = records.iter().filter(|edge| kinds.iter().any(|kind| edge["edge_type"] == *kind)).map(|edge| {
        let (member, end) = (node(&records, &edge["from"]), node(&records, &edge["to"]));
        [&member["fqn"], &end["kind"], &end["fqn"], &end["source_layer"]].map(text).join(" ")
    });
    assert_lines(ends.chain(gaps(&records)), expected);
}

#[track_caller]
fn check_roles(project: &Project, expected: &str) {
    let records = project.export();
    let classes = records.iter().filter(|node| node["symbol_kind"] == "class" && node["file"] == "app/App.java");
    let lines = classes.map(|class| {
        let capabilities = class["capabilities"].as_array().into_iter().flatten();
        [&class["fqn"], &class["role"]].into_iter().chain(capabilities).map(text).collect::<Vec<_>>().join(" ")
    });
    assert_lines(lines, expected);
}

#[test]
fn annotations_repeat_and_leave_the_other_axes_alone() {
    let code = r#"@RestController class A {
        @CodebaseHttpRoute(path = "/x", method = GET) @CodebaseHttpRoute(path = "/y", method = PUT)
        @GetMapping(com.vendor.Paths.OLD) void a() {}
        @CodebaseAsyncRoutes({@CodebaseAsyncRoute(topic = "in"), @CodebaseAsyncRoute(topic = "${more:also}")})
        @CodebaseProducer(topic = "out")
        @CodebaseHttpClient(clientKind = CodebaseClientKind.web_client, method = POST, targetService = "far", path = "/z/{id}")
        @GetMapping("/kept") void b() {}
    }
    interface Api { @CodebaseHttpRoute(path = "/new", method = GET) @GetMapping("/old") void c(); }
    @RestController class B implements Api { public void c() {} }"#;
    check_ends(
        &project(code, ""),
        "app.A#a() route GET /x layer_c_source
        app.A#a() route PUT /y layer_c_source
        app.A#b() route GET /kept builtin
        app.A#b() route codebase_async_route in layer_c_source
        app.A#b() route codebase_async_route also layer_c_source
        app.A#b() producer out layer_c_source
        app.A#b() client far POST /z/{id} layer_c_source
        app.B#c() route GET /new layer_c_source",
    );
}

#[test]
fn a_later_layer_overrules_an_earlier_one() {
    let code = r#"@interface Listed {}
    @CodebaseHttpRoute(path = "/meta", method = GET) @interface Meta {}
    @Listed @interface Indirect {}
    @RestController class A {
        @GetMapping("/builtin") void a() {}
        @PutMapping("/builtin") @Listed void b() {}
        @GetMapping("/builtin") @Listed @Meta void c() {}
        @Listed @Meta @CodebaseHttpRoute(path = "/source", method = GET) void d() {}
        @PostMapping("/builtin") @Indirect void e() {}
    }
    class B { @CodebaseHttpRoute(path = "/b", method = GET) void a() {} void unmapped() {} }
    class C { void a() {} private void hidden() {} }"#;
    let overrides = "
route_overrides:
  annotations: { Listed: { path: /listed } }
  fqn: { app.B: { method: delete } }
http_client_overrides:
  fqn: { app.C: { target_service: far, method: GET, path: /c } }
async_producer_overrides:
  annotations: { app.Indirect: { client_kind: kafka_send, topic: audit } }";
    check_ends(
        &project(code, overrides),
        "app.A#a() route GET /builtin builtin
        app.A#b() route PUT /listed layer_b_ann
        app.A#c() route GET /meta layer_a_meta
        app.A#d() route GET /source layer_c_source
        app.A#e() route POST /listed layer_a_meta
        app.A#e() producer audit layer_b_ann
        app.B#a() route DELETE /b layer_b_fqn
        app.C#a() client far GET /c layer_b_fqn",
    );
}

#[test]
fn roles_are_replaced_and_capabilities_add_up() {
    let code = "@interface Legacy {} @interface Nightly {}
    @CodebaseRole(CodebaseRoleKind.MAPPER) @interface Maps {}
    @Legacy class A { @Nightly void run() {} }
    @Legacy @Repository class B {}
    @Maps class C {}
    @Service @CodebaseRole(CodebaseRoleKind.CLIENT) @CodebaseCapability(CodebaseCapabilityKind.HTTP_CLIENT)
    @CodebaseCapability(CodebaseCapabilityKind.MESSAGE_PRODUCER) class D {}
    @CodebaseRole(CodebaseRoleKind.CLIENT) class E {}";
    let project = project(code, "");
    let unconfigured = "app.B REPOSITORY\napp.C MAPPER\napp.D CLIENT MESSAGE_PRODUCER HTTP_CLIENT";
    check_roles(&project, &format!("{unconfigured}\napp.A OTHER\napp.E CLIENT"));
    project.write(
        OVERRIDES,
        "
role_overrides:
  annotations: { Legacy: SERVICE }
  capabilities: { Nightly: [SCHEDULED_TASK] }
  fqn: { app.E: { role: ENTITY, capabilities: [EXCEPTION_HANDLER] } }",
    );
    check_roles(&project, &format!("{unconfigured}\napp.A SERVICE SCHEDULED_TASK\napp.E ENTITY EXCEPTION_HANDLER"));
}

#[test]
fn a_bad_value_is_reported_and_the_rest_holds() {
    let overrides = "embedding: { model: any }
role_overrides:
  annotations: [Legacy]
  fqn:
    app.A: { role: SERVISE }
    app.B: { role: SERVICE }";
    let project = project("class A {} class B {}", overrides);
    check_roles(&project, "app.A OTHER\napp.B SERVICE");
    let status = project.text(&["status"]);
    assert!(status.contains("`SERVISE` is skipped: write one of CONTROLLER, SERVICE"), "{status}");
    assert!(status.contains("write keys with values here") && !status.contains("embedding"), "{status}");

    project.write(OVERRIDES, "role_overrides: {");
    check_roles(&project, "app.A OTHER\napp.B OTHER");
    assert!(project.text(&["status"]).contains("broken YAML"));
}

#[test]
fn the_file_names_services_and_can_confine_links_to_declared_ends() {
    let project = Project::new(
        r#"//- all/pom.xml
        <project><artifactId>all</artifactId></project>
        //- all/near/pom.xml
        <project><artifactId>near</artifactId></project>
        //- all/near/src/main/java/A.java
        class A {
            @CodebaseHttpClient(method = "GET", targetService = "far", path = "/declared") void a() {}
            @CodebaseHttpClient(method = "GET", targetService = "far", path = "/inferred") void b() {}
        }
        //- all/far/pom.xml
        <project><artifactId>far</artifactId></project>
        //- all/far/src/main/java/B.java
        import org.springframework.web.bind.annotation.*;
        @RestController class B {
            @CodebaseHttpRoute(method = "GET", path = "/declared") void a() {}
            @GetMapping("/inferred") void b() {}
        }"#
        .replace("        //-", "//-")
        .as_str(),
    );
    let matches = || project.export().into_iter().filter_map(|edge| edge.get("match").map(text));
    project.write(".java-codebase-rag.yaml", "microservice_roots: [near, far]");
    assert_lines(matches(), "cross_service\ncross_service");
    project.write(OVERRIDES, "microservice_roots: [near, far]\ncross_service_resolution: brownfield_only");
    assert_lines(matches(), "cross_service\nunresolved");
}
