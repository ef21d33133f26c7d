//! `graph_cypher`. `cargo xtask e2e cypher` compares it with another engine.

mod language;
mod limits;
mod patterns;
mod replies;

use expect_test::Expect;
use serde_json::{Value, json};

use crate::mcp::Session;
use crate::project::Project;

/// `a` calls `b` twice and `c` once; `b` and `c` call `d`; `d` calls `a`; `e` calls itself.
const CALLS: &str = "
//- src/p/G.java
package p;
public abstract class G {
    public void a() { b(); b(); c(); }
    private void b() { d(); }
    void c() { d(); }
    protected void d() { a(); }
    static void e() { e(); }
    abstract void f();
}
";

struct Console {
    session: Session,
    _project: Project,
}

impl Console {
    fn on(project: Project) -> Self {
        project.run(&["index"]);
        Self { session: Session::start(&project, &["--tools", "graph", "--frozen"]), _project: project }
    }

    fn call(&mut self, arguments: &Value) -> Value {
        self.session.call("graph_cypher", arguments)
    }

    fn ask(&mut self, cypher: &str) -> Value {
        self.call(&json!({"cypher": cypher}))
    }

    /// The rows on one line, or the error.
    fn rows(&mut self, cypher: &str) -> String {
        let reply = self.call(&json!({"cypher": cypher, "limit": 10_000}));
        let Some(rows) = reply["results"].as_array() else {
            assert_eq!(reply["outcome"], "error");
            return reply["message"].as_str().expect("a message").to_owned();
        };
        let cells = |row: &Value| row.as_object().expect("a row").values().map(Value::to_string).collect::<Vec<_>>();
        rows.iter().map(|row| cells(row).join(" ").replace('"', "'")).collect::<Vec<_>>().join("; ")
    }
}

/// Each line that is not indented is a query on `CALLS`, and the line under it is its answer.
#[track_caller]
fn check(expected: &Expect) {
    let mut console = Console::on(Project::new(CALLS));
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines = expected.data().lines().filter(|line| !line.trim().is_empty());
    let margin = lines.clone().map(indent).min();
    let queries = lines.filter(|line| Some(indent(line)) == margin).map(str::trim);
    let answers: Vec<_> =
        queries.map(|query| format!("{query}\n{}\n", format!("  => {}", console.rows(query)).trim_end())).collect();
    expected.assert_eq(&answers.concat());
}
