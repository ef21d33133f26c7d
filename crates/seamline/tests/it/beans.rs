//! The `beans` of `INJECTS` edges.

use expect_test::{Expect, expect};
use serde_json::json;

use crate::project::{Project, sections, strings};

const PRELUDE: &str = "package p; import java.util.*; import org.springframework.stereotype.*; \
    import org.springframework.beans.factory.annotation.*; import org.springframework.context.annotation.*; \
    import org.springframework.boot.autoconfigure.*; import org.springframework.boot.autoconfigure.condition.*;\n";

fn project(files: &str) -> Project {
    let with_prelude =
        |(path, text): (_, String)| (path, if text.starts_with('<') { text } else { [PRELUDE, &text].concat() });
    Project::of(sections(files).into_iter().map(with_prelude).collect())
}

#[track_caller]
fn check(files: &str, expected: &Expect) {
    let records = project(files).export();
    let name = |id: &str| records.iter().find(|node| node["id"] == id).and_then(|node| node["fqn"].as_str());
    let mut lines = Vec::new();
    for edge in records.iter().filter(|record| record["edge_type"] == "INJECTS") {
        let beans: Vec<_> = strings(&edge["beans"], "").into_iter().filter_map(name).collect();
        let point = edge["field_or_param"].as_str().unwrap_or_default();
        lines.push(format!("{point}: [{}]\n", beans.join(", ").replace("p.", "")));
    }
    expected.assert_eq(&lines.concat());
}

#[test]
fn a_qualifier_beats_primary_which_beats_the_name() {
    check(
        r#"//- A.java
interface Shipper {}
abstract class Wheeled implements Shipper {}
@Component @Primary class Rail extends Wheeled {}
@Component("lorry") class Road extends Wheeled {}
@Qualifier @interface Fast { int level(); }
@Component @Fast(level = 1) class Air implements Shipper {}
class Unregistered implements Shipper {}
interface Store {}
@Component class Cold implements Store {}
@Component class Dry implements Store {}
@Service @lombok.RequiredArgsConstructor class A {
    @Autowired Shipper air;
    @Autowired @Qualifier("lorry") Shipper qualified;
    @Autowired @Fast(level = 1) Shipper custom;
    @Autowired @Fast(level = 2) Shipper noSuchLevel;
    @jakarta.annotation.Resource Shipper lorry;
    @jakarta.annotation.Resource(name = "air") Shipper resource;
    @jakarta.inject.Inject @jakarta.inject.Named("air") Shipper named;
    @Qualifier("lorry") final Shipper lombok;
    @Autowired Map<String, Shipper> all;
    @Autowired Optional<Shipper> optional;
    @Autowired Store dry;
    @Autowired Store either;
    @Autowired @Qualifier("cold") void set(Store setter) {}
}"#,
        &expect![[r#"
            air: [Rail]
            qualified: [Road]
            custom: [Air]
            noSuchLevel: []
            lorry: [Road]
            resource: [Air]
            named: [Air]
            lombok: [Road]
            all: [Air, Rail, Road]
            optional: [Rail]
            dry: [Dry]
            either: [Cold, Dry]
            setter: [Cold]
        "#]],
    );
}

#[test]
fn bean_methods_supply_and_receive() {
    check(
        r#"//- A.java
import org.springframework.web.client.RestTemplate;
import org.springframework.cloud.client.loadbalancer.LoadBalanced;
interface Clock {}
class Quartz implements Clock {}
@Configuration class Setup {
    @Bean({"base", "alias"}) Quartz quartz() { return null; }
    @Bean @Primary Clock cached(Clock decorated) { return null; }
    @Bean RestTemplate plain() { return null; }
    @Bean @LoadBalanced RestTemplate balanced() { return null; }
    Clock notABean() { return null; }
}
@Service class A {
    @Autowired Clock usual;
    @Autowired @Qualifier("alias") Clock aliased;
    @Autowired @LoadBalanced RestTemplate http;
    @Autowired javax.sql.DataSource fromALibrary;
}"#,
        &expect![[r#"
            decorated: [Setup#quartz()]
            usual: [Setup#cached(Clock)]
            aliased: [Setup#quartz()]
            http: [Setup#balanced()]
            fromALibrary: []
        "#]],
    );
}

#[test]
fn generated_beans_conditions_and_type_arguments() {
    check(
        r#"//- A.java
interface Owners extends org.springframework.data.jpa.repository.JpaRepository<A, Long> {}
@org.springframework.cloud.openfeign.FeignClient("vets") interface Vets {}
@Component class VetsFallback implements Vets {}
@Repository interface Dao {}
@Repository class JdbcDao implements Dao {}
interface Mailer {}
@Component @Primary @Profile("dev") class Fake implements Mailer {}
@Component class Smtp implements Mailer {}
@Component @ConditionalOnMissingBean class Silent implements Mailer {}
interface Handler<T> {}
@Component class OfText implements Handler<String> {}
@Component class OfLong implements Handler<Long> {}
@Component class Composite implements Handler<Void> { @Autowired List<Handler<?>> others; }
@Service class A {
    @Autowired Owners owners;
    @Autowired Vets vets;
    @Autowired Dao dao;
    @Autowired Mailer mailer;
    @Autowired Handler<Long> handler;
}"#,
        &expect![[r#"
            others: [OfText, OfLong]
            owners: [Owners]
            vets: [Vets]
            dao: [JdbcDao]
            mailer: [Fake, Smtp]
            handler: [OfLong]
        "#]],
    );
}

#[test]
fn each_service_has_its_own_container() {
    let pom = |name: &str, dependencies: &str| {
        format!(
            "//- {name}/pom.xml\n<project><groupId>g</groupId><artifactId>{name}</artifactId><version>1</version>\
             <dependencies>{dependencies}</dependencies></project>\n"
        )
    };
    let on_lib = "<dependency><groupId>g</groupId><artifactId>lib</artifactId><version>1</version></dependency>";
    let sources = "//- lib/src/main/java/Lib.java
interface Port {}
@Component class Lib { @Autowired Port shared; }
//- one/src/main/java/One.java
@SpringBootApplication class One { @Autowired Port inOne; }
@Component @Primary class First implements Port {}
@Component class Spare implements Port {}
//- one/src/test/java/Stub.java
@Component @Primary class Stub implements Port {}
//- two/src/main/java/Two.java
@SpringBootApplication class Two { @Autowired Port inTwo; }
@Component class Second implements Port {}";
    check(
        &[&pom("lib", ""), &pom("one", on_lib), &pom("two", on_lib), sources].concat(),
        &expect![[r#"
        shared: [First, Second]
        inOne: [First]
        inTwo: [Second]
    "#]],
    );
}

#[test]
fn a_reply_names_the_beans_as_they_are_now() {
    let project = project(
        "//- A.java\ninterface Port {} @Service class A { A(Port port) {} }\n\
         //- B.java\n@Component class B implements Port {}",
    );
    let beans = || {
        let reply = project.call("neighbors", &json!({ "ids": "p.A", "direction": "out", "edge_types": "INJECTS" }));
        reply["results"][0]["attrs"]["beans"].clone()
    };
    assert_eq!(beans(), json!(["p.B"]));
    project.write("C.java", [PRELUDE, "@Component @Primary class C implements Port {}"].concat());
    assert_eq!(beans(), json!(["p.C"]));
}
