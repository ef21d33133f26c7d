//! The methods that frameworks call.

use crate::project::{Project, assert_lines};

#[track_caller]
fn check(files: &str, expected: &str) {
    let project = Project::new(files);
    assert_lines(
        project.symbols().filter_map(|(fqn, symbol)| Some(format!("{fqn} {}", symbol.entry_point?))),
        expected,
    );
}

#[test]
fn annotated_methods_are_entry_points() {
    check(
        "import org.springframework.beans.factory.annotation.Autowired;
        import org.springframework.context.annotation.*;
        import org.springframework.context.event.EventListener;
        import org.springframework.scheduling.annotation.Scheduled;
        @Configuration class A {
            A(Runnable task) {}
            @Bean Object clock() { return null; }
            @Autowired void setTask(Runnable task) {}
            @EventListener void hear(Object event) {}
            void observe(@jakarta.enterprise.event.Observes Object event) {}
            @Scheduled(fixedRate = 5) void tick() {}
            @javax.annotation.PostConstruct void start() {}
            @org.junit.jupiter.api.Test void works() {}
            @org.springframework.transaction.annotation.Transactional void plain() {}
            public static void main(String[] args) {}
        }",
        "A#<init>(Runnable) injection
        A#clock() bean
        A#setTask(Runnable) injection
        A#hear(Object) listener
        A#observe(Object) listener
        A#tick() scheduled
        A#start() lifecycle
        A#works() test
        A#main(String[]) main",
    );
}

#[test]
fn an_inherited_mapping_makes_a_handler_only_in_a_controller() {
    check(
        "import org.springframework.web.bind.annotation.*;
        interface Api { @GetMapping(\"/a\") String get(); }
        @RestController class Server implements Api { public String get() { return \"\"; } }
        class Fallback implements Api { public String get() { return \"\"; } }",
        "Server#<init>() injection
        Server#get() handler",
    );
}
