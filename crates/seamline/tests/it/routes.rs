//! Routes, their handlers, and the gaps where one cannot be read.

use serde_json::Value;

use crate::project::Project;

/// A line `//-` starts another file.
fn export(files: &str) -> Vec<Value> {
    let imports = "import org.springframework.web.bind.annotation.*; import org.springframework.core.annotation.*;";
    let project = Project::new("");
    for (index, text) in files.split("//-").enumerate() {
        project.write(format!("File{index}.java"), format!("{imports}{text}"));
    }
    project.export()
}

pub(crate) fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Compares sets of lines, whatever their order and indentation.
#[track_caller]
pub(crate) fn assert_lines(actual: impl IntoIterator<Item = String>, expected: &str) {
    let mut actual: Vec<String> = actual.into_iter().collect();
    let mut expected: Vec<&str> = expected.trim().lines().map(str::trim).collect();
    actual.sort_unstable();
    expected.sort_unstable();
    assert!(actual == expected, "expected:\n{}\n\nfound:\n{}", expected.join("\n"), actual.join("\n"));
}

pub(crate) fn node<'a>(records: &'a [Value], id: &Value) -> &'a Value {
    records.iter().find(|record| record["id"] == *id).expect("an edge ends at a node")
}

pub(crate) fn gaps(records: &[Value]) -> impl Iterator<Item = String> {
    let gaps = records.iter().filter(|record| record["kind"] == "gap");
    gaps.map(|gap| format!("gap at {}: {}", gap["line"], text(&gap["reason"])))
}

#[track_caller]
fn check(files: &str, expected: &str) {
    let records = export(files);
    let name = |id| text(&node(&records, id)["fqn"]);
    let exposed = records.iter().filter(|edge| edge["edge_type"] == "EXPOSES");
    let exposed = exposed.map(|edge| format!("{} <- {}", name(&edge["to"]), name(&edge["from"])));
    assert_lines(exposed.chain(gaps(&records)), expected);
}

#[test]
fn a_method_extends_the_mapping_of_its_class() {
    check(
        r#"@RestController @RequestMapping("pets/") class A {
            @GetMapping("/{id}") void one() {}
            @RequestMapping(method = RequestMethod.POST) void add() {}
            @RequestMapping(path = "{id}/name", method = {RequestMethod.PUT, RequestMethod.PATCH}) void name() {}
            @RequestMapping("/alive") void alive() {}
            void unmapped() {}
        }
        @RestController class B { @GetMapping void home() {} }
        @RestController @RequestMapping(value = "/c", method = RequestMethod.GET) class C { @RequestMapping void all() {} }"#,
        "GET /pets/{id} <- A#one()
        POST /pets/ <- A#add()
        PUT /pets/{id}/name <- A#name()
        PATCH /pets/{id}/name <- A#name()
        ANY /pets/alive <- A#alive()
        GET / <- B#home()
        GET /c <- C#all()",
    );
}

#[test]
fn paths_multiply_and_constants_are_followed() {
    check(
        r#"class Links { static final String INDEX = "/index"; static final String TILES = INDEX + "/v" + 2; }
        //-
        @RestController @RequestMapping({"/maps", "/charts"}) class A {
            @GetMapping(produces = "application/json", value = {Links.TILES, "/list"}) void list() {}
        }"#,
        "GET /maps/index/v2 <- A#list()
        GET /maps/list <- A#list()
        GET /charts/index/v2 <- A#list()
        GET /charts/list <- A#list()",
    );
}

#[test]
fn what_cannot_be_read_is_a_gap_and_no_route() {
    check(
        r#"import com.vendor.*; import com.generated.PetsApi;
        @RestController @RequestMapping({"/a", "/b"}) class A {
            @PostMapping(Paths.UPLOAD + "/x") void upload() {}
        }
        @RestController class B implements PetsApi, java.io.Serializable {}"#,
        "gap at 3: a route of `upload` depends on `Paths.UPLOAD`, whose value is not in the sources
        gap at 5: routes may be declared on `com.generated.PetsApi`, which is not in the sources",
    );
}

#[test]
fn mappings_are_inherited_by_controllers_alone() {
    check(
        r#"@RequestMapping("/seats") interface SeatApi { @GetMapping("/{show}") int free(String show); }
        abstract class Crud<T> { @PostMapping void add(T item) {} @GetMapping("/old") void list() {} }
        //-
        @RestController class Seats implements SeatApi { public int free(String show) { return 1; } int free() { return 0; } }
        @RestController @RequestMapping("/pets") class Pets extends Crud<String> { @GetMapping("/new") void list() {} }
        @org.springframework.cloud.openfeign.FeignClient("hall") interface Hall extends SeatApi { @GetMapping("/x") void x(); }
        @org.springframework.stereotype.Component class Fallback implements SeatApi { public int free(String show) { return 0; } }"#,
        "GET /seats/{show} <- Seats#free(String)
        POST /pets <- Crud#add(T)
        GET /pets/new <- Pets#list()",
    );
}

#[test]
fn the_projects_own_annotations_pass_their_elements_on() {
    check(
        r#"@RestController @RequestMapping @interface Api {
            @AliasFor(annotation = RequestMapping.class, attribute = "path") String base() default "/api";
        }
        @RequestMapping(method = RequestMethod.GET) @interface Read {
            @AliasFor(annotation = RequestMapping.class) String[] value() default {};
        }
        @Read @interface Page { @AliasFor(annotation = Read.class, value = "value") String at(); }
        @PostMapping("/hook") @interface Hook { String value(); }
        //-
        @Api class A { @Read("/a") void read() {} @Page(at = "/p") void page() {} @Hook("no path") void hook() {} }
        @Api(base = "/v2") class B { @Read void read() {} }"#,
        "GET /api/a <- A#read()
        GET /api/p <- A#page()
        POST /api/hook <- A#hook()
        GET /v2 <- B#read()",
    );
}

#[test]
fn a_route_is_one_node_and_says_what_is_known_of_it() {
    let records = export(
        r#"@RestController class A {
            @GetMapping(value = "/a", params = "x") void x() {}
            @GetMapping(value = "/a", params = "y") void y() {}
        }
        @RestController class B { @GetMapping("${base}/b") reactor.core.publisher.Mono<String> b() { return null; } }"#,
    );
    let routes = records.iter().filter(|node| node["kind"] == "route");
    assert_lines(
        routes.map(|route| ["fqn", "framework", "line", "resolved"].map(|key| text(&route[key])).join(" ")),
        "GET /a spring_mvc 2 true\nGET /${base}/b webflux 5 false",
    );
    assert_eq!(records.iter().filter(|edge| edge["edge_type"] == "EXPOSES").count(), 3);
}

#[test]
fn what_serves_requests_unread_is_a_gap() {
    check(
        r#"import org.springframework.data.rest.core.annotation.RepositoryRestResource;
        @jakarta.servlet.annotation.WebServlet("/old") class Old extends jakarta.servlet.http.HttpServlet {}
        @RepositoryRestResource interface Pets {}
        @RepositoryRestResource(exported = false) interface Secrets {}
        @jakarta.ws.rs.Path("/a") class A { @jakarta.ws.rs.Path("b") Object b() { return null; } }
        class Web { void paths(org.springframework.web.servlet.config.annotation.PathMatchConfigurer paths) {
            paths.addPathPrefix("/api", type -> type.getName().length() > 9);
        } }"#,
        "gap at 2: the routes of `Old`, a servlet, are not read
        gap at 3: the routes of `Pets`, a Spring Data REST repository, are not read
        gap at 5: the routes under `/a/b`, which the locator `b` serves, are not followed
        gap at 7: `addPathPrefix` is not followed here, so routes may lack its prefix",
    );
}

#[test]
fn a_router_whose_place_is_unknown_is_a_gap() {
    check(
        r#"import org.springframework.web.servlet.function.*;
        class A {
            RouterFunction<?> mount(RouterFunction<?> inner) { return RouterFunctions.nest(RequestPredicates.path("/m"), inner); }
            RouterFunction<?> a() { return mount(RouterFunctions.route().GET("/a", request -> null).build()); }
            RouterFunction<ServerResponse> b() { return RouterFunctions.route().GET("/b", request -> null).path("/c", this::b).build(); }
        }"#,
        "gap at 4: the path of a router function's route could not be read
        gap at 5: the path of a router function's route could not be read",
    );
}

#[test]
fn a_router_is_served_without_a_bean_method() {
    check(
        r#"import org.springframework.web.reactive.function.server.*;
        class A {
            RouterFunction<?> routes() { return RouterFunctions.route(RequestPredicates.GET("/a"), request -> null); }
            void main() { listen(RouterFunctions.toHttpHandler(routes())); }
            void listen(Object handler) {}
        }"#,
        "GET /a <- A#main()",
    );
}

#[test]
fn a_generated_resource_interface_is_a_gap() {
    let project = Project::new("");
    project.write(
        "Pets.java",
        "package com.acme.rest; import com.acme.api.PetsResource; import org.vendor.pool.PooledResource;
        class Pets implements PetsResource {}
        class Socket implements PooledResource {}",
    );
    let expected = "gap at 2: routes may be declared on `com.acme.api.PetsResource`, which is not in the sources";
    assert_lines(gaps(&project.export()), expected);
}

#[test]
fn routes_follow_an_edit_of_the_application_path() {
    let project = Project::new(
        r#"//- A.java
        @jakarta.ws.rs.Path("a") class A { @jakarta.ws.rs.GET void a() {} }"#,
    );
    let routes = || project.export().into_iter().filter(|node| node["kind"] == "route").map(|it| text(&it["fqn"]));
    assert_lines(routes(), "GET /a");
    project.write("App.java", r#"@jakarta.ws.rs.ApplicationPath("v1") class App {}"#);
    assert_lines(routes(), "GET /v1/a");
    project.write("App.java", r#"@jakarta.ws.rs.ApplicationPath("/next/") class App {}"#);
    assert_lines(routes(), "GET /next/a");
    project.write("App.java", "class App {}");
    assert_lines(routes(), "GET /a");
}
