//! What the binary says of itself: the examples in `--help` and in the agent's guide, and completions.

use expect_test::expect_file;
use serde_json::Value;

use crate::project::{Project, seamline};

const GUIDE: &str = include_str!("../../src/setup/guide.md");

/// These serve until they are ended, or need more than a project. Only their flags are checked.
const NOT_RUN: [&str; 4] = ["corpus", "model", "serve", "ui"];

fn help(arguments: &[&str]) -> String {
    let output = seamline(arguments).arg("--help").output().expect("the binary runs");
    assert!(output.status.success(), "{arguments:?}: {output:?}");
    String::from_utf8(output.stdout).expect("UTF-8")
}

/// The arguments of a shell's line, up to a redirection.
fn words(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    let words = parts.flat_map(|(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
    words.skip(1).take_while(|word| *word != ">").collect()
}

fn committed_shop() -> Project {
    let shop = Project::shop();
    shop.commit("");
    shop
}

#[track_caller]
fn assert_works(shop: &Project, line: &str) {
    let output = shop.command(&words(line)).current_dir(shop.root()).output().expect("the binary runs");
    assert!(output.status.success(), "{line}: {output:?}");
}

#[test]
fn every_command_has_examples_that_work() {
    let (shop, top) = (committed_shop(), help(&[]));
    let listed = top.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).filter(|it| *it != "help").collect();
    assert!(names.len() > 30, "{top}");
    for text in names.iter().map(|name| help(&[name])).chain([top.clone()]) {
        let examples: Vec<_> = text.lines().skip_while(|line| *line != "Examples:").skip(1).collect();
        assert!(examples.first().is_some_and(|line| line.starts_with("  seamline ")), "add to examples.txt: {text}");
        for line in examples {
            if NOT_RUN.contains(&words(line)[0]) { drop(help(&words(line))) } else { assert_works(&shop, line) }
        }
    }
}

#[test]
fn the_guide_is_short_and_its_examples_find_something() {
    expect_file!["../../../../docs/agent-guide.md"].assert_eq(GUIDE);
    assert!(GUIDE.lines().count() < 60);
    let shop = committed_shop();
    shop.swap("orders/src/main/java/com/example/shop/orders/OrderPublisher.java", "announce(", "publish(");
    let calls = GUIDE.split('`').filter_map(|span| span.split_once(" {")).collect::<Vec<_>>();
    assert_eq!(calls.len(), GUIDE.lines().filter(|line| line.starts_with("| ")).count() - 1);
    for (tool, arguments) in calls {
        let arguments: Value = serde_json::from_str(&format!("{{{arguments}")).unwrap();
        let reply = shop.call(tool, &arguments);
        assert!(["complete", "partial"].contains(&reply["outcome"].as_str().unwrap()), "{tool}: {reply}");
    }
    let lines: Vec<_> = GUIDE.lines().filter(|line| line.starts_with("seamline ")).collect();
    assert!(!lines.is_empty());
    for line in lines {
        assert_works(&shop, line);
    }
}

#[test]
fn the_readme_shows_a_real_answer() {
    let readme = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../README.md")).unwrap();
    let shown = readme.split("```").find_map(|block| block.strip_prefix("console\n$ ")).unwrap();
    let (line, answer) = shown.split_once('\n').unwrap();
    assert_eq!(Project::shop().text(&words(line)), answer);
}

#[test]
fn completions_know_the_tools_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = String::from_utf8(seamline(&["completions", shell]).output().unwrap().stdout).unwrap();
        assert!(script.contains("cross-service") && script.contains("doctor"), "{shell}");
    }
}

#[test]
fn no_color_overrules_all_else() {
    let is_colored = |no_color| {
        let output = seamline(&["--help"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output().unwrap();
        output.stdout.contains(&0x1b)
    };
    assert!(is_colored("") && !is_colored("1"));
}
