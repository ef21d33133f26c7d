//! Patterns and paths.

use expect_test::expect;
use serde_json::json;

use super::{Console, check};
use crate::project::Project;

#[test]
fn symbols_and_calls_have_their_properties() {
    check(&expect![[r#"
        MATCH (:Symbol {qualified_name: 'p.G'})-[:CONTAINS]->(m {kind: 'method'}) RETURN m.short_name, m.visibility, m.is_static, m.is_abstract ORDER BY m.line
          => 'a' 'public' false false; 'b' 'private' false false; 'c' 'internal' false false; 'd' 'protected' false false; 'e' 'internal' true false; 'f' 'internal' false true
        MATCH (s {name: 'G'}) RETURN s {.kind, .language, .repo, .file, .line, .end_line, .modifiers}, labels(s), id(s) = s.id
          => {'end_line':9,'file':'src/p/G.java','kind':'class','language':'java','line':2,'modifiers':['public','abstract'],'repo':'.'} ['Symbol'] true
        MATCH ({name: 'a'})-[r:CALLS]->(m) RETURN type(r), m.name, r.count, r.line, startNode(r).name ORDER BY m.name
          => 'CALLS' 'b' 2 3 'a'; 'CALLS' 'c' 1 3 'a'
    "#]]);
}

#[test]
fn a_match_repeats_no_relationship() {
    check(&expect![[r#"
        MATCH (x)-[:CALLS]->({name: 'd'})<-[:CALLS]-(y) RETURN x.name, y.name ORDER BY x.name
          => 'b' 'c'; 'c' 'b'
        MATCH (x)-[:CALLS]->(d {name: 'd'}) MATCH (d)<-[:CALLS]-(y) RETURN count(*)
          => 4
        MATCH ({name: 'e'})-[:CALLS]-(x) RETURN x.name
          => 'e'
        MATCH p = ({name: 'a'})-[:CALLS*]->() RETURN reduce(s = '', n IN nodes(p) | s + n.name) AS way ORDER BY way
          => 'ab'; 'abd'; 'abda'; 'abdac'; 'abdacd'; 'ac'; 'acd'; 'acda'; 'acdab'; 'acdabd'
        MATCH ()-[rs:CALLS*2]->({name: 'a'}) RETURN [r IN rs | startNode(r).name] AS way ORDER BY way
          => ['b','d']; ['c','d']
        MATCH ({name: 'a'})-[:CALLS*0..2 {count: 1}]->(x) RETURN x.name ORDER BY x.name
          => 'a'; 'c'; 'd'
    "#]]);
}

#[test]
fn shortest_paths() {
    check(&expect![[r#"
        MATCH p = allShortestPaths((a {name: 'a'})-[:CALLS*]->(d {name: 'd'})) RETURN [n IN nodes(p) | n.name] AS way ORDER BY way
          => ['a','b','d']; ['a','c','d']
        MATCH p = shortestPath(({name: 'b'})-[:CALLS*]->(x)) RETURN x.name, length(p) ORDER BY x.name
          => 'a' 2; 'b' 3; 'c' 3; 'd' 1
        MATCH (a {name: 'a'}), (e {name: 'e'}) OPTIONAL MATCH p = shortestPath((a)-[:CALLS*]-(e)) RETURN p
          => null
    "#]]);
}

#[test]
fn patterns_in_expressions() {
    check(&expect![[r#"
        MATCH (m {kind: 'method'}) WHERE NOT (m)<-[:CALLS]-() RETURN m.name
          => 'f'
        MATCH (m {name: 'a'}) RETURN size((m)-[:CALLS]->()), list_sort([(m)-[r:CALLS]->(x) | x.name + r.count])
          => 2 ['b2','c1']
        MATCH (m {kind: 'method'}) WHERE EXISTS { MATCH (m)<-[:CALLS]-(x) WITH count(x) AS n WHERE n > 1 RETURN n } RETURN m.name
          => 'd'
        MATCH (m {name: 'f'}) OPTIONAL MATCH (m)-[:CALLS]->(x) OPTIONAL MATCH (x)-->(y) RETURN m.name, x.name, y
          => 'f' null null
        MATCH (m {name: 'f'}) OPTIONAL MATCH (m)-[:CALLS]->(x) MATCH (x) RETURN m.name
          =>
        MATCH (m {name: 'd'}) WITH collect(m) AS ms UNWIND ms AS m MATCH (m)-[:CALLS]->(x) RETURN x.name
          => 'a'
    "#]]);
}

/// Each pair must agree: the first may take a shortcut that the second can't.
#[test]
fn shortcuts_change_no_answer_on_random_graphs() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..4 {
        let mut method = |at| format!("void m{at}() {{ m{}(); m{}(); }}\n", random.usize(..7), random.usize(..7));
        let methods: String = (0..7).map(&mut method).collect();
        let mut console = Console::on(Project::new(&format!("//- G.java\nclass G {{\n{methods}}}")));
        for arrow in ["-[:CALLS*]->", "<-[:CALLS*..2]-", "-[:CALLS*0..2]-", "-[:CALLS*1..3]-", "-[:CALLS*2..3]->"] {
            let (pattern, order) = (format!("(a {{name: 'm0'}}){arrow}(b)"), "ORDER BY b.name");
            let pruned = console.rows(&format!("MATCH {pattern} RETURN DISTINCT b.name {order}"));
            assert!(pruned.is_empty() || pruned.starts_with("'m"), "{pruned}");
            assert_eq!(pruned, console.rows(&format!("MATCH p = {pattern} RETURN DISTINCT b.name {order}")));
        }
        let (pattern, order) = ("(a {name: 'm1'})-[:CALLS*]->(b)", "ORDER BY b.name");
        assert_eq!(
            console.rows(&format!("MATCH p = shortestPath({pattern}) RETURN b.name, length(p) {order}")),
            console.rows(&format!("MATCH p = {pattern} RETURN b.name, min(length(p)) {order}")),
        );
    }
}

#[test]
fn a_lookup_finds_what_a_scan_finds() {
    let project = Project::shop();
    project.write("web/src/cart.ts", "export class Cart { add() { return fetch('http://nowhere/carts'); } }");
    project.write("tools/report.py", "import os\nclass Report:\n    def run(self): os.getcwd()\n");
    project.write("odd/Odd.java", "class odd { void f() { new Object() { void g() {} }; class Local { int x; } } }");
    project.write("odd/Top.kt", "package odd.one\nfun top() {}\n");
    let mut console = Console::on(project);
    let edges = "-[r]-(b) RETURN a.id, b.id, properties(r) AS r ORDER BY a.id, b.id, r";
    // Asked first, since a scan leaves the whole graph in memory for later queries.
    let looked_up =
        console.rows(&format!("MATCH (a) WHERE a.name IN ['place', 'DefaultOrderService'] MATCH (a){edges}"));
    assert!(looked_up.contains("field_or_param") && looked_up.contains("count"), "{looked_up}");
    assert_eq!(
        looked_up,
        console.rows(&format!("MATCH (a) WHERE a.name + '' IN ['place', 'DefaultOrderService'] MATCH (a){edges}"))
    );
    for key in ["id", "qualified_name", "short_name", "file"] {
        let missed = format!(
            "MATCH (a) WHERE a.{key} IS NOT NULL AND NOT EXISTS {{ MATCH (b {{{key}: a.{key}}}) WHERE b = a }}"
        );
        assert_eq!(console.ask(&format!("{missed} RETURN a.fqn"))["results"], json!([]), "{key}");
    }
    let routes = |test| format!("MATCH (r{test} RETURN r.id, r.file ORDER BY r.id");
    assert_eq!(console.rows(&routes(":Route)")), console.rows(&routes(") WHERE r.kind = 'route'")));
}
