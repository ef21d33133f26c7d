//! What a unit says besides names and calls, and input that is no program.

use seamline_lang_model::{Dialect, Expr, Manifests, Unit};
use seamline_lang_python::Python;

/// On a stack like the indexer's.
fn lower(path: &str, text: &str) -> Result<Unit, String> {
    let manifests = Manifests::from([("pyproject.toml".into(), "[project.scripts]\ntool = 'app.cli:run'".into())]);
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(256 << 20);
        thread.spawn_scoped(scope, || Python::new(&manifests).lower(path, text)).expect("a thread").join()
    })
    .expect("no panic")
}

fn entry_points(path: &str, text: &str) -> String {
    let unit = lower(path, text).expect("a unit");
    let marked = unit.decls.iter().filter_map(|decl| Some(format!("{}:{:?}", decl.name, decl.entry_point?)));
    marked.collect::<Vec<_>>().join(" ")
}

#[test]
fn what_runs_without_a_call_is_an_entry_point() {
    let text = "def run(): ...\ndef test_a(): ...\nclass A:\n def __init__(self): ...\n def __len__(self): ...";
    assert_eq!(entry_points("src/app/cli.py", text), "run:Main __len__:LibraryOverride");
    assert_eq!(entry_points("test_cli.py", text), "test_a:Test __len__:LibraryOverride");
    assert_eq!(entry_points("a.py", "if __name__ == '__main__': pass"), ":Main");
}

#[test]
fn a_signature_is_on_one_line() {
    let unit = lower("a.py", "async def total(items: list[int],\n    tax=0) -> int:\n    pass").unwrap();
    assert_eq!(unit.decls[1].signature, "total(items: list[int], tax=0) -> int");
}

#[test]
fn formatted_texts_keep_their_parts() {
    for (source, expected) in [("f'/a/{x}/b'", "/a/?/b"), ("'/a/%s/%03d%%' % ('b', x)", "/a/b/?%")] {
        let unit = lower("a.py", &format!("url = {source}")).unwrap();
        let Expr::Concat(parts) = &unit[unit.decls[1].values[0]] else { panic!("{source} is no text") };
        let parts = parts.iter().map(|&part| if let Expr::Text(text) = &unit[part] { text.as_str() } else { "?" });
        assert_eq!(parts.collect::<String>(), expected);
    }
}

#[test]
fn deep_nesting_is_a_gap() {
    let lists = format!("{}{}", "[".repeat(5000), "]".repeat(5000));
    for text in [format!("x = {lists}"), format!("{lists} = x"), format!("x: a{}", ".b()".repeat(20_000))] {
        let reasons: Vec<_> = lower("a.py", &text).unwrap().gaps.into_iter().map(|gap| gap.reason).collect();
        assert_eq!(reasons, ["the code nests too deeply"]);
    }
}

#[test]
fn a_huge_file_is_skipped() {
    assert!(lower("a.py", &"x = 1\n".repeat(1 << 20)).unwrap_err().contains("generated"));
}

#[test]
fn a_program_that_is_cut_anywhere_is_still_read() {
    let text = "import a.b\n@c.d\nclass É(F[T], g=1):\n    x: 'list[É]' = [y for y in z if (w := y)]\n    \
        def m(self, *a, **k) -> \"\"\"É\"\"\":\n        match a:\n            case É(x=[*r]) | {'k': r}: f'{r:{k}}' % r\n";
    for (at, _) in text.char_indices() {
        let unit = lower("a.py", &format!("def first(): ...\n{}", &text[..at])).unwrap();
        assert_eq!(unit.decls[1].name, "first");
    }
}
