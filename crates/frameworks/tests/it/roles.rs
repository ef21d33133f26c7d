//! Roles and capabilities.

use seamline_model::{Role, Symbol};

use crate::project::{Project, assert_lines};

fn describe((fqn, symbol): (&str, &Symbol)) -> String {
    let words = [fqn.to_owned(), symbol.role.to_string()].into_iter();
    words.chain(symbol.capabilities.iter().map(ToString::to_string)).collect::<Vec<_>>().join(" ")
}

/// Lists the types that have a role or a capability.
#[track_caller]
fn check(files: &str, expected: &str) {
    let is_listed = |symbol: &Symbol| symbol.role != Role::Other || !symbol.capabilities.is_empty();
    let project = Project::new(files);
    assert_lines(
        project.symbols().filter(|(_, symbol)| symbol.kind.is_type() && is_listed(symbol)).map(describe),
        expected,
    );
}

#[test]
fn stereotypes_give_roles() {
    check(
        "import org.springframework.stereotype.*;
        import org.springframework.web.bind.annotation.*;
        import org.springframework.boot.autoconfigure.SpringBootApplication;
        import org.springframework.data.mongodb.core.mapping.Document;
        @SpringBootApplication class App {}
        @RestController class Api {}
        @RestControllerAdvice class Errors {}
        @Service class Billing {}
        @Repository class Ledger {}
        @Document class Invoice {}
        @javax.persistence.Entity class Payment {}
        @jakarta.ejb.Stateless class Dunning {}
        @jakarta.enterprise.context.ApplicationScoped @jakarta.ws.rs.Path(\"/\") class Resource {}
        class Plain {}",
        "App CONFIG
        Api CONTROLLER
        Errors COMPONENT EXCEPTION_HANDLER
        Billing SERVICE
        Ledger REPOSITORY
        Invoice ENTITY
        Payment ENTITY
        Dunning SERVICE
        Resource CONTROLLER",
    );
}

#[test]
fn a_namesake_of_a_stereotype_is_not_one() {
    check("import com.vendor.Component; @interface Service {} @Service class A {} @Component class B {}", "");
}

#[test]
fn the_projects_own_annotations_carry_stereotypes() {
    check(
        "@org.springframework.stereotype.Service @interface UseCase {}
        @UseCase @Audited @interface Audited {}
        //-
        @Audited class Checkout {}",
        "Checkout SERVICE",
    );
}

#[test]
fn a_specific_role_beats_a_general_one() {
    check(
        "import org.springframework.stereotype.*;
        import org.springframework.cloud.openfeign.FeignClient;
        @Service @FeignClient(\"stock\") interface Stock {}
        @Component @org.mapstruct.Mapper interface Views {}
        @lombok.Data @Component class AuditEvent {}",
        "Stock CLIENT HTTP_CLIENT
        Views MAPPER
        AuditEvent COMPONENT",
    );
}

#[test]
fn a_spring_data_interface_is_a_repository() {
    check(
        "import org.springframework.data.jpa.repository.JpaRepository;
        interface Base<T> extends JpaRepository<T, Long> {}
        //-
        interface Owners extends Base<String> {}
        interface HandWrittenRepository {}
        //-
        import org.springframework.data.mongodb.repository.*;
        interface Pets extends MongoRepository<String, String> {}",
        "Base REPOSITORY
        Owners REPOSITORY
        Pets REPOSITORY",
    );
}

#[test]
fn data_is_known_by_its_form_or_name() {
    check(
        "record Point(int x) {} @lombok.Builder class Money {} class LoginRequest {} class Request {}",
        "Point DTO
        Money DTO
        LoginRequest DTO",
    );
}

#[test]
fn capabilities_come_from_methods_dependencies_and_supertypes() {
    check(
        "import org.springframework.kafka.annotation.KafkaListener;
        import org.springframework.kafka.core.KafkaTemplate;
        import org.springframework.scheduling.annotation.Scheduled;
        @org.springframework.stereotype.Service class Relay {
            Relay(KafkaTemplate<String, String> kafka) {}
            @KafkaListener(topics = \"a\") void hear(String message) {}
            @Scheduled(fixedRate = 5) void flush() {}
        }
        class Sender { KafkaTemplate<String, String> kafka; }
        class Nightly implements org.quartz.Job {}",
        "Relay SERVICE MESSAGE_LISTENER MESSAGE_PRODUCER SCHEDULED_TASK
        Sender CLIENT MESSAGE_PRODUCER
        Nightly OTHER SCHEDULED_TASK",
    );
}

#[test]
fn members_take_the_role_of_the_named_type_around_them() {
    let project = Project::new(
        "@org.springframework.stereotype.Service class A {
            int count;
            Runnable task() { return new Runnable() { public void run() {} }; }
            static class Part { void fit() {} }
        }",
    );
    assert_lines(
        project.symbols().filter(|(_, symbol)| symbol.name != "<init>").map(describe),
        "A SERVICE
        A#count SERVICE
        A#task() SERVICE
        A.<anon:1> OTHER
        A.<anon:1>#run() SERVICE
        A.Part OTHER
        A.Part#fit() OTHER",
    );
}

#[test]
fn only_an_application_class_makes_a_deployable() {
    assert!(Project::new("@org.springframework.boot.autoconfigure.SpringBootApplication class A {}").has_application);
    assert!(!Project::new("@org.springframework.context.annotation.Configuration class A {}").has_application);
}
