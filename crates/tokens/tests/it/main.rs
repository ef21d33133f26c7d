//! Tokens and masks, through the crate's interface.

use seamline_model::Language;
use seamline_tokens::{TokenKind, masked, tokens};

/// All but the identifiers.
#[track_caller]
fn check(language: Language, text: &str, expected: &[&str]) {
    let others = tokens(language, text).into_iter().filter(|token| token.kind != TokenKind::Identifier);
    let shown: Vec<_> = others.map(|token| format!("{} {}", token.kind, text[token.content].trim())).collect();
    assert_eq!(shown, expected);
}

#[test]
fn each_language_has_its_own_strings_and_comments() {
    check(
        Language::Java,
        "@a.Get(\"/x\") int f(/* \" */) { g(\"\\\"//\", '\"', 7); } // end",
        &["annotation_arg /x", "comment \"", "literal \\\"//", "literal \"", "literal 7", "comment end"],
    );
    check(Language::Kotlin, "@get:A(B) val x = \"\"\"\\\"\"\" + y", &["annotation_arg B", "literal \\"]);
    check(Language::TypeScript, "f(/'/, a / b, `x\ny`) // z", &["literal '", "literal x\ny", "comment z"]);
    check(
        Language::Python,
        "@app.get('/x')\ndef f():\n    '''Doc'''\n    return a // b + '''s''' # c",
        &["annotation_arg /x", "comment Doc", "literal s", "comment c"],
    );
    check(Language::Go, "x := `\\` + \"a\"", &["literal \\", "literal a"]);
    check(Language::Sql, "SELECT \"a\", 'b--c' -- d", &["literal b--c", "comment d"]);
    check(
        Language::Yaml,
        "a:\n  - b: 'c # d' # e\n    f: |\n      g: h\n      # i\n  - http://j#k",
        &[
            "config_value c # d",
            "comment e",
            "config_value |",
            "config_value g: h",
            "config_value # i",
            "config_value http://j#k",
        ],
    );
    check(Language::Properties, "! a\nb\\:c = d\\\n  #e\nf", &["comment a", "config_value d\\", "config_value #e"]);
}

/// `§` stands for a secret.
const YAML: &str = "
db:
  password: § # rotated yearly
  quoted-password: \"§\"
  url: postgres://§@db:5432/shop?ssl=true&password=§&x=1
  oracle: jdbc:oracle:thin:§@db:1521
  server: jdbc:sqlserver://db;password=§;encrypt=true
  inline: {user: app, password: §, port: 1}
  json: '{\"token\":\"§\"}'
  # password: §
  pwd: ${DB_PWD}
  secret: ${DB_SECRET:§}
  other: ${API_TOKEN:§}/x
  token-uri: http://token:8080/a@b
  routing-key: orders
  private-key: |
    §

    §
  api-keys:
  - §
  passphrase:
    §
  shared: &shared §
environment:
  - DB_PASSWORD=§
  - JAVA_OPTS=-Ddb.password=§ -Xmx1g
env:
  - name: DB_PASSWORD
    value: §
  - name: DB_HOST
    value: db
embedded: |
  mail:
    password: §
    host: mail
token: *shared
---
kind: Secret
data:
  anything: §
";

#[test]
fn secrets_are_masked_and_nothing_else() {
    let properties = "a.password=§\nb.token : §\\\n  §\nc.secret §\n#d.password=§\nurl=amqp://§@mq\nuser=app\n";
    for (language, text) in [(Language::Yaml, YAML), (Language::Properties, properties)] {
        for secret in ["app/x", "app/a-Much.longer_one"] {
            let text = text.replace("//§@", "//app:p/w@");
            let expected = text.replace("app:p/w", "***").replace('§', "***").replace("*shared", "***");
            assert_eq!(masked(language, &text.replace('§', secret)), expected);
        }
    }
    assert_eq!(
        masked(Language::Yaml, "key: >-\n  a: b\n    c: d\n  # e\nf: g"),
        "key: >-\n  ***\n    ***\n  ***\nf: g"
    );
    assert_eq!(masked(Language::Java, "password = \"x\";"), "password = \"x\";");
}

#[test]
fn any_text_has_ordered_tokens_and_keeps_its_lines() {
    let pieces: Vec<_> =
        "\n|\n  | |\u{3000}|é|password|a|: |:|=|- |#|\"|'|\"\"\"|`|\\|/|//|/*|*/|@|(|)|${|}|&|!|*|>|---"
            .split('|')
            .collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..5000 {
        let text: String = (0..random.usize(..24)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        for language in [Language::Java, Language::TypeScript, Language::Python, Language::Yaml, Language::Properties] {
            let mut done = 0;
            for token in tokens(language, &text) {
                assert!(done <= token.range.start && text.get(token.content).is_some(), "{text:?}");
                done = token.range.end;
            }
            assert_eq!(masked(language, &text).matches('\n').count(), text.matches('\n').count(), "{text:?}");
        }
    }
}
