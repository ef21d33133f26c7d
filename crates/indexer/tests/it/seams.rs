//! What each kind of edit makes the link pass do. Every update here is also compared with a fresh index.

use seamline_model::{EdgeAttrs, EdgeKind, GapKind, NodeId, NodeKind};
use seamline_store::{Direction, Select};

use crate::project::{Project, pom};

pub(crate) const IMPORTS: &str = "import org.springframework.web.bind.annotation.*; \
    import org.springframework.web.client.RestTemplate; import org.springframework.beans.factory.annotation.Value; \
    import org.springframework.kafka.core.KafkaTemplate; import org.springframework.kafka.annotation.KafkaListener;";
pub(crate) const APPLICATION: &str = "@org.springframework.boot.autoconfigure.SpringBootApplication class App {}";

const SHOP_CONFIG: &str = "shop/src/main/resources/application.yml";
const STOCK_CONFIG: &str = "stock/src/main/resources/application.yml";
const URLS: (&str, &str) = ("shop/src/main/java/Urls.java", r#"class Urls { static String items() { return "/a"; } }"#);
const CLIENT: (&str, &str) = (
    "shop/src/main/java/Shop.java",
    r#"class Shop {
        RestTemplate http; @Value("${stock.url}") String base;
        void list() { http.getForObject(base + Urls.items(), String.class); }
    }"#,
);
const API: (&str, &str) = (
    "stock/src/main/java/Api.java",
    r#"@RestController class Api { @GetMapping("/a") void a() {} @GetMapping("/b") void b() {} }"#,
);

fn write(project: &Project, (path, text): (&str, &str)) {
    project.write(path, &format!("{IMPORTS} {text}"));
}

fn estate() -> Project {
    let project = Project::new(&[
        ("shop/pom.xml", &pom("shop", &[])),
        ("shop/src/main/java/App.java", APPLICATION),
        (SHOP_CONFIG, "stock.url: http://stock"),
        ("stock/pom.xml", &pom("stock", &[])),
        ("stock/src/main/java/App.java", APPLICATION),
    ]);
    // Without the imports, which would have it searched for clients.
    project.write(URLS.0, URLS.1);
    write(&project, CLIENT);
    write(&project, API);
    project.update();
    project
}

fn ids(project: &Project, kind: NodeKind) -> Vec<NodeId> {
    project.snapshot().nodes(Select::Kind(kind)).expect("nodes").iter().map(|node| node.id).collect()
}

/// Each `HTTP_CALLS` edge as its match and its route.
fn links(project: &Project) -> Vec<String> {
    let snapshot = project.snapshot();
    let edges = |id| snapshot.edges(id, Direction::Out, &[EdgeKind::HttpCalls]).expect("edges");
    let links = ids(project, NodeKind::Client).into_iter().flat_map(edges).map(|edge| {
        let EdgeAttrs::Link(link) = &edge.attrs else { panic!("an edge of a seam without its attributes") };
        let route = snapshot.node(edge.to).expect("a read").expect("a route");
        format!("{} {}", link.matched.expect("a match"), route.fqn)
    });
    let mut links: Vec<_> = links.collect();
    links.sort();
    links
}

/// Updates, and checks the number of unedited files whose ends were worked out again.
#[track_caller]
fn check(project: &Project, relinked: usize, expected: &[&str]) {
    let update = project.update();
    assert_eq!(links(project), expected);
    assert_eq!((update.rebound, update.relinked), (0, relinked));
}

#[test]
fn an_edit_to_a_url_helper_redoes_its_clients_and_keeps_their_ids() {
    let project = estate();
    let before = ids(&project, NodeKind::Client);
    assert_eq!(links(&project), ["cross_service GET /a"]);
    project.write(URLS.0, &URLS.1.replace("/a", "/b"));
    check(&project, 1, &["cross_service GET /b"]);
    write(&project, (CLIENT.0, &format!("\n\n{}", CLIENT.1)));
    check(&project, 0, &["cross_service GET /b"]);
    assert_eq!(ids(&project, NodeKind::Client), before);
}

#[test]
fn an_edit_that_no_seam_rests_on_redoes_none() {
    let project = estate();
    write(&project, ("shop/src/main/java/Other.java", "class Other { String run() { return Urls.items(); } }"));
    check(&project, 0, &["cross_service GET /a"]);
}

#[test]
fn a_new_caller_of_a_helper_adds_a_link() {
    let project = estate();
    let helper = r#"class Shop {
        RestTemplate http;
        void get(String path) { http.getForObject("http://stock" + path, String.class); }
        void list() { get("/a"); }
    }"#;
    write(&project, (CLIENT.0, helper));
    check(&project, 0, &["cross_service GET /a"]);
    let caller = r#"class Till { void run(Shop shop) { shop.get("/b"); } }"#;
    write(&project, ("shop/src/test/java/Till.java", caller));
    check(&project, 0, &["cross_service GET /a"]);
    write(&project, ("shop/src/main/java/Till.java", caller));
    assert_eq!(project.update().relinked, 1);
    assert_eq!(links(&project), ["cross_service GET /a", "cross_service GET /b"]);
    project.remove("shop/src/main/java/Till.java");
    assert_eq!(project.update().relinked, 1);
    assert_eq!(links(&project), ["cross_service GET /a"]);
}

#[test]
fn configuration_redoes_the_files_of_its_own_service() {
    let project = estate();
    project.write(STOCK_CONFIG, "server.servlet.context-path: /v1\nspring.application.name: depot");
    check(&project, 1, &["phantom GET /a"]);
    project.write(SHOP_CONFIG, "stock.url: http://depot/v1");
    check(&project, 1, &["cross_service GET /v1/a"]);
    project.write(SHOP_CONFIG, "# Where the items are.\nstock.url: http://depot/v1");
    check(&project, 0, &["cross_service GET /v1/a"]);
    assert!(project.snapshot().layout().module("stock").unwrap().service_aliases.contains(&"depot".into()));
}

#[test]
fn a_route_that_goes_leaves_a_placeholder_which_is_no_route() {
    let project = estate();
    write(&project, (API.0, &API.1.replace("/a", "/c")));
    check(&project, 0, &["phantom GET /a"]);
    assert_eq!((ids(&project, NodeKind::Route).len(), project.snapshot().counts().unwrap().routes), (2, 2));
    write(&project, ("stock/src/test/java/Fake.java", &API.1.replace("Api", "Fake")));
    check(&project, 0, &["phantom GET /a"]);
}

#[test]
fn overrides_take_effect_when_their_file_comes_and_goes() {
    let project = estate();
    project.write(".java-codebase-rag.yml", "cross_service_resolution: brownfield_only");
    check(&project, 0, &["unresolved GET /a"]);
    project.remove(".java-codebase-rag.yml");
    check(&project, 0, &["cross_service GET /a"]);
}

#[test]
fn trouble_in_configuration_is_a_gap_of_its_file() {
    let project = estate();
    let files = || -> Vec<_> {
        project.snapshot().gaps().unwrap().iter().map(|gap| gap.holder().entry().path.clone()).collect()
    };
    project.write(STOCK_CONFIG, "server: [");
    project.write("nginx.conf", "server { location /api { proxy_pass http://stock; } }");
    project.update();
    assert_eq!(files(), ["nginx.conf", STOCK_CONFIG]);
    project.write(STOCK_CONFIG, "server.port: 1");
    project.remove("nginx.conf");
    project.update();
    assert!(files().is_empty());
}

#[test]
fn a_file_in_another_jvm_language_is_a_gap_with_its_names() {
    let project = Project::indexed(&[("Till.scala", "def run(cart: Cart) = cart.clear()"), ("tool.py", "cart.add()")]);
    let [gap] = &project.snapshot().gaps().unwrap()[..] else { panic!("not one gap") };
    assert_eq!((gap.kind, &*gap.reason), (GapKind::Skipped, "Scala is not indexed"));
    assert!(gap.mentions.includes("clear") && !gap.mentions.includes("add"));
}
