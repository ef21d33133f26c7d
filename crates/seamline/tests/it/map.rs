//! `seamline map`, in each of its formats.

use std::fmt::Write;
use std::fs;

use expect_test::{expect, expect_file};
use quick_xml::events::Event;
use serde_json::{Value, json};

use crate::project::{Project, strings};
use crate::seams::{estate, service};

fn reply(project: &Project, arguments: &[&str]) -> Value {
    serde_json::from_str(&project.text(&[&["map", "--format", "json"], arguments].concat())).expect("JSON")
}

/// The names of an SVG's elements, and the text in them. It must be well formed.
fn read_svg(svg: &str) -> (Vec<String>, String) {
    let (mut reader, mut elements, mut text) = (quick_xml::Reader::from_str(svg), Vec::new(), String::new());
    loop {
        match reader.read_event().expect("well-formed XML") {
            Event::Start(tag) | Event::Empty(tag) => elements.push(tag.name().as_ref().to_owned()),
            Event::Text(part) => text += &part,
            Event::GeneralRef(name) => text += quick_xml::escape::resolve_xml_entity(&name).expect("a known entity"),
            Event::Eof => return (elements, text),
            _ => {}
        }
    }
}

/// The left, top, width and height of each service's or topic's box.
fn boxes(svg: &str) -> Vec<[i32; 4]> {
    let numbers = |line: &str| {
        let values: Vec<_> = line.split_once("<rect").expect("a box").1.split('"').skip(1).step_by(2).collect();
        [0, 1, 2, 3].map(|at| values[at].parse().expect("a number"))
    };
    svg.lines().filter(|line| line.contains("data-node")).map(numbers).collect()
}

#[test]
fn the_map_shows_requests_topics_and_broken_seams() {
    let estate = estate();
    estate.check(
        &["map"],
        &expect![[r#"
        2 services, 2 topics, 5 links, 3 broken seams [complete, generation 1]
        orders
          -> kafka orders.paid: broken
             orders/src/main/java/Api.java:9: kafka orders.paid: no listener hears it
          -> kafka orders.placed
        web
          -> orders: 4 calls, 2 broken
             web/src/main/java/Api.java:7: PUT /orders/{id}: the path is served only for DELETE, GET
             web/src/main/java/Api.java:8: GET /order: no route has this path; the nearest is GET /orders/new
          -> api.example.com (external): GET /rates
        kafka orders.placed
          -> web
    "#]],
    );
    estate.check(
        &["map", "--format", "mermaid"],
        &expect![[r#"
        flowchart LR
          n0["orders"]
          n1["web"]
          n2(["kafka orders.paid"])
          n3(["kafka orders.placed"])
          n4{{"api.example.com"}}
          n0 -.-x|"broken"| n2
          n0 -.-> n3
          n1 --x|"4 calls, 2 broken"| n0
          n1 -->|"GET /rates"| n4
          n3 -.-> n1
          linkStyle 0,2 stroke:#d1242f,stroke-width:2px
          %% complete, generation 1
    "#]],
    );
    estate.check(&["map", "--format", "dot"], &expect![[r##"
        digraph services {
          graph [rankdir=LR, fontname="Helvetica", fontsize=10, labeljust=l, label="2 services, 2 topics, 5 links, 3 broken seams [complete, generation 1]\l"];
          node [shape=box, fontname="Helvetica", fontsize=12];
          edge [fontname="Helvetica", fontsize=10];
          n0 [label="orders"];
          n1 [label="web"];
          n2 [label="kafka orders.paid", style=rounded];
          n3 [label="kafka orders.placed", style=rounded];
          n4 [label="api.example.com", style=dashed];
          n0 -> n2 [label="broken", style=dashed, color="#d1242f", fontcolor="#d1242f"];
          n0 -> n3 [label="", style=dashed];
          n1 -> n0 [label="4 calls, 2 broken", color="#d1242f", fontcolor="#d1242f"];
          n1 -> n4 [label="GET /rates"];
          n3 -> n1 [label="", style=dashed];
        }
    "##]]);
    assert_eq!(estate.text(&["map", "--format", "svg"]).matches(r#"<a class="link request broken"#).count(), 1);
}

#[test]
fn a_link_has_its_clients_and_handlers() {
    let map = reply(&estate(), &[]);
    let link = |from: &str, to: &str| {
        map["links"].as_array().unwrap().iter().find(|link| link["from"] == from && link["to"] == to).unwrap()
    };
    let calls = &link("service:web", "service:orders")["calls"];
    assert_eq!(strings(calls, "/sender/name"), ["Api#show(long)", "Api#edit(long)", "Api#list()", "Api#purge(String)"]);
    assert_eq!(strings(calls, "/status"), ["linked", "broken", "broken", "linked"]);
    assert_eq!(strings(calls, "/handlers/0/name"), ["Api#show()", "Api#empty()"]);
    assert_eq!(strings(&link("topic:kafka orders.placed", "service:web")["listeners"], "/name"), ["Api#placed()"]);
}

#[test]
fn one_service_is_drawn_with_only_its_own_links() {
    let calls = |target: &str| {
        format!(
            r#"@GetMapping("/x") void x() {{ http.getForObject("http://{target}-app/x", String.class); }}
            @KafkaListener(topics = "news") void hear() {{}}"#
        )
    };
    let sender = calls("a") + r#"void tell() { kafka.send("news", ""); }"#;
    let files =
        [service("a", &calls("b")), service("b", &calls("c")), service("c", &calls("d")), service("d", &sender)];
    let project = Project::new(&files.concat());
    project.check(
        &["map", "b-app"],
        &expect![[r#"
        4 services, 1 topic, 4 links [complete, generation 1]
        a
          -> b: GET /x
        b
          -> c: GET /x
        d
          -> kafka news
        kafka news
          -> b
    "#]],
    );
    for format in ["text", "svg", "html"] {
        let output = project.run(&["map", "nowhere", "--format", format]);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
        assert!(String::from_utf8_lossy(&output.stderr).starts_with("error: No service is named `nowhere`."));
    }
}

#[test]
fn every_format_states_the_gaps() {
    let project = Project::new(&service("web", "public void go(String url) { http.delete(url); }"));
    for format in ["text", "json", "mermaid", "dot", "svg", "html"] {
        let map = project.text(&["map", "--format", format]);
        assert!(map.contains("partial") && map.contains("a client whose URL is not fully known"), "{map}");
    }
    project.write("web/src/main/java/Late.java", "class Late {}");
    assert!(project.text(&["map", "--format", "svg", "--frozen"]).contains("[stale, generation 1]"));
}

#[test]
fn names_from_the_code_stay_text() {
    let topic = r#"</script><b a=\"1\">&lt;\\N\"]; %%x%%\n\1"#;
    let path = r#"/<i>&\"]"#;
    let members = format!(r#"void go() {{ kafka.send("{topic}", ""); http.delete("http://a-app{path}"); }}"#);
    let project = Project::new(&service("a", &members));
    project.check(
        &["map"],
        &expect![[r#"
        1 service, 1 topic, 2 links, 1 broken seam [partial, generation 1]
        a
          -> a: DELETE /<i>&"], unknown
          -> kafka </script><b a="1">&lt;\N"]; %%x%%  : broken
             a/src/main/java/Api.java:4: kafka </script><b a="1">&lt;\N"]; %%x%%  : no listener hears it
        gaps:
        a/src/main/java/Api.java
          4 a client that no known route of a fits: DELETE /<i>&"]
    "#]],
    );
    project.check(&["map", "--format", "mermaid"], &expect![[r#"
        flowchart LR
          n0["a"]
          n1(["kafka #60;/script#62;#60;b a#61;#34;1#34;#62;#38;lt#59;#92;N#34;#93;#59; #37;#37;x#37;#37;  "])
          n0 -->|"DELETE /#60;i#62;#38;#34;#93;, unknown"| n0
          n0 -.-x|"broken"| n1
          linkStyle 1 stroke:#d1242f,stroke-width:2px
          %% partial, generation 1
          %% gap in a/src/main/java/Api.java, line 4, a client that no known route of a fits#58; DELETE /#60;i#62;#38;#34;#93;
    "#]]);
    project.check(&["map", "--format", "dot"], &expect![[r##"
        digraph services {
          graph [rankdir=LR, fontname="Helvetica", fontsize=10, labeljust=l, label="1 service, 1 topic, 2 links, 1 broken seam [partial, generation 1]\lgap: a/src/main/java/Api.java:4: a client that no known route of a fits: DELETE /<i>&amp;\"]\l"];
          node [shape=box, fontname="Helvetica", fontsize=12];
          edge [fontname="Helvetica", fontsize=10];
          n0 [label="a"];
          n1 [label="kafka </script><b a=\"1\">&amp;lt;\\N\"]; %%x%%  ", style=rounded];
          n0 -> n0 [label="DELETE /<i>&amp;\"], unknown", style=dotted];
          n0 -> n1 [label="broken", style=dashed, color="#d1242f", fontcolor="#d1242f"];
        }
    "##]]);

    let (elements, text) = read_svg(&project.text(&["map", "--format", "svg"]));
    let drawn = ["svg", "title", "style", "rect", "a", "path", "text", "g"];
    assert!(elements.iter().all(|name| drawn.contains(&name.as_str())), "{elements:?}");
    assert!(text.contains(r#"kafka </script><b a="1">&lt;\N"]; %%x%%  "#) && text.contains(r#"/<i>&"]"#), "{text}");

    let html = project.text(&["map", "--format", "html"]);
    let data = html.split_once(r#"id="drawing">"#).unwrap().1.split_once("</script>").unwrap().0;
    assert!(!data.contains('<'));
    assert_eq!(serde_json::from_str::<Value>(data).unwrap()["nodes"], reply(&project, &[])["nodes"]);
}

#[test]
fn the_name_of_a_file_implies_its_format() {
    let project = estate();
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [("a.svg", "<svg"), ("a.HTML", "<!doctype"), ("a.gv", "digraph"), ("a", "2 services")] {
        let file = folder.path().join(name);
        assert_eq!(project.text(&["map", "--out", file.to_str().unwrap()]), "");
        assert!(fs::read_to_string(file).unwrap().starts_with(start), "{name}");
    }
    let nowhere = folder.path().join("none/a.svg");
    assert!(project.text(&["map", "--out", nowhere.to_str().unwrap()]).starts_with("error: cannot write"));
}

#[test]
fn a_tree_without_services_has_a_map_too() {
    let project = Project::new("");
    assert_eq!(reply(&project, &[])["nodes"], json!([]));
    assert!(read_svg(&project.text(&["map", "--format", "svg"])).1.contains("0 services [empty_verified"));
}

/// With cycles, calls to oneself, and services that stand apart.
#[test]
fn no_two_boxes_overlap_in_a_random_estate() {
    let mut random = fastrand::Rng::with_seed(11);
    for size in [1, 2, 5, 12, 30] {
        let mut files = String::new();
        for at in 0..size {
            let mut members = r#"@GetMapping("/x") void x() {} void go() {"#.to_owned();
            for _ in 0..random.usize(..4) {
                write!(members, r#"http.getForObject("http://s{}-app/x", String.class);"#, random.usize(..size))
                    .unwrap();
            }
            files += &service(&format!("s{at}"), &(members + "}"));
        }
        let project = Project::new(&files);
        let svg = project.text(&["map", "--format", "svg"]);
        assert_eq!(svg, project.text(&["map", "--format", "svg"]));
        assert_eq!(svg.matches("<a class=\"link").count(), reply(&project, &[])["links"].as_array().unwrap().len());
        let boxes = boxes(&svg);
        assert_eq!(boxes.len(), size);
        for (at, &[x, y, width, height]) in boxes.iter().enumerate() {
            let is_apart =
                |it: &[i32; 4]| x + width < it[0] || it[0] + it[2] < x || y + height < it[1] || it[1] + it[3] < y;
            assert!(x >= 0 && y >= 0 && boxes[..at].iter().all(is_apart), "{svg}");
        }
    }
}

/// `UPDATE_EXPECT=1` redraws it.
#[test]
fn the_picture_in_the_manual_is_current() {
    expect_file!["../../../../docs/map.svg"].assert_eq(&Project::shop().text(&["map", "--format", "svg"]));
}
