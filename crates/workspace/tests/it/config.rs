//! Errors in `seamline.toml`.

use seamline_workspace::Workspace;

use crate::fixture::Tree;

#[track_caller]
fn check(config: &str, expected: &[&str]) {
    let tree = Tree::new(&format!("//- seamline.toml\n{config}"));
    let message = Workspace::open(tree.root()).unwrap_err().to_string();
    assert!(expected.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn errors_name_the_line_the_key_and_the_fix() {
    check("\nexlude = []", &["seamline.toml, line 2", "key `exlude`", "`exclude`", "Rename or remove"]);
    check("include = 'gen'", &["line 1", "key `include`", "include = [\""]);
    check("exclude = [\n'a',\n'b[',\n]", &["line 3", "key `exclude`", "b["]);
    check("include = ['../shared']", &["line 1", "below the root"]);
    check("[services.pay]\npath = ['a']", &["line 2", "key `services.pay.path`", "`paths`"]);
    check(
        "[services.a]\npaths = ['x']\n[services.b]\npaths = ['x/']",
        &["line 4", "already belongs to the service `a`"],
    );
    check("# note\nexclude = [legacy]", &["line 2", "exclude = [legacy]", "quotes"]);
}

#[test]
fn it_is_decoded_like_any_file() {
    let tree = Tree::new("//- A.java größe/B.java");
    let text = "\u{feff}# Größe\rexclude = ['größe']\r\n";
    tree.write("seamline.toml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(tree.java_files(), ["A.java"]);
}
