//! The report as a pull request's comment, and the gates of `--fail-on`.

use expect_test::expect;

use super::{CART, CART_FILE};
use crate::project::Project;

#[test]
fn a_comment_puts_the_breaks_first() {
    let project = Project::committed(CART);
    let unchanged = project.text(&["risks", "--format", "markdown"]);
    let since = unchanged.strip_prefix("## Seamline: No change ").unwrap();
    assert!(since.starts_with("since HEAD") && since.lines().count() == 1, "{unchanged}");
    project.swap(CART_FILE, "total()", "total(int tax)");
    let output = project.run(&["risks", "--format", "markdown", "--fail-on", "breaks"]);
    assert_eq!((output.status.code(), output.stderr.len()), (Some(1), 0));
    expect![[r#"
        ## Seamline: 1 change since HEAD

        **Result:** Failed on `breaks`: 1 break.

        - **Risk: high.** Why: 1 place will not compile; 1 caller; no test is known to reach it.
        - **Confidence: high.** Why: a fresh index, with no gap that bears on this.

        ### Breaks (1)

        - `Till#pay(Cart)` in `src/main/java/shop/Till.java:3`: broken: calls `Cart#total()`, which is now `total(int)`

        <details><summary>Changes (1)</summary>

        - `Cart#total(int)` in `src/main/java/shop/Cart.java:3`: signature changed, was int `total()`

        </details>

        <details><summary>Callers (1)</summary>

        - `Till#pay(Cart)` in `src/main/java/shop/Till.java:3`: see breaks, at 3

        </details>
    "#]]
    .assert_eq(&String::from_utf8_lossy(&output.stdout).replace(since, "since HEAD\n"));
}

#[test]
fn text_from_the_repository_stays_in_code_spans() {
    let project = Project::committed(CART);
    project.swap(CART_FILE, "public int", "@Deprecated public int");
    project.write("``@team [a](b) #1.sh", "");
    let comment = project.text(&["risks", "--format", "markdown"]);
    assert!(comment.contains("- ``` ``@team [a](b) #1.sh ```: added"), "{comment}");
    assert!(comment.contains("`@Deprecated`") && comment.contains("``` ``@team ``` `[a](b)` `#1.sh`"), "{comment}");
}

#[test]
fn each_gate_closes_on_its_own_finding() {
    let project = Project::committed(CART);
    let closed = || {
        let gates = ["breaks", "high", "medium", "low", "gaps"].into_iter();
        gates.filter(|gate| !project.run(&["risks", "--fail-on", gate]).status.success()).collect::<Vec<_>>()
    };
    assert!(closed().is_empty());
    project.write("src/main/java/shop/Bag.java", "package shop; class Bag {}");
    assert_eq!(closed(), ["low"]);
    project.swap(CART_FILE, "return 1", "return 2");
    assert_eq!(closed(), ["medium", "low"]);
    project.swap(CART_FILE, "total()", "sum()");
    assert_eq!(closed()[..4], ["breaks", "high", "medium", "low"]);
    project.write("deploy.sh", "");
    assert_eq!(closed().len(), 5);
    assert!(project.run(&["risks"]).status.success());
}
