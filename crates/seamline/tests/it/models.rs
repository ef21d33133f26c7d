//! Search by meaning, with a toy model in `Model2Vec`'s format, and `model pull` from a hub on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::project::{Project, files_under, seamline, strings};

/// The words of one line mean the same, and those of two lines are unrelated.
const SYNONYMS: [&str; 4] = ["car automobile", "buy purchase", "mail letter", "dog hound"];

const CODE: &str = "
//- Garage.java
class Garage { void purchaseAutomobile() {} }
//- Post.java
class Post { void sendLetter() {} }
//- Trader.java
class Trader { void buyCar() {} }
";

type Files = Vec<(&'static str, Vec<u8>)>;

fn toy_model() -> Files {
    let (mut vocabulary, mut rows) = (Map::from_iter([("[UNK]".to_owned(), json!(0))]), vec![0u8; 16]);
    for (axis, word) in
        SYNONYMS.iter().enumerate().flat_map(|(axis, line)| line.split(' ').map(move |word| (axis, word)))
    {
        vocabulary.insert(word.to_owned(), vocabulary.len().into());
        rows.extend((0..4).flat_map(|at| f32::from(at == axis).to_le_bytes()));
    }
    let header =
        json!({"embeddings": {"dtype": "F32", "shape": [vocabulary.len(), 4], "data_offsets": [0, rows.len()]}})
            .to_string();
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    });
    vec![
        ("config.json", json!({"model_type": "model2vec"}).to_string().into()),
        ("tokenizer.json", tokenizer.to_string().into()),
        ("model.safetensors", [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &rows].concat()),
    ]
}

/// A user with no model yet.
struct User(TempDir);

impl User {
    fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }

    fn run(&self, mut command: Command) -> Output {
        command
            .env_remove("SEAMLINE_MODEL")
            .env("SEAMLINE_MODELS_DIR", self.0.path())
            .output()
            .expect("the binary runs")
    }

    fn pull(&self, model: &str, hub: &str) -> Output {
        let mut command = seamline(&["model", "pull", model]);
        command.env("HF_ENDPOINT", hub).env("NO_PROXY", "127.0.0.1");
        self.run(command)
    }

    fn with_toy_model() -> (Self, TempDir) {
        let (user, folder) = (Self::new(), tempfile::tempdir().expect("a temporary folder"));
        for (name, bytes) in toy_model() {
            fs::write(folder.path().join(name), bytes).expect("a new file");
        }
        assert!(user.pull(&folder.path().display().to_string(), "").status.success());
        (user, folder)
    }

    fn search(&self, project: &Project, arguments: &Value) -> Value {
        serde_json::from_slice(&self.run(project.command(&["call", "search", &arguments.to_string()])).stdout)
            .expect("JSON")
    }

    fn found(&self, project: &Project, arguments: &Value) -> String {
        let reply = self.search(project, arguments);
        strings(&reply["results"], "/fqn").into_iter().filter(|fqn| fqn.contains('#')).collect::<Vec<_>>().join(" ")
    }
}

/// Serves `files` with their true hashes, and with `spoil` done to each body.
fn hub(files: Files, spoil: fn(&mut Vec<u8>)) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
    let address = format!("http://{}", listener.local_addr().expect("an address"));
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().concat();
            let Some((_, bytes)) =
                files.iter().find(|(name, _)| request.contains(&format!("/{name} ")) && !request.contains("Pooling"))
            else {
                let _ = write!(stream, "HTTP/1.1 404 No\r\nconnection: close\r\ncontent-length: 0\r\n\r\n");
                continue;
            };
            let hash = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat();
            let facts =
                format!("x-repo-commit: {}\r\netag: \"{hash}\"\r\ncontent-length: {}", "c".repeat(40), bytes.len());
            let mut body = if request.starts_with("HEAD") { Vec::new() } else { bytes.clone() };
            spoil(&mut body);
            let _ = write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\n{facts}\r\n\r\n")
                .and_then(|()| stream.write_all(&body));
        }
    });
    address
}

#[test]
fn a_model_finds_other_words_for_the_same_thing() {
    let (project, query) = (Project::new(CODE), json!({"query": "buy a car"}));
    let without = User::new();
    assert_eq!(without.found(&project, &query), "Trader#buyCar()");
    assert!(
        without.search(&project, &query)["advisories"][0].as_str().is_some_and(|it| it.contains("seamline model pull"))
    );

    let (user, _model) = User::with_toy_model();
    assert_eq!(user.found(&project, &query), "Trader#buyCar() Garage#purchaseAutomobile()");
    assert_eq!(
        user.found(&project, &json!({"query": "buy a car", "path_contains": "Gar"})),
        "Garage#purchaseAutomobile()"
    );
    assert_eq!(user.found(&project, &json!({"query": "send"})), "Post#sendLetter()");
    assert_eq!(user.found(&project, &json!({"query": "send", "hybrid": false})), "");
    assert_eq!(user.search(&project, &json!({"query": "hound"}))["outcome"], "empty_verified");
}

#[test]
fn vectors_follow_edits_and_outlive_damage() {
    let (project, (user, _model), query) = (Project::new(CODE), User::with_toy_model(), json!({"query": "mail"}));
    assert_eq!(user.found(&project, &query), "Post#sendLetter()");
    project.write("Post.java", "class Post { void walkHound() {} }");
    assert_eq!(user.found(&project, &query), "");
    let cache = project.root().join(".seamline/vectors.db");
    assert!(cache.is_file());
    fs::write(cache, "damage ".repeat(1000)).expect("a file");
    assert_eq!(user.found(&project, &json!({"query": "dog"})), "Post#walkHound()");
}

#[test]
fn a_model_that_is_broken_leaves_the_search_by_words() {
    let (project, (user, model)) = (Project::new(CODE), User::with_toy_model());
    fs::write(model.path().join("model.safetensors"), "none").expect("a file");
    let reply = user.search(&project, &json!({"query": "car"}));
    assert_eq!(strings(&reply["results"], "/fqn"), ["Trader#buyCar()"]);
    assert!(reply["advisories"][0].as_str().is_some_and(|it| it.contains("model.safetensors")), "{reply}");
}

#[test]
fn a_pull_from_a_hub_is_used_from_then_on() {
    let user = User::new();
    let pulled = user.pull("toys/synonyms", &hub(toy_model(), |_| {}));
    assert!(String::from_utf8_lossy(&pulled.stdout).contains(&"c".repeat(40)), "{pulled:?}");
    assert_eq!(user.found(&Project::new(CODE), &json!({"query": "mail"})), "Post#sendLetter()");
    assert!(user.run(seamline(&["model", "show"])).stdout.starts_with(b"toys/synonyms"));
}

#[test]
fn a_failed_pull_says_why_and_leaves_nothing() {
    let mut unfit = toy_model();
    unfit[2].1 = b"no tensors".into();
    let failures = [
        ("toys/synonyms", hub(toy_model(), |body| body.reverse()), "checksum"),
        ("toys/synonyms", hub(toy_model(), |body| body.truncate(body.len() / 2)), "cannot download"),
        ("toys/synonyms", hub(Vec::new(), |_| {}), "no such model"),
        ("toys/synonyms", hub(unfit, |_| {}), "no part of a Model2Vec or BERT-style model"),
        ("sentence-transformers/all-MiniLM-L6-v2", hub(toy_model(), |_| {}), "checksum"),
        ("../no/such/folder", hub(Vec::new(), |_| {}), "neither a folder nor"),
    ];
    for (model, hub, cause) in failures {
        let user = User::new();
        let output = user.pull(model, &hub);
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{cause}: {output:?}"
        );
        assert_eq!(files_under(user.0.path()), [] as [&Path; 0]);
    }
}
