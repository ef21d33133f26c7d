//! Which tests a workflow recommends, through each kind of link, and in which order.

use expect_test::{Expect, expect};
use serde_json::{Value, json};

use crate::project::{Project, sections, strings};

const IMPORTS: &str = "package p; import org.junit.jupiter.api.*; import org.mockito.*; \
    import org.springframework.beans.factory.annotation.*; import org.springframework.stereotype.*; \
    import org.springframework.boot.test.context.*; import org.springframework.context.annotation.*; \
    import org.springframework.web.bind.annotation.*;";

/// `//- main` and `//- test` start a source set, in which each unindented line starts a file.
fn project(sets: &str) -> Project {
    let project = Project::new("//- pom.xml\n<project><artifactId>app</artifactId></project>");
    for (set, text) in sections(sets) {
        for source in text.replace("\n ", "\r ").lines() {
            let mut words = source.split_whitespace().skip_while(|word| !["class", "interface"].contains(word));
            let name = words.nth(1).expect("a type");
            project
                .write(format!("src/{set}/java/p/{name}.java"), format!("{IMPORTS}\n{}", source.replace('\r', "\n")));
        }
    }
    project
}

fn plan(project: &Project, symbol: &str) -> Value {
    project.call("get_edit_plan", &json!({ "symbols": [symbol] }))
}

#[track_caller]
fn check(project: &Project, symbol: &str, expected: &Expect) {
    let reply = plan(project, symbol);
    let tests = reply["tests"].as_array().unwrap_or_else(|| panic!("{reply}"));
    let line =
        |test: &Value| ["fqn", "provenance", "reason"].map(|key| test[key].as_str().unwrap_or_default()).join(" | ");
    expected.assert_eq(&tests.iter().map(|test| line(test) + "\n").collect::<String>());
}

#[test]
fn calls_lead_through_production_code_and_helpers_and_a_name_ranks_last() {
    let project = project(
        "//- main
class Tax { static int rate() { return 1; } static int other() { return 2; } }
class Bill { int total() { return Tax.rate(); } }
//- test
class Bills { static int sum() { return new Bill().total(); } }
class AFarTest { @Test void far() { Bills.sum(); } @Test void idle() {} }
class BillTest { @Test void one() { new Bill().total(); } @Test void two() { new Bill().total(); } }
class DirectTest { @Test void direct() { Tax.rate(); } }
class OffTest { @Disabled @Test void off() { Tax.rate(); } }
class TaxTest { @Test void other() { Tax.other(); } }
class UnrelatedTest { @Test void other() { Tax.other(); } }",
    );
    check(
        &project,
        "Tax#rate",
        &expect![[r#"
            p.DirectTest | call | #direct calls Tax.rate
            p.BillTest | call | #one (+1) calls Bill.total → Tax.rate
            p.AFarTest | call | #far calls Bill.total → Tax.rate
            p.OffTest | call | #off calls Tax.rate, but is disabled
            p.TaxTest | name | named after Tax; no call to it was found
        "#]],
    );
    check(
        &project,
        "BillTest#two",
        &expect![[r#"
            p.BillTest | declaration | #two is changed
        "#]],
    );
    check(
        &project,
        "Bills",
        &expect![[r#"
            p.AFarTest | call | #far calls Bills.sum
        "#]],
    );
}

#[test]
fn only_classes_that_run_are_recommended() {
    let project = project(
        "//- main
class Tax { static int rate() { return 1; } }
//- test
abstract class Base { @Test void inherited() { Tax.rate(); } }
class HeirTest extends Base {}
class ReplacingTest extends Base { @Test @Override void inherited() {} }
interface Contract { @Test default void holds() { Tax.rate(); } }
class PartyTest implements Contract {}
class OuterTest { @Nested class Inner { @Test void nested() { Tax.rate(); } } }
abstract class Nest { @Nested class Inner { @Test void shared() { Tax.rate(); } } }
class NestHeirTest extends Nest {}
abstract class Bulk { class Part extends Base {} @Test void own() {} }
class BulkHeirTest extends Bulk {}
public class OldTest extends junit.framework.TestCase { public void testRate() { Tax.rate(); } }",
    );
    check(
        &project,
        "Tax#rate",
        &expect![[r#"
            p.BulkHeirTest | call | #inherited calls Tax.rate
            p.HeirTest | call | #inherited calls Tax.rate
            p.NestHeirTest | call | #shared calls Tax.rate
            p.OldTest | call | #testRate calls Tax.rate
            p.OuterTest | call | #nested calls Tax.rate
            p.PartyTest | call | #holds calls Tax.rate
        "#]],
    );
}

#[test]
fn what_runs_before_a_test_concerns_its_whole_class() {
    let project = project(
        "//- main
class Tax { static int rate() { return 1; } }
class Table { static { Tax.rate(); } static void use() {} }
class Cart { int rate = Tax.rate(); }
//- test
abstract class Fixture { @BeforeEach void prepare() { Tax.rate(); } }
class SetUpTest extends Fixture { @Test void any() {} }
class FieldTest { int rate = Tax.rate(); @Test void any() {} }
class SourceTest { static int cases() { return Tax.rate(); } @Test void any() {} }
class LoadingTest { @Test void loads() { Table.use(); } }
class MakingTest { @Test void makes() { new Cart(); } }",
    );
    check(
        &project,
        "Tax#rate",
        &expect![[r#"
            p.SetUpTest | call | calls Tax.rate
            p.SourceTest | call | calls Tax.rate
            p.MakingTest | call | #makes calls new Cart → Tax.rate
            p.FieldTest | call | calls Tax.rate
            p.LoadingTest | call | #loads calls Table.use → Tax.rate
        "#]],
    );
}

#[test]
fn dispatch_prefers_the_tests_that_make_the_receiver() {
    let project = project(
        "//- main
interface Shape { int area(); }
class Square implements Shape { public int area() { return 1; } public String toString() { return \"\"; } }
class Circle implements Shape { public int area() { return 3; } }
class Shapes { static Shape unit() { return new Square(); } }
//- test
abstract class ShapeContract { abstract Shape make(); @Test void measures() { make().area(); } }
class RoundTest extends ShapeContract { Shape make() { return new Circle(); } }
class UnitTest extends ShapeContract { Shape make() { return Shapes.unit(); } }",
    );
    check(
        &project,
        "Square#area",
        &expect![[r#"
            p.UnitTest | dispatch | #measures calls Shape.area → Square.area
            p.RoundTest | dispatch | #measures calls Shape.area → Square.area
        "#]],
    );
    check(
        &project,
        "Square#toString",
        &expect![[r#"
            p.UnitTest | dispatch | calls Shapes.unit → Square.toString
        "#]],
    );
}

#[test]
fn an_inner_class_is_held_by_the_tests_of_its_outer_one() {
    let project = project(
        "//- main
interface Cursor { void step(); }
interface Source { Cursor open(); }
class Disk implements Source { public Cursor open() { return new Head(); } class Head implements Cursor { public void step() {} } }
//- test
class AnyTest { Source source; @Test void steps() { source.open().step(); } }
class StorageTest { Source source = new Disk(); @Test void steps() { source.open().step(); } }",
    );
    assert_eq!(strings(&plan(&project, "Head#step")["tests"], "/fqn"), ["p.StorageTest", "p.AnyTest"]);
}

#[test]
fn a_field_is_reached_by_reads_and_writes() {
    let project = project(
        "//- main
class Limits { static int most; static int get() { return most; } }
//- test
class ReadTest { @Test void reads() { Limits.get(); } }
class WriteTest { @Test void writes() { Limits.most = 1; } }",
    );
    check(
        &project,
        "Limits#most",
        &expect![[r#"
            p.WriteTest | call | #writes uses Limits.most
            p.ReadTest | call | #reads calls Limits.get → Limits.most
        "#]],
    );
}

#[test]
fn an_injected_bean_counts_and_a_mock_ranks_below_it() {
    let project = project(
        "//- main
interface Store { void save(); }
@Service class DiskStore implements Store { public void save() {} }
@Service class Desk { @Autowired Store store; void file() { store.save(); } }
@Configuration class Setup { @Bean Object clock() { return null; } }
//- test
class AMockTest { @Mock Store store; @InjectMocks Desk desk; @Test void files() { desk.file(); } }
class ByHandTest { @Test void stubs() { Store store = Mockito.mock(Store.class); store.save(); } }
@SpringBootTest class WiredTest { @Autowired Store store; @Test void starts() {} }
class RealTest { @Autowired Desk desk; @Test void files() { desk.file(); } }",
    );
    check(
        &project,
        "DiskStore",
        &expect![[r#"
            p.RealTest | dispatch | #files calls Desk.file → DiskStore.save
            p.WiredTest | injection | injects DiskStore
            p.ByHandTest | dispatch | #stubs calls Store.save → DiskStore.save, but mocks Store
            p.AMockTest | dispatch | #files calls Desk.file → DiskStore.save, but mocks Store
        "#]],
    );
    check(
        &project,
        "Setup#clock",
        &expect![[r#"
        p.WiredTest | injection | starts a container with Setup.clock
    "#]],
    );
}

#[test]
fn each_test_client_reaches_its_own_services_routes_and_breaks_no_check() {
    let project = project(
        r#"//- main
@org.springframework.boot.autoconfigure.SpringBootApplication class App {}
class Pets { static String find() { return ""; } }
@RestController class Api {
  @GetMapping("/pets/{id}") String one(@PathVariable int id) { return Pets.find(); }
  @PostMapping("/pets/{id}") void rename(@PathVariable int id) {} }
//- test
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.*; class MvcTest {
  @Test void gets() { get("/pets/{id}", 1); } @Test void posts() { post("/pets/1"); }
  @Test void statesContext() { get("/shop/pets/1").contextPath("/shop"); } @Test void misses() { get("/none"); } }
class WebTest { org.springframework.test.web.reactive.server.WebTestClient web;
  @Test void gets() { web.get().uri("/pets/1").exchange(); } @Test void posts() { web.post().uri("/pets/1"); } }
class TemplateTest { org.springframework.boot.test.web.client.TestRestTemplate rest;
  @Test void gets() { rest.getForObject("/pets/1", String.class); } }
import static io.restassured.RestAssured.given; class AssuredTest { int port;
  @Test void gets() { given().when().get("http://localhost:" + port + "/shop/pets/1").then().statusCode(200); }
  @Test void leaves() { given().baseUri("https://example.org").get("/pets/1"); }
  @Test void reads() { given().post("/pets/1").jsonPath().get("/pets/1"); } }
import static io.restassured.RestAssured.*; class WildcardTest {
  @Test void gets() { given().basePath("/pets").get("/{id}", 1); } }"#,
    );
    project.write("src/main/resources/application.properties", "server.servlet.context-path=/shop");
    check(
        &project,
        "Pets#find",
        &expect![[r#"
            p.MvcTest | route | #gets (+1) requests GET /shop/pets/{id} → Pets.find
            p.AssuredTest | route | #gets requests GET /shop/pets/{id} → Pets.find
            p.TemplateTest | route | #gets requests GET /shop/pets/{id} → Pets.find
            p.WebTest | route | #gets requests GET /shop/pets/{id} → Pets.find
            p.WildcardTest | route | #gets requests GET /shop/pets/{id} → Pets.find
        "#]],
    );
    assert!(project.run(&["check"]).status.success(), "{}", project.text(&["check"]));
}

#[test]
fn a_stubbed_request_of_another_service_is_no_test_of_this_one() {
    let test = |name: &str, annotation: &str| {
        format!(
            "{IMPORTS} class {name} {{ {annotation} org.springframework.web.client.RestTemplate rest; \
             @Test void asks() {{ rest.getForObject(\"http://pets/pets\", String.class); }} }}"
        )
    };
    let project = Project::new("");
    for service in ["pets", "web"] {
        project.write(format!("{service}/pom.xml"), format!("<project><artifactId>{service}</artifactId></project>"));
        project.write(format!("{service}/Dockerfile"), "");
    }
    let api = r#"@RestController class Api { @GetMapping("/pets") void all() {} }"#;
    project.write("pets/src/main/java/p/Api.java", format!("{IMPORTS} {api}"));
    project.write("web/src/test/java/p/StubTest.java", test("StubTest", "@Mock"));
    project.write("web/src/test/java/p/LiveTest.java", test("LiveTest", ""));
    assert_eq!(strings(&plan(&project, "Api#all")["tests"], "/fqn"), ["p.LiveTest"]);
}

#[test]
fn one_test_of_a_module_shows_that_a_bean_can_be_made() {
    let project = project(
        "//- main
@Service class Desk { Desk() {} }
//- test
@SpringBootTest class OneTest { @Test void starts() {} }
@SpringBootTest class OtherTest { @Test void starts() {} }",
    );
    check(&project, "Desk", &expect!["p.OneTest | injection | starts a container with new Desk\n"]);
}

#[test]
fn a_search_that_is_cut_says_so() {
    let calls = "Tax.rate();".repeat(50);
    let callers = (0..600).map(|at| format!("static void m{at}() {{ {calls} }}")).collect::<Vec<_>>().concat();
    let project = project(&format!(
        "//- main\nclass Tax {{ static int rate() {{ return 1; }} }}\nclass Many {{ {callers} }}\n\
         //- test\nclass NearTest {{ @Test void near() {{ Tax.rate(); }} }}"
    ));
    let reply = plan(&project, "Tax#rate");
    assert_eq!(strings(&reply["tests"], "/fqn"), ["p.NearTest"]);
    assert_eq!(reply["outcome"], "partial");
    assert!(strings(&reply["gaps"], "/reason")[0].starts_with("the search for tests stopped"), "{reply}");
}
