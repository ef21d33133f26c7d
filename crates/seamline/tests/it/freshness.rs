//! What a reply says while the index is behind its tree, or can't be read.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::time::{Duration, UNIX_EPOCH};

use seamline_store::Store;
use serde_json::{Value, json};

use crate::mcp::Session;
use crate::project::{Project, files_under, strings};

const CLOCK: &str = "
//- src/Clock.java
class Clock { long now() { return 1; } }
//- src/Timer.java
class Timer { long start(Clock clock) { return clock.now(); } }
";

fn callers() -> Value {
    json!({"ids": "Clock#now", "direction": "in", "edge_types": "CALLS"})
}

fn names(reply: &Value) -> Vec<&str> {
    strings(&reply["results"], "/other/fqn")
}

/// Always leaves the file with the same size and the same time, long ago.
fn name_timer_method(project: &Project, name: &str) {
    project.write("src/Timer.java", format!("class Timer {{ long {name:8}(Clock it) {{ return it.now(); }} }}"));
    let file = File::options().write(true).open(project.root().join("src/Timer.java")).expect("the file");
    file.set_modified(UNIX_EPOCH + Duration::from_secs(1_000_000_000)).expect("a new time");
}

#[test]
fn a_reply_says_how_far_along_the_index_is() {
    let project = Project::new(CLOCK);
    let store = Store::open(project.root().join(".seamline"));
    let lock = store.lock().unwrap();
    let mut session = Session::start(&project, &[]);
    let first = session.call("neighbors", &callers());
    assert_eq!((&first["outcome"], &first["success"]), (&json!("partial"), &json!(true)));
    assert!(first["message"].as_str().unwrap().contains("still being built (finding files)"), "{first}");
    drop(lock);
    assert_eq!(session.settled("neighbors", &callers())["outcome"], "complete");

    let lock = store.lock().unwrap();
    project.write("src/Timer.java", "class Timer {}");
    let behind = session.call("neighbors", &callers());
    assert_eq!((&behind["outcome"], strings(&behind["gaps"], "/file")), (&json!("stale"), vec!["src/Timer.java"]));
    assert!(behind["message"].as_str().unwrap().contains("catching up ("), "{behind}");
    assert_eq!(names(&behind), ["Timer#start(Clock)"]);
    drop(lock);
    assert_eq!(session.settled("neighbors", &callers())["outcome"], "empty_verified");
    session.finish();
}

#[test]
fn the_watcher_sees_an_edit_that_keeps_size_and_time() {
    let project = Project::new(CLOCK);
    let mut session = Session::start(&project, &[]);
    for name in ["start", "begin", "open"] {
        name_timer_method(&project, name);
        assert_eq!(names(&session.settled("neighbors", &callers())), [format!("Timer#{name}(Clock)")]);
    }
    session.finish();
}

#[test]
fn a_file_that_a_request_names_is_compared_by_content() {
    let project = Project::new(CLOCK);
    name_timer_method(&project, "start");
    assert!(project.run(&["index"]).status.success());
    let whole = project.root().join("src/Timer.java").display().to_string();
    for (round, path) in ["src/Timer.java", "Timer.java", &whole].into_iter().enumerate() {
        name_timer_method(&project, &format!("step{round}"));
        let ids = json!([format!("{path}:1")]).to_string();
        let request = json!({"ids": ids, "direction": "out", "edge_types": "CALLS"});
        let frozen = project.text(&["call", "neighbors", &request.to_string(), "--frozen"]);
        assert_eq!(strings(&serde_json::from_str::<Value>(&frozen).unwrap()["gaps"], "/file"), ["src/Timer.java"]);
        project.call("neighbors", &request);
        assert_eq!(names(&project.call("neighbors", &callers())), [format!("Timer#step{round}(Clock)")]);
    }
}

#[test]
fn a_changed_tree_is_stale_before_it_is_partial_or_empty_but_an_error_comes_first() {
    let project = Project::new(CLOCK);
    project.write("src/Draft.java", "class Draft { void a() { ] now ) } }");
    assert!(project.run(&["index"]).status.success());
    (0..11).for_each(|number| project.write(format!("src/New{number}.java"), ""));
    let mut session = Session::start(&project, &["--frozen"]);
    let stale = session.call("neighbors", &callers());
    assert_eq!((&stale["outcome"], strings(&stale["gaps"], "/file").len()), (&json!("stale"), 10));
    assert_eq!((&stale["omitted"][0]["what"], &stale["omitted"][0]["count"]), (&json!("gaps"), &json!(2)));
    assert_eq!(session.call("search", &json!({"query": "zebra"}))["outcome"], "stale");
    assert_eq!(session.call("describe", &json!({"id": "Zebra"}))["outcome"], "error");
    session.finish();
}

#[test]
fn a_damaged_page_gives_the_right_answer_or_an_error() {
    const PAGE: usize = 8192;
    for flags in [&[][..], &["--frozen"]] {
        let (project, mut noticed) = (Project::new(CLOCK), 0);
        for page in 0.. {
            assert!(project.run(&["index", "--full"]).status.success());
            let files = files_under(&project.root().join(".seamline"));
            let database = files.iter().find(|file| file.extension().is_some_and(|it| it == "db")).unwrap();
            if fs::read(database).unwrap().len() <= page * PAGE {
                break;
            }
            let mut session = Session::start(&project, flags);
            session.settled("resolve", &json!({"identifier": "Clock"}));
            let mut file = File::options().write(true).open(database).unwrap();
            file.seek(SeekFrom::Start((page * PAGE) as u64)).and_then(|_| file.write_all(&[0; PAGE])).unwrap();
            // The running server may still have the page in memory. A new one has not.
            for mut session in [session, Session::start(&project, flags)] {
                let reply = session.settled("neighbors", &callers());
                let is_refused =
                    !flags.is_empty() && reply["message"].as_str().is_some_and(|it| it.contains("damaged"));
                let is_right = reply["outcome"] == "complete" && names(&reply) == ["Timer#start(Clock)"];
                assert!(is_right || (is_refused && reply["outcome"] == "error"), "page {page}, {flags:?}: {reply}");
                noticed += usize::from(is_refused || reply.get("advisories").is_some());
                session.finish();
            }
        }
        assert!(noticed > 0, "{flags:?}");
    }
}
