//! `corpus label`, against a stand-in for a model's server on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::{Fleet, assert_refused, column, reply_of};

struct StandIn {
    url: String,
    /// The head and the body of each.
    requests: Arc<Mutex<Vec<(String, Value)>>>,
}

impl StandIn {
    /// `answer` is given the number of the request, from 1, and its body. It gives a status and the model's text.
    fn start(answer: impl Fn(usize, &Value) -> (u16, String) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
        let stand_in =
            Self { url: format!("http://{}", listener.local_addr().expect("an address")), requests: Arc::default() };
        let requests = Arc::clone(&stand_in.requests);
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (mut reader, mut head) = (BufReader::new(&stream), String::new());
                while reader.read_line(&mut head).expect("a header") > 2 {}
                let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
                let body: Value = serde_json::from_reader(reader.take(length.expect("a length"))).expect("JSON");
                let mut requests = requests.lock().expect("no panic");
                let (status, text) = answer(requests.len() + 1, &body);
                requests.push((head, body));
                let reply = match status {
                    200 => json!({"choices": [{"message": {"content": text}}]}).to_string(),
                    _ => json!({"error": {"message": text}}).to_string(),
                };
                let headers = format!("Content-Length: {}\r\nRetry-After: 0\r\nConnection: close", reply.len());
                write!(stream, "HTTP/1.1 {status} X\r\n{headers}\r\n\r\n{reply}").expect("a client");
            }
        });
        stand_in
    }

    fn obliging() -> Self {
        Self::start(|number, _| named(number))
    }

    fn label(&self, fleet: &Fleet, flags: &[&str]) -> Value {
        fleet.json(&[&["corpus", "label", "--endpoint", &self.url, "--model", "toy"], flags].concat())
    }

    fn asked(&self) -> usize {
        self.requests.lock().expect("no panic").len()
    }
}

fn named(number: usize) -> (u16, String) {
    (200, json!({"label": format!("Name {number}"), "description": "What it is for.", "confidence": 0.9}).to_string())
}

fn model_labels(fleet: &Fleet) -> Vec<Value> {
    let mut rows = fleet.rows("ctkr_pattern_search", &json!({"label_kind": "model", "limit": 1000}));
    rows.sort_by_key(|row| row["label"].to_string());
    rows
}

#[test]
fn a_model_names_each_kind_in_turn_and_the_next_run_goes_on() {
    let (fleet, server) = (Fleet::built(), StandIn::obliging());
    let mut first = fleet.command(&["corpus", "label", "--model", "toy", "--limit", "3", "--format", "json"]);
    let reply =
        reply_of(first.args(["--endpoint", &format!("{}/v1/", server.url)]).env("SEAMLINE_LABEL_API_KEY", "sesame"));
    assert_eq!((&reply["labelled"], &reply["model_labels"]), (&json!(3), &json!(3)));
    let (head, body) = server.requests.lock().unwrap()[0].clone();
    assert!(head.starts_with("POST /v1/chat/completions ") && head.contains("Bearer sesame"), "{head}");
    assert!(body["model"] == "toy" && body["messages"][1]["content"].as_str().unwrap().contains("public class"));

    let rows = model_labels(&fleet);
    assert_eq!(column(&rows, "source_kind"), ["motif", "role-cluster", "analogy"]);
    assert!(rows.iter().all(|row| row["llm_model"] == "toy" && row["evidence"][0]["snippet"].is_string()));
    let motifs = fleet.rows("ctkr_motif_search", &json!({"typed_by": "role", "label": "name 1"}));
    assert_eq!((&motifs[0]["motif_id"], &motifs[0]["label_kind"]), (&rows[0]["source_ref"], &json!("model")));
    assert_eq!(
        fs::read_to_string(fleet.artifact("patterns.jsonl")).unwrap().matches(r#""llm_model":"toy""#).count(),
        3
    );

    let reply = server.label(&fleet, &["--limit", "1000"]);
    assert_eq!((&reply["derived_labels"], &reply["remaining"]), (&json!(0), &json!(0)));
    assert_eq!(reply["model_labels"], server.asked(), "nothing is asked twice");
    assert_eq!(server.label(&fleet, &[])["labelled"], 0);
}

#[test]
fn without_an_endpoint_the_labels_stay_derived() {
    let fleet = Fleet::built();
    let before = fs::read(fleet.artifact("patterns.jsonl")).unwrap();
    let reply = fleet.json(&["corpus", "label"]);
    assert!(reply["model_labels"] == 0 && reply["derived_labels"].as_u64() > Some(0), "{reply}");
    assert!(fs::read(fleet.artifact("patterns.jsonl")).unwrap() == before);
    assert_refused(&fleet.json(&["corpus", "label", "--endpoint", "llama", "--model", "toy"]), "error", "no HTTP URL");
}

#[test]
fn no_rebuild_loses_a_label() {
    let (fleet, server) = (Fleet::built(), StandIn::obliging());
    server.label(&fleet, &["--limit", "1000"]);
    let before = model_labels(&fleet);
    let entities = || fleet.rows("ctkr_pattern_search", &json!({"label": "entity classes"})).remove(0);
    let cluster = entities();

    fleet.add("mine", "mine", ["Lift", "Drill", "Shaft", "Ore"]);
    fleet.build(&["mine"]);
    assert_eq!(column(&model_labels(&fleet), "label"), column(&before, "label"));
    let grown = entities();
    assert_eq!((&grown["label"], &grown["n_instances"]), (&cluster["label"], &json!(4)));

    fleet.0.write("tiny/One.java", "class One {}");
    fleet.json(&["corpus", "build", "tiny"]);
    let retired = model_labels(&fleet);
    assert_eq!(column(&retired, "label"), column(&before, "label"));
    assert!(retired.iter().all(|row| row["retired"] == true && row["evidence"][0].is_object()));

    fleet.build(&[]);
    assert_eq!(model_labels(&fleet), before);
}

#[test]
fn a_run_that_is_cut_short_keeps_what_it_has() {
    let fleet = Fleet::built();
    let failing = StandIn::start(|number, _| if number <= 2 { named(number) } else { (503, "out of memory".into()) });
    assert_refused(&failing.label(&fleet, &["--retries", "1"]), "error", "out of memory");
    assert_eq!(failing.asked(), 2 + 3 * 2, "three patterns in a row are tried twice each");

    let mut journal = fs::File::options().append(true).open(fleet.artifact("labels.jsonl")).unwrap();
    journal.write_all(br#"{"schema_version":1,"pattern_id":"mo"#).unwrap();
    StandIn::start(|_, _| named(3)).label(&fleet, &["--limit", "1"]);
    assert_eq!(column(&model_labels(&fleet), "label"), ["Name 1", "Name 2", "Name 3"]);
}

#[test]
fn passing_trouble_and_sloppy_answers_are_weathered() {
    let fleet = Fleet::built();
    let server = StandIn::start(|number, body| match number {
        _ if body.get("response_format").is_some() => (400, "unknown parameter".into()),
        2 => (429, "slow down".into()),
        4 => (200, "I would rather not.".into()),
        _ => (
            200,
            "<think>{\"label\": \"no\"}</think>```json\n{\"label\": \" Two\\n\\u001bwords \", \"confidence\": 85}\n```"
                .into(),
        ),
    });
    assert_eq!(server.label(&fleet, &["--limit", "1", "--source-kind", "analogy"])["labelled"], 1);
    let row = &model_labels(&fleet)[0];
    assert_eq!(json!([row["label"], row["confidence"], row["source_kind"]]), json!(["Two words", 0.5, "analogy"]));
}

#[test]
fn a_refusal_that_no_retry_can_mend_ends_the_run() {
    let fleet = Fleet::built();
    for (status, words, requests) in [(401, "SEAMLINE_LABEL_API_KEY", 1), (404, "no such", 1), (200, "no label", 40)] {
        let server = StandIn::start(move |_, _| (status, "no such model".into()));
        assert_refused(&server.label(&fleet, &[]), "error", words);
        assert_eq!(server.asked(), requests);
    }
    assert!(model_labels(&fleet).is_empty());
}
