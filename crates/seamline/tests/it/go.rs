//! What the cases in `cases/go` can't state: attributes, gaps and hostile files.

use expect_test::expect;
use serde_json::Value;

use crate::project::Project;

/// The given attributes of each node of a kind, a node to a line.
fn rows(project: &Project, kind: &str, keys: &[&str]) -> String {
    let row = |node: &Value| {
        let values = keys.iter().map(|key| &node[key]).filter(|value| !value.is_null());
        values
            .map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
            .collect::<Vec<_>>()
            .join(" | ")
    };
    let nodes = project.export();
    let mut rows: Vec<_> = nodes.iter().filter(|it| it["kind"] == kind && it.get("file").is_some()).map(row).collect();
    rows.sort();
    rows.join("\n") + "\n"
}

#[test]
fn symbols_have_signatures_and_entry_points() {
    let project = Project::new(
        "//- main.go
package main
type Set[T comparable] struct {
    items map[T]struct{} `json:\"items\"`
}
type Sizer interface { Size() int }
const Limit, spare int = 1, 2
func (s *Set[T]) Add(
    items ...T,
) (added int, err error) { return }
func (s Set[T]) String() string { return \"\" }
func init() {}
func main() {}
//- main_test.go
package main
func TestAdd(t *testing.T) {}
func Testify() {}
",
    );
    expect![[r#"
        main.go
        main.go::Limit | Limit int | ["public","final"]
        main.go::Set | Set[T comparable] struct | ["public"]
        main.go::Set::Add | Add(items ...T) (added int, err error) | ["public"]
        main.go::Set::String | String() string | ["public"] | library_override
        main.go::Set::items | items map[T]struct{}
        main.go::Sizer | Sizer interface | ["public"]
        main.go::Sizer::Size | Size() int | ["public","abstract"]
        main.go::init | init() | lifecycle
        main.go::main | main() | main
        main.go::spare | spare int | ["final"]
        main_test.go
        main_test.go::TestAdd | TestAdd(t *testing.T) | ["public"] | test
        main_test.go::Testify | Testify() | ["public"]
    "#]]
    .assert_eq(&rows(&project, "symbol", &["fqn", "signature", "modifiers", "entry_point"]));
}

#[test]
fn only_a_call_that_may_reach_the_project_is_unresolved() {
    let project = Project::new(
        "//- go.mod
module a.test/app
//- app.go
package app
import (\"net/http/httptest\"; \"b.test/lists\")
type Conn struct{}
func (Conn) Close() {}
func standard(c Conn) { httptest.NewServer(c).Close() }
func generic(all []Conn) { lists.First(all).Close() }
func method(pool *lists.Pool, c Conn) { pool.Add(c).Close() }
func held(pool *lists.Of[Conn]) { pool.Get().Close() }
",
    );
    assert_eq!(rows(&project, "unresolved_call_site", &["line", "callee_simple"]), "6 | Close\n8 | Close\n");
}

#[test]
fn without_a_module_an_import_that_may_be_ours_is_unresolved() {
    let project = Project::new(
        "//- pool/pool.go
package pool
func Open() {}
//- main.go
package main
import \"a.test/app/pool\"
func main() { pool.Open() }
",
    );
    assert_eq!(rows(&project, "unresolved_call_site", &["line", "callee_simple"]), "3 | Open\n");
}

#[test]
fn deep_and_long_code_is_read_or_becomes_a_gap() {
    let project = Project::new("");
    let write = |name: &str, body: String| project.write(name, format!("package a\nfunc f() {{ {body} }}\n"));
    write("blocks.go", "{".repeat(5000) + &"}".repeat(5000));
    write("calls.go", "f(".repeat(5000) + &")".repeat(5000));
    write("closures.go", "func() {".repeat(2000) + &"}()".repeat(2000));
    write("literals.go", format!("_ = T{}{}", "{".repeat(5000), "}".repeat(5000)));
    write("long.go", format!("_ = {}1; {}{{}}", "x + ".repeat(5000), "if x {} else ".repeat(2000)));
    write("stray.go", "}\nf()\nfunc g() {".to_owned());
    let gaps = rows(&project, "gap", &["file", "reason"]);
    let mut gaps: Vec<_> = gaps.lines().collect();
    gaps.dedup();
    expect![[r#"
        blocks.go | nested too deeply
        calls.go | nested too deeply
        closures.go | nested too deeply
        literals.go | nested too deeply
        stray.go | a statement outside any function"#]]
    .assert_eq(&gaps.join("\n"));
}

#[test]
fn new_takes_a_value_and_a_file_needs_no_last_line_break() {
    let project = Project::new("");
    let values = "func f() { _ = []any{new(1), new(g().x), new(T{}), new(*[]T), new(func()), new(L[[]T])} }";
    project.write("a.go", format!("package a\n{values}\ntype T struct{{}}"));
    assert_eq!(rows(&project, "gap", &["line", "reason"]).trim(), "");
}
