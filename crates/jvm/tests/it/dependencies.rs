//! Which edits to one file make another stale.

use seamline_model::{Dependencies, Export};

use crate::project::Project;

const USER: &str = "//- User.java\nclass User { void f(Child child) { child.take(1); child.each(() -> {}); } }\n";
const BASE: &str = "class Base { void take(long n) {} void spare() {} void each(Task task) {} }
    class Child extends Base {} interface Task { void run(); } class Stranger {}";

fn dependencies(base: &str, file: usize) -> Dependencies {
    Project::bind(&format!("{USER}//- Base.java\n{base}")).files.swap_remove(file).bound.dependencies
}

/// Whether replacing `old` with `new` in the second file calls for binding the first again.
fn is_stale(old: &str, new: &str) -> bool {
    assert!(BASE.contains(old));
    let uses = dependencies(BASE, 0).uses;
    let (before, after) = (dependencies(BASE, 1).exports, dependencies(&BASE.replace(old, new), 1).exports);
    let mut changed = before.iter().chain(&after).filter(|export| !before.contains(export) || !after.contains(export));
    changed.any(|export| {
        let uses_member = |member| uses.contains(&member) || uses.contains(&Export::every_member(export.owner));
        uses.contains(&export.owner) && export.member.is_none_or(uses_member)
    })
}

#[test]
fn edits_that_can_change_a_binding() {
    assert!(is_stale("long n", "int n"));
    assert!(is_stale("extends Base {}", "extends Base { void take(int n) {} }"));
    assert!(is_stale("extends Base", ""));
    assert!(is_stale("void run();", "void run(); void stop();"));
}

#[test]
fn edits_that_cannot() {
    assert!(!is_stale("void spare() {}", "\n\nvoid spare() { take(2); }"));
    assert!(!is_stale("void spare()", "int spare(int n)"));
    assert!(!is_stale("class Stranger {}", "class Stranger { void take(int n) {} }"));
}
