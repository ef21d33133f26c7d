//! After any run of edits to the seams of a generated estate, the updated index equals a fresh one.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::project::pom;
use crate::random_edits::{Generated, pick, search};
use crate::seams::{APPLICATION, IMPORTS};

const SERVICES: [&str; 2] = ["shop", "stock"];
const HOSTS: [&str; 4] = ["shop", "stock", "depot", "localhost:81"];
const PATHS: [&str; 4] = ["/a", "/b", "/v1/a", "/{id}"];
const TOPICS: [&str; 3] = ["sold", "made", "${topic}"];
const RELAY: &str = "class Relay {
    RestTemplate http; KafkaTemplate<String, String> kafka;
    void get(String url) { http.getForObject(url, String.class); }
    void send(String topic) { kafka.send(topic, \"\"); }
}";

/// Every file has a few forms, and an edit draws one file anew.
struct Estate(BTreeMap<String, String>);

fn url(rng: &mut Rng) -> String {
    let literal = format!("\"http://{}\"", pick(rng, &HOSTS));
    let base = pick(rng, &[&literal, "base", "Urls.base()", "Urls.base()", "new Settings().url"]).to_owned();
    let literal = format!("\"{}\"", pick(rng, &PATHS));
    format!("{base} + {}", pick(rng, &[&literal, "Names.PATH", "Urls.path()"]))
}

fn statement(rng: &mut Rng) -> String {
    match rng.u8(..8) {
        0 | 1 => format!("http.getForObject({}, String.class);", url(rng)),
        2 | 3 => format!("relay.get({});", url(rng)),
        4 => format!("relay.send(\"{}\");", pick(rng, &TOPICS)),
        5 => "kafka.send(Names.TOPIC, \"\");".to_owned(),
        6 => format!("new Settings().url = \"http://{}\";", pick(rng, &HOSTS)),
        _ => "events.publishEvent(Urls.event());".to_owned(),
    }
}

fn caller(rng: &mut Rng, name: &str) -> String {
    let fields = "RestTemplate http; KafkaTemplate<String, String> kafka; Relay relay; @Value(\"${peer}\") String base;
        org.springframework.context.ApplicationEventPublisher events;";
    let statements: Vec<_> = (0..rng.u8(..4)).map(|_| statement(rng)).collect();
    format!(
        "class {name} {{ {fields}\n@org.springframework.scheduling.annotation.Scheduled void run() {{\n{}\n}} }}",
        statements.join("\n")
    )
}

fn configuration(rng: &mut Rng) -> String {
    let lines = [
        format!("spring.application.name: {}", pick(rng, &HOSTS[..3])),
        format!("peer: http://{}", pick(rng, &HOSTS)),
        format!("topic: {}", pick(rng, &TOPICS)),
        pick(rng, &["server.port: 81", "server.servlet.context-path: /v1", "broken: ["]).to_owned(),
        format!("zuul.routes.all: {{ path: /edge/**, serviceId: {} }}", pick(rng, &SERVICES)),
    ];
    lines.into_iter().filter(|_| rng.u8(..3) > 0).collect::<Vec<_>>().join("\n")
}

const FORMS: u8 = 14;

fn file(rng: &mut Rng, form: u8, service: &str) -> (String, String) {
    let java = |module: &str, name: &str, text: &str| {
        (format!("{module}/src/main/java/{name}.java"), format!("{IMPORTS}\n{text}"))
    };
    let (path, host, topic) = (pick(rng, &PATHS), pick(rng, &HOSTS), pick(rng, &TOPICS));
    match form {
        0 => (format!("{service}/pom.xml"), pom(service, if rng.u8(..5) > 0 { &["common"] } else { &[] })),
        1 => java(service, "App", APPLICATION),
        2 if rng.u8(..4) == 0 => (
            format!("{service}/src/main/resources/application.properties"),
            format!("peer=http://{host}\ntopic={topic}"),
        ),
        2 => (format!("{service}/src/main/resources/application.yml"), configuration(rng)),
        3 => java(service, "Till", &caller(rng, "Till")),
        4 => java(service, "Cart", &caller(rng, "Cart")),
        5 => (format!("{service}/src/test/java/Trial.java"), format!("{IMPORTS}\n{}", caller(rng, "Trial"))),
        6 => {
            let handlers = format!("@GetMapping(\"{path}\") void a() {{}} @GetMapping(Names.PATH) void b() {{}}");
            java(service, "Api", &format!("@RestController class Api {{ {handlers} }}"))
        }
        7 => {
            let hears = format!(
                "@org.springframework.context.event.EventListener void on({} it) {{}}",
                pick(rng, &["Sale", "News"])
            );
            java(
                service,
                "Ears",
                &format!("class Ears {{ @KafkaListener(topics = \"{topic}\") void on() {{}} {hears} }}"),
            )
        }
        8 => {
            let constants = format!("String PATH = \"{path}\"; String TOPIC = \"{topic}\";");
            java("common", "Names", &format!("interface Names {{ {constants} }}"))
        }
        9 => {
            let literal = format!("\"{path}\"");
            let path = format!("static String path() {{ return {}; }}", pick(rng, &[&literal, "Names.PATH"]));
            let base = format!("static String base() {{ return \"http://{host}\"; }}");
            java("common", "Urls", &format!("class Urls {{ {path} {base} static Sale event() {{ return null; }} }}"))
        }
        10 => java("common", "Relay", &RELAY.replace("(url,", pick(rng, &["(url,", "(url + \"/a\","]))),
        11 => java(
            "common",
            "Settings",
            pick(rng, &["class Settings { @Value(\"${peer}\") String url; }", "class Settings { String url; }"]),
        ),
        12 => java(
            "common",
            "Sale",
            pick(rng, &["class Sale {} class News {}", "class Sale extends News {} class News {}"]),
        ),
        _ => match rng.u8(..4) {
            3 => (".gitignore".into(), pick(rng, &["*.yml", "Urls.java", "App.java", "/stock/", ""]).to_owned()),
            0 => ("seamline.toml".into(), format!("[services.{}]\npaths = [\"{service}\"]", pick(rng, &HOSTS[..3]))),
            1 => ("docker-compose.yml".into(), format!("services:\n  depot:\n    build: ./{service}")),
            _ => {
                let resolution = pick(rng, &["auto", "auto", "brownfield_only"]);
                (".java-codebase-rag.yml".into(), format!("cross_service_resolution: {resolution}"))
            }
        },
    }
}

impl Generated for Estate {
    fn random(rng: &mut Rng) -> Self {
        let forms = SERVICES.into_iter().flat_map(|service| (0..FORMS - 1).map(move |form| (form, service)));
        let files = forms.map(|(form, service)| file(rng, form, service));
        Self(files.chain([("common/pom.xml".into(), pom("common", &[]))]).collect())
    }

    fn files(&self) -> BTreeMap<String, String> {
        self.0.clone()
    }

    fn edit(&mut self, rng: &mut Rng) {
        let (form, service) = (rng.u8(..FORMS), pick(rng, &SERVICES));
        let (path, text) = file(rng, form, service);
        if form > 0 && rng.u8(..10) == 0 {
            self.0.remove(&path);
        } else {
            self.0.insert(path, text);
        }
    }
}

#[test]
fn updated_seams_equal_fresh_ones() {
    assert!(search::<Estate>(|update| update.relinked) > 0, "no edit reached another file, so the test proves nothing");
}
