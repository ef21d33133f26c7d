//! `find`, `describe` and `neighbors` on indexed source.

use std::fmt::Write;

use expect_test::expect;
use serde_json::{Value, json};

use crate::project::{Project, strings};

const LIBRARY: &str = "
//- src/main/java/lib/Desk.java
package lib;
import org.springframework.web.bind.annotation.*;
@RestController
class Desk {
    private final Loans loans;
    Desk(Loans loans) { this.loans = loans; }
    @PostMapping(\"/loans/{isbn}\")
    String lend(String isbn) {
        loans.open(isbn);
        loans.open(isbn.trim());
        return mystery.get().lookUp(isbn);
    }
}
//- src/main/java/lib/Loans.java
package lib;
interface Loans { void open(String isbn); }
abstract class Audited implements Loans { public abstract void open(String isbn); }
//- src/main/java/lib/StoredLoans.java
package lib;
@org.springframework.stereotype.Service
class StoredLoans extends Audited {
    Books books;
    public void open(String isbn) { books.findById(isbn); }
    void renew(String isbn) { open(isbn); }
}
//- src/main/java/lib/Books.java
package lib;
interface Books extends org.springframework.data.repository.CrudRepository<Object, String> {}
//- src/test/java/lib/LoansTest.java
package lib;
class LoansTest { void renews(StoredLoans loans) { loans.renew(\"1\"); } }
";

fn callees(project: &Project, id: &str, mut arguments: Value) -> Value {
    let common = [("ids", id), ("direction", "out"), ("edge_types", "CALLS")];
    arguments.as_object_mut().expect("an object").extend(common.map(|(key, value)| (key.to_owned(), value.into())));
    project.call("neighbors", &arguments)
}

#[test]
fn callers_through_overridden_declarations_follow_the_direct_ones() {
    let project = Project::new(LIBRARY);
    project.check(
        &["callers", "StoredLoans#open"],
        &expect![[r#"
        2 callers (3 calls) of StoredLoans#open(String) [complete, generation 1]
        src/main/java/lib/StoredLoans.java
          6 StoredLoans#renew(String) at 6
        through Loans#open(String):
        src/main/java/lib/Desk.java
          7 Desk#lend(String) (handler) at 9,10
    "#]],
    );
    let reply =
        project.call("neighbors", &json!({"ids": "StoredLoans#open", "direction": "in", "edge_types": "CALLS"}));
    assert_eq!(strings(&reply["results"], "/attrs/row_kind"), ["resolved", "dispatch", "dispatch"]);
    let summary = &project.call("describe", &json!({"id": "StoredLoans#open"}))["record"]["edge_summary"];
    assert_eq!(summary["CALLS"]["in"], reply["total"]);
}

#[test]
fn no_callers_is_never_said_without_its_caveats() {
    let project = Project::new(LIBRARY);
    project.check(
        &["callers", "Desk#lend"],
        &expect![[r#"
        0 callers of Desk#lend(String) [empty_verified, generation 1]
        note: `lend` is an entry point (handler): the web framework calls it, whatever callers are listed.
    "#]],
    );
    project.check(
        &["callers", "renew"],
        &expect![[r#"
        0 callers of StoredLoans#renew(String) [complete, generation 1]
        omitted tests: 1 (set include_tests)
    "#]],
    );
    project.check(
        &["callers", "renew", "--include-tests"],
        &expect![[r#"
        1 caller of StoredLoans#renew(String) [complete, generation 1]
        src/test/java/lib/LoansTest.java
          2 LoansTest#renews(StoredLoans) (test) at 2
    "#]],
    );
    project.check(
        &["callers", "Loans"],
        &expect![[r#"
        0 callers of Loans [complete, generation 1]
        omitted edges of members: 2 (they belong to the type's members: pass those as ids)
        try: neighbors {"ids":["sym:b52e7f69790058"],"direction":"out","edge_types":["DECLARES"]} (list its members)
    "#]],
    );
    project.check(&["neighbors", "Desk#lend", "--direction", "in", "--edge-types", "EXPOSES"], &expect![[r#"
        0 EXPOSES edges into Desk#lend(String) [empty_verified, generation 1]
        try: neighbors {"ids":["sym:0823a7799b85ed"],"direction":"out","edge_types":["EXPOSES"]} (EXPOSES goes from a member to a route)
    "#]]);
}

#[test]
fn callees_come_in_source_order_and_can_be_folded_and_filtered() {
    let project = Project::new(LIBRARY);
    project.check(
        &["callees", "Desk#lend", "--include-unresolved"],
        &expect![[r#"
            2 callees (3 calls) of Desk#lend(String) [partial, generation 1]
            call lines are in src/main/java/lib/Desk.java
            src/main/java/lib/Loans.java
              2 Loans#open(String) at 9,10
            (library)
              String#trim() at 10
            (unresolved)
              mystery.get() at 11
              mystery.get().lookUp(_) at 11
            gaps:
            src/main/java/lib/Desk.java
              11 unresolved call mystery.get() (phantom_unresolved_receiver)
              11 unresolved call mystery.get().lookUp(_) (chained_receiver)
        "#]],
    );
    let (open, trim) = ("lib.Loans#open(String)", "java.lang.String#trim()");
    let all = callees(&project, "Desk#lend", json!({"include_unresolved": true}));
    assert_eq!(strings(&all["results"], "/other/fqn"), [open, open, trim]);
    assert!(strings(&all["results"], "/other/id").last().unwrap().starts_with("ucs:"));
    let folded = callees(&project, "Desk#lend", json!({"dedup_calls": true}));
    assert_eq!(folded["results"][0]["attrs"]["call_site_lines"], json!([9, 10]));
    let filtered = callees(&project, "Desk#lend", json!({"filter": {"fqn_prefix": "java."}, "limit": 1}));
    assert_eq!(strings(&filtered["results"], "/other/fqn"), [trim]);
    let none = callees(&project, "Desk#lend", json!({"edge_filter": {"exclude_strategies": ["import_map"]}}));
    assert_eq!(none["results"], json!([]));
}

#[test]
fn an_inherited_library_method_takes_the_role_of_its_receiver() {
    let project = Project::new(LIBRARY);
    let reply = callees(&project, "StoredLoans#open", json!({"edge_filter": {"callee_declaring_role": "REPOSITORY"}}));
    assert_eq!(strings(&reply["results"], "/attrs/receiver_type"), ["lib.Books"]);
    assert_eq!(strings(&reply["results"], "/other/declaring_role"), ["REPOSITORY"]);
    project.check(
        &["callees", "StoredLoans#open"],
        &expect![[r#"
            1 callee of StoredLoans#open(String) [complete, generation 1]
            call lines are in src/main/java/lib/StoredLoans.java
            src/main/java/lib/Books.java
              2 Books#findById(ID) (inherited) at 5
        "#]],
    );
    project.check(
        &["callers", "Books#findById"],
        &expect![[r#"
        1 caller of Books#findById(ID) [complete, generation 1]
        src/main/java/lib/StoredLoans.java
          5 StoredLoans#open(String) at 5
    "#]],
    );
}

#[test]
fn a_batch_is_paged_as_one_list() {
    let project = Project::new(LIBRARY);
    let arguments = json!({"ids": ["Loans", "Desk"], "direction": "out", "edge_types": "DECLARES", "limit": 2});
    let reply = project.call("neighbors", &arguments);
    assert_eq!(strings(&reply["results"], "/other/fqn"), ["lib.Loans#open(String)", "lib.Desk#loans"]);
    assert_eq!((&reply["total"], &reply["next_offset"]), (&json!(4), &json!(2)));
}

#[test]
fn describe_shows_a_node_with_its_edges_and_source() {
    let project = Project::new(LIBRARY);
    project.check(
        &["describe", "Desk"],
        &expect![[r#"
            class lib.Desk sym:4006405d5b2085 [complete, generation 1]
            src/main/java/lib/Desk.java:3-13
            @RestController class Desk
            role CONTROLLER
            in: ANNOTATES 1
            out: INJECTS 1, DECLARES 3, DECLARES.EXPOSES 1
        "#]],
    );
    project.check(
        &["describe", "Desk#lend", "--include-source"],
        &expect![[r#"
            method lib.Desk#lend(String) sym:0823a7799b85ed [complete, generation 1]
            src/main/java/lib/Desk.java:7-12
            in a CONTROLLER
            in: DECLARES 1, ANNOTATES 1
            out: CALLS 3, EXPOSES 1, REFERENCES 1, READS_FIELD 1, RETURNS_TYPE 1
            unresolved: mystery.get() at 11, mystery.get().lookUp(_) at 11
            7: @PostMapping("/loans/{isbn}")
            8: String lend(String isbn) {
            9:     loans.open(isbn);
            10:     loans.open(isbn.trim());
            11:     return mystery.get().lookUp(isbn);
            12: }
            note: `lend` is an entry point (handler): the web framework calls it, whatever callers are listed.
        "#]],
    );
    project.check(
        &["describe", "POST /loans/{}"],
        &expect![[r#"
        route POST /loans/{isbn} route:15c552fe68ef8a [complete, generation 1]
        src/main/java/lib/Desk.java:7-12
        spring_mvc
        in: EXPOSES 1
    "#]],
    );
    let record = &project.call("describe", &json!({"id": "Desk#lend"}))["record"];
    assert_eq!(
        [&record["role"], &record["declaring_role"], &record["data"]["package"]],
        ["OTHER", "CONTROLLER", "lib"]
    );
}

#[test]
fn find_lists_by_attributes() {
    let project = Project::new(LIBRARY);
    for (filter, found) in [
        (json!({"role": "CONTROLLER"}), vec!["lib.Desk"]),
        (json!({"symbol_kind": "interface", "exclude_roles": ["REPOSITORY"]}), vec!["lib.Loans"]),
        (json!({"annotation": "PostMapping"}), vec!["lib.Desk#lend(String)"]),
        (json!({"declaring_role": "SERVICE", "symbol_kinds": ["field"]}), vec!["lib.StoredLoans#books"]),
        (json!({"fqn_prefix": "lib.Loans"}), vec!["lib.Loans", "lib.Loans#open(String)"]),
    ] {
        let reply = project.call("find", &json!({"kind": "symbol", "filter": filter}));
        assert_eq!(strings(&reply["results"], "/fqn"), found, "{filter}");
    }
    project.check(
        &["find", "route"],
        &expect![[r#"
        1 route [complete, generation 1]
        src/main/java/lib/Desk.java
          7 POST /loans/{isbn} -> Desk#lend(String)
    "#]],
    );
    project.check(
        &["find", "symbol", "--symbol-kind", "class", "--limit", "2"],
        &expect![[r#"
        3 symbols [complete, generation 1]
        src/main/java/lib/Loans.java
          3 Audited
        src/main/java/lib/Desk.java
          3 Desk (CONTROLLER)
        1 more: set offset=2, or a higher limit
        omitted tests: 1 (set include_tests)
    "#]],
    );
}

#[test]
fn a_default_reply_fits_its_budget_and_its_pages_cover_every_row() {
    let (package, mut methods) = ("very_long_name.".repeat(8) + "end", String::new());
    for number in 0..60 {
        writeln!(methods, "void caller{number}() {{ target(); {} }}", "int a; ".replace('a', &"x".repeat(180)))
            .unwrap();
    }
    let project =
        Project::new(&format!("//- Wide.java\npackage {package};\nclass Wide {{\nvoid target() {{}}\n{methods}}}"));
    let (mut offset, mut callers) = (json!(0), Vec::new());
    while !offset.is_null() {
        let arguments = json!({"ids": "target", "direction": "in", "edge_types": "CALLS", "offset": offset});
        let mut reply = project.call("neighbors", &arguments);
        assert!(reply.to_string().len() <= 10_000 && reply["outcome"] == "complete");
        assert!(offset != 0 || reply["omitted"][0]["what"] == "results");
        callers.extend(strings(&reply["results"], "/other/fqn").into_iter().map(str::to_owned));
        offset = reply["next_offset"].take();
    }
    let whole =
        project.call("neighbors", &json!({"ids": "target", "direction": "in", "edge_types": "CALLS", "limit": 99}));
    assert_eq!(
        (callers.len(), &callers),
        (60, &strings(&whole["results"], "/other/fqn").into_iter().map(str::to_owned).collect())
    );

    let described = project.call("describe", &json!({"id": "Wide", "include_source": true}));
    assert!(described.to_string().len() <= 10_000 && described["omitted"][0]["what"] == "source_lines");
}
