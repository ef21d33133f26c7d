//! `INJECTS` edges.

use seamline_model::EdgeAttrs;

use crate::project::{Project, assert_lines};

const PRELUDE: &str = "import java.util.*; import lombok.*; import org.springframework.stereotype.*; \
    import org.springframework.beans.factory.ObjectProvider; \
    import org.springframework.beans.factory.annotation.Autowired; \
    import org.springframework.beans.factory.annotation.Value; \
    interface Mailer {} class Clock {} ";

#[track_caller]
fn check(source: &str, expected: &str) {
    let project = Project::new(&format!("{PRELUDE}{source}"));
    let lines = project.graph.edges.iter().filter_map(|edge| {
        let EdgeAttrs::Injection(injection) = &edge.attrs else { return None };
        let (from, to) = (&project.node(edge.from).fqn, &project.node(edge.to).fqn);
        let annotation = injection.annotation.as_ref().map(|name| format!(" @{name}")).unwrap_or_default();
        Some(format!("{}: {from}.{} -> {to} {}{annotation}", edge.line, injection.field_or_param, injection.mechanism))
    });
    assert_lines(lines, expected);
}

#[test]
fn annotated_fields_and_methods_are_injected() {
    check(
        "class A {
            @Autowired Mailer mailer;
            @javax.annotation.Resource org.vendor.Pool pool;
            @Autowired static Clock shared;
            Clock plain;
            @Autowired void setClock(Clock clock) {}
            void setMailer(Mailer mailer) {}
        }",
        "2: A.mailer -> Mailer field @Autowired
        3: A.pool -> org.vendor.Pool field @Resource
        6: A.clock -> Clock setter @Autowired",
    );
}

#[test]
fn the_container_chooses_the_constructor() {
    check(
        "@Service class Only { Only(Mailer mailer) {} }
        @Service class Marked { Marked(Mailer mailer) {} @Autowired Marked(Clock clock) {} }
        @Service class Empty { Empty() {} Empty(Clock clock) {} }
        @Service record Compact(Clock clock) {}
        class Plain { Plain(Clock clock) {} }
        @RequiredArgsConstructor class PlainToo { final Clock clock; }",
        "1: Only.mailer -> Mailer constructor
        2: Marked.clock -> Clock constructor @Autowired
        4: Compact.clock -> Clock constructor",
    );
}

#[test]
fn a_generated_constructor_injects_at_its_fields() {
    check(
        "@Service @RequiredArgsConstructor class A {
            final Mailer mailer;
            final Clock own = new Clock();
            Clock later;
            @Value(\"${wait}\") final java.time.Duration wait;
        }",
        "2: A.mailer -> Mailer lombok_required_args @RequiredArgsConstructor",
    );
}

#[test]
fn an_edge_ends_at_the_element_of_a_wrapper() {
    check(
        "@Service class A {
            A(List<? extends Mailer> all, Map<String, Mailer> named, ObjectProvider<Optional<Clock>> late, Clock[] array) {}
        }",
        "2: A.all -> Mailer constructor
        2: A.named -> Mailer constructor
        2: A.late -> Clock constructor
        2: A.array -> Clock constructor",
    );
}

#[test]
fn settings_are_not_beans() {
    check(
        "@Service class A {
            A(int size, String name, List<String> hosts, @Value(\"${wait}\") java.time.Duration wait) {}
            @Autowired @Value(\"${home}\") void setHome(java.io.File home) {}
        }",
        "",
    );
}
