//! `search`: its tables, filters, ranking and snippets.

use expect_test::expect;
use serde_json::{Value, json};

use crate::project::{Project, strings};

const BILLING: &str = "
//- src/main/java/Invoice.java
class Invoice {
    private long lateFee;
    long getLateFee() { return lateFee; }
    void setLateFee(long lateFee) { this.lateFee = lateFee; }
}
//- src/main/java/Billing.java
@org.springframework.stereotype.Service
class Billing {
    /** Adds a fee to an invoice that is overdue. */
    void chargeLateFee(Invoice invoice, int days) {
        if (days <= 0) {
            return;
        }
        invoice.setLateFee(days * 50L);
    }
    void remind(String customer) {}
    void archive(String year) {}
    void print(String paper) {}
    void close(String month) {}
    void audit(String clerk) {}
    void sum(String column) {}
}
//- src/test/java/BillingTest.java
class BillingTest { void lateFee() { new Billing().chargeLateFee(new Invoice(), 1); } }
//- src/main/resources/db/migration/V1.sql
CREATE TABLE ledger (id BIGINT, late_fee BIGINT);
//- src/main/resources/application.yml
dunning:
  late-fee: 50
";

fn files(reply: &Value) -> Vec<&str> {
    let mut files: Vec<_> =
        strings(&reply["results"], "/file").into_iter().filter_map(|it| it.rsplit('/').next()).collect();
    files.sort_unstable();
    files.dedup();
    files
}

#[test]
fn logic_comes_before_accessors_and_tests_come_last() {
    let project = Project::new(BILLING);
    project.check(
        &["search", "late fee", "--limit", "1"],
        &expect![[r#"
            4 hits [complete, generation 1]
            src/main/java/Billing.java
              4 Billing#chargeLateFee(Invoice,int)
                3: /** Adds a fee to an invoice that is overdue. */
                4: void chargeLateFee(Invoice invoice, int days) {
                8: invoice.setLateFee(days * 50L);
            3 more: set offset=1, or a higher limit
            omitted tests: 1 (set include_tests)
            note: Ranked by words alone. To search by meaning too, run `seamline model pull` (90 MB, once).
        "#]],
    );
    let reply = project.call("search", &json!({"query": "late fee", "include_tests": true, "hybrid": true}));
    assert_eq!(strings(&reply["results"], "/fqn").last(), Some(&"BillingTest#lateFee()"));
    let reply = project.call("search", &json!({"query": "getLateFee"}));
    assert_eq!(reply["results"][0]["fqn"], "Invoice#getLateFee()");
}

#[test]
fn tables_and_filters_apply_before_paging() {
    let project = Project::new(BILLING);
    for (mut arguments, found) in [
        (json!({"table": "sql", "limit": 1}), vec!["V1.sql"]),
        (json!({"table": "yaml", "limit": 1}), vec!["application.yml"]),
        (json!({"table": "java"}), vec!["Billing.java", "Invoice.java"]),
        (json!({"table": "all", "limit": 20}), vec!["Billing.java", "Invoice.java", "V1.sql", "application.yml"]),
        (json!({"path_contains": "Invoice", "limit": 1}), vec!["Invoice.java"]),
        (json!({"filter": {"exclude_roles": ["SERVICE"]}, "limit": 1}), vec!["Invoice.java"]),
        (json!({"filter": {"annotation": "Service"}}), vec!["Billing.java"]),
    ] {
        arguments["query"] = "late fee".into();
        assert_eq!(files(&project.call("search", &arguments)), found, "{arguments}");
    }
    project.check(
        &["search", "ledger"],
        &expect![[r#"
            0 hits [empty_verified, generation 1]
            note: Ranked by words alone. To search by meaning too, run `seamline model pull` (90 MB, once).
            try: search {"query":"ledger","table":"all"} (1 hit in other tables)
        "#]],
    );
    project.check(
        &["search", "overdue", "--include-source"],
        &expect![[r#"
            1 hit [complete, generation 1]
            src/main/java/Billing.java
              4 Billing#chargeLateFee(Invoice,int)
                3: /** Adds a fee to an invoice that is overdue. */
                4: void chargeLateFee(Invoice invoice, int days) {
                5:     if (days <= 0) {
                6:         return;
                7:     }
                8:     invoice.setLateFee(days * 50L);
                9: }
            note: Ranked by words alone. To search by meaning too, run `seamline model pull` (90 MB, once).
        "#]],
    );
}

#[test]
fn a_query_is_text_and_never_syntax() {
    let project = Project::new(BILLING);
    for query in ["fee AND \"", "NEAR(fee", "name:fee*", "fee'; DROP TABLE chunks; --", "*"] {
        let reply = project.call("search", &json!({"query": query}));
        assert_eq!((&reply["success"], reply["total"] == 0), (&json!(true), query == "*"), "{query}");
    }
}
