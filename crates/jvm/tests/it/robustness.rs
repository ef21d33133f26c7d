//! Code that is broken, cyclic or extreme still binds, in time, to a graph whose edges all have ends.

use std::collections::HashSet;

use seamline_model::EdgeKind;

use crate::project::Project;

/// The number of calls to the project's own methods.
fn bound_calls(fixture: &str) -> usize {
    let project = Project::bind(fixture);
    let mut calls = 0;
    for graph in project.files.iter().map(|file| &file.bound.graph) {
        let ids: HashSet<_> = graph.nodes.iter().map(|node| node.id).collect();
        assert_eq!(ids.len(), graph.nodes.len(), "ids must be unique in\n{fixture}");
        for edge in &graph.edges {
            project.node(edge.from);
            calls += usize::from(!project.is_library(edge.to) && edge.kind == EdgeKind::Calls);
        }
    }
    calls
}

#[test]
fn cycles_in_declarations() {
    let fixture = "interface I extends J { void i(); } interface J extends I, J.K {}
        abstract class A extends B implements I { <T extends U, U extends T> void f(T t, B b) { t.toString(); b.i(); f(t, b); } }
        abstract class B extends A.Missing {} interface X<T extends T> { default void g(T t, X<?> x) { x.g(null, x); t.g(); } }";
    assert!(bound_calls(fixture) >= 1);
}

#[test]
fn a_long_chain_and_a_long_concatenation() {
    let chain = format!("interface A {{ A next(); default void f() {{ this{}; }} }}", ".next()".repeat(2_000));
    assert_eq!(bound_calls(&chain), 2_000);
    let sum = format!("interface A {{ String s(); default String f() {{ return s(){}; }} }}", " + s()".repeat(5_000));
    assert_eq!(bound_calls(&sum), 5_001);
}

#[test]
fn nested_overloaded_generic_calls_and_lambdas_take_no_exponential_time() {
    let nested = (0..60).fold("x".to_owned(), |inner, _| format!("wrap(run(() -> {inner}))"));
    let fixture = format!(
        "interface A {{ <T> T wrap(T t); <T> T wrap(T t, T u); int wrap(int n); <T> T run(java.util.concurrent.Callable<T> c);
            void run(Runnable r); default void f(A x) {{ {nested}.f(x); }} }}"
    );
    assert_eq!(bound_calls(&fixture), 121);
}

#[test]
fn a_call_with_hundreds_of_generic_arguments() {
    let entries = vec!["Map.entry(1, List.of(a))"; 400].join(", ");
    let fixture = format!(
        "import java.util.*; interface A {{ default void f(A a) {{ Map.ofEntries({entries}).get(1).get(0).f(a); }} }}"
    );
    assert_eq!(bound_calls(&fixture), 1);
}

#[test]
fn a_type_that_doubles_at_each_step() {
    let steps: Vec<String> = (1..60).map(|n| format!("var v{n} = pair(v{0}, v{0});", n - 1)).collect();
    let fixture = format!(
        "interface P<A, B> {{ <X, Y> P<X, Y> pair(X x, Y y); default void f(int v0) {{ {} }} }}",
        steps.join(" ")
    );
    assert_eq!(bound_calls(&fixture), 59);
}

#[test]
fn seeded_mutations_of_the_specification() -> std::io::Result<()> {
    let mut state = 0x5EA4_11E5_u64;
    let mut random = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % below
    };
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/spec");
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    let mut calls = 0;
    for path in paths {
        let text = std::fs::read_to_string(path)?;
        let words: Vec<&str> = text.split_inclusive([' ', '(', '<', '.']).collect();
        for _ in 0..12 {
            let mut mutant = words.clone();
            for _ in 0..8 {
                let at = random(words.len());
                if !words[at].contains("//-") {
                    mutant[at] = Some(words[random(words.len())]).filter(|word| !word.contains("//-")).unwrap_or("");
                }
            }
            calls += bound_calls(&mutant.concat());
        }
    }
    assert!(calls > 0);
    Ok(())
}
