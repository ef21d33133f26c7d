//! What a file's unit says of it, and what becomes of files that are damaged or were not written by hand.

use seamline_lang_model::{Dialect, Manifests, Unit};
use seamline_lang_typescript::TypeScript;
use seamline_model::{EntryPoint, Modifiers};

/// With a stack like the indexer's.
fn lower(path: &str, text: &str) -> Result<Unit, String> {
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(256 << 20);
        let worker = worker.spawn_scoped(scope, || TypeScript::new(&Manifests::new()).lower(path, text));
        worker.expect("a thread").join().expect("no panic")
    })
}

const SAMPLE: &str = "import { é } from './é';
@Page({ path: `/a/${é}` })
export class Page<T> extends Base<T> {
  private static async load(
    id: string,
    ...rest: T[]
  ): Promise<T> { for (const { a = 1 } of rest) { return <p a={a}>ü</p>; } }
  ngOnInit() {}
}
export const twice = n => n * 2;
function main() {}
describe('twice', () => { it('doubles', () => twice(1)); });
";

#[test]
fn symbols_have_signatures_modifiers_and_entry_points() {
    let unit = lower("page.tsx", SAMPLE).unwrap();
    let functions = unit.decls.iter().filter(|it| it.kind.is_callable() && !it.name.is_empty());
    let functions: Vec<_> = functions.map(|it| (&*it.signature, it.modifiers, it.entry_point)).collect();
    let expected = [
        (
            "load(id: string, ...rest: T[]): Promise<T>",
            Modifiers::PRIVATE | Modifiers::STATIC | Modifiers::VARARGS,
            None,
        ),
        ("ngOnInit()", Modifiers::PUBLIC, Some(EntryPoint::LibraryOverride)),
        ("twice(n)", Modifiers::PUBLIC, None),
        ("main()", Modifiers::empty(), Some(EntryPoint::Main)),
        ("it('doubles')", Modifiers::empty(), Some(EntryPoint::Test)),
    ];
    assert_eq!(functions, expected);
    assert_eq!(unit.decls.iter().find(|it| it.name == "Page").unwrap().extent.line, 2);
}

#[test]
fn a_gap_covers_only_the_broken_statement() {
    let unit = lower("a.ts", "function a() {\n  b();\n  const c = (;\n  d();\n}\n").unwrap();
    assert_eq!(unit.gaps.iter().map(|gap| (gap.line, gap.end_line)).collect::<Vec<_>>(), [(3, 3)]);
}

#[test]
fn generated_files_are_skipped_with_the_reason() {
    assert_eq!(lower("a.min.js", "a()").unwrap_err(), "minified");
    assert_eq!(lower("a.js", &"function a(){b()};".repeat(100)).unwrap_err(), "minified");
    assert!(lower("a.js", &"a();\n".repeat(500_000)).unwrap_err().contains("larger than 2 MB"));
    assert!(lower("a.js", &format!("export const image = '{}';", "Ab0/".repeat(5000))).is_ok());
}

#[test]
fn deep_nesting_is_a_gap_or_a_skipped_file() {
    let shapes =
        [("(\n", ")\n"), ("!", ""), ("a=>\n", ""), ("a?a:\n", ""), ("<a>\n", "</a>\n"), ("", ".a"), ("new ", "")];
    for ((open, close), depth) in shapes.into_iter().flat_map(|shape| [(shape, 1500), (shape, 100_000)]) {
        let lowered = lower("a.tsx", &format!("{}a{}", open.repeat(depth), close.repeat(depth)));
        assert!(open == "(\n" || !lowered.as_ref().is_ok_and(|unit| unit.gaps.is_empty()), "{open}{close} {depth}");
        assert!(open != "(\n" || lowered.is_ok() == (depth == 1500));
    }
}

#[test]
fn a_file_with_any_stretch_cut_out_is_read() {
    let (mut rng, characters) = (fastrand::Rng::with_seed(8), SAMPLE.chars().collect::<Vec<_>>());
    for _ in 0..300 {
        let start = rng.usize(..characters.len());
        let text: String = characters[..start].iter().chain(characters.iter().skip(start + rng.usize(..20))).collect();
        let unit = lower("page.tsx", &text).unwrap();
        assert!(unit.decls.len() > 1 || !unit.gaps.is_empty(), "{text}");
    }
}
