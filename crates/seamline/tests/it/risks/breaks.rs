//! The code that an edit leaves behind. Each fixture also holds a near twin that must stay out of `breaks`.

use expect_test::{Expect, expect};

use super::listing;
use crate::project::Project;

/// An edit is a file, a text in it, and what replaces that.
#[track_caller]
fn check(files: &str, edits: &[[&str; 3]], expected: &Expect) {
    let project = Project::committed(files);
    for [path, old, new] in edits {
        project.swap(path, old, new);
    }
    expected.assert_eq(&listing(&project.risks(), "breaks"));
}

#[test]
fn a_new_signature_breaks_the_calls_that_were_not_mended() {
    check(
        "
//- Cart.java
class Cart { void add(String item) {} void widen(int by) {} int size() { return 0; } void hide() {} void save() {} }
//- Left.java
class Left {
    void run(Cart cart) { cart.add(\"a\"); cart.widen(1); }
    void count(Cart cart) { int size = cart.size(); }
    void peek(Cart cart) { cart.hide(); }
    void keep(Cart cart) { cart.save(); }
}
//- Half.java
class Half {
    void run(Cart cart) {
        cart.add(\"mended\");
        cart.add(\"missed\");
    }
    void count(Cart cart) { int size = cart.size(); }
}
",
        &[
            ["Cart.java", "String item", "String item, int count"],
            ["Cart.java", "int by", "long by"],
            ["Cart.java", "int size", "long size"],
            ["Cart.java", "void hide", "private void hide"],
            ["Cart.java", "save()", "save() throws java.io.IOException"],
            ["Half.java", "\"mended\"", "\"mended\", 1"],
            ["Half.java", "int size", "long size"],
            ["Half.java", "class Half {", "class Half {\n    void fresh(Cart cart) { cart.add(1, 1); }"],
        ],
        &expect![[r#"
            Half#fresh(Cart):2: broken: its arguments do not fit Cart#add(String,int)
            Half#run(Cart):5: broken: calls Cart#add(String), which is now add(String,int)
            Left#run(Cart):2: broken: calls Cart#add(String), which is now add(String,int)
            Left#peek(Cart):4: broken: calls Cart#hide(), which was void hide(), now private void hide()
            Left#count(Cart):3: may break: calls Cart#size(), which now returns long instead of int
            Left#keep(Cart):5: may break: calls Cart#save(), which now throws IOException
        "#]],
    );
}

#[test]
fn a_call_that_binds_to_another_overload_is_rebound() {
    check(
        "
//- Log.java
class Log { void put(Object any) {} void put(String text) {} void take(long id) {} }
//- User.java
class User {
    void text(Log log) { log.put(\"a\"); }
    void any(Log log) { log.put(log); }
    void small(Log log) { log.take(1); }
    void large(Log log) { log.take(1L); }
}
",
        &[["Log.java", "void put(String text) {}", "void take(int index) {}"]],
        &expect![[r#"
            User#text(Log):2: rebound: now calls Log#put(Object) instead of Log#put(String), which was deleted
            User#small(Log):4: rebound: now calls Log#take(int) instead of Log#take(long)
        "#]],
    );
}

#[test]
fn overriders_and_implementations_follow_their_declarations() {
    check(
        "
//- Store.java
interface Store { void put(String key); void drop(); }
//- Base.java
abstract class Base implements Store { public void drop() {} void hook(int step) {} }
//- Disk.java
class Disk extends Base {
    @Override public void put(String key) {}
    void hook(int step) {}
}
//- Memory.java
class Memory extends Base { @Override public void put(String key) {} }
",
        &[
            ["Store.java", "String key", "String key, int size"],
            ["Memory.java", "String key", "String key, int size"],
            ["Base.java", "int step", "long step"],
        ],
        &expect![[r#"
            Disk:1: broken: does not implement Store#put(String,int)
            Disk#put(String):2: broken: has @Override, and no longer overrides Store#put(String), which is now put(String,int)
            Disk#hook(int):3: may break: no longer overrides Base#hook(int), which is now hook(long)
        "#]],
    );
}

#[test]
fn a_class_that_drops_a_method_or_a_supertype_breaks() {
    check(
        "
//- Base.java
class Base { void shared() {} }
//- Job.java
class Job extends Base implements Runnable { public void run() {} }
//- User.java
class User {
    void job(Job job) { job.shared(); }
    void base(Base base) { base.shared(); }
}
",
        &[["Job.java", "extends Base implements Runnable { public void run() {} }", "implements Runnable { }"]],
        &expect![[r#"
            Job:1: broken: does not implement Runnable#run()
            User#job(Job):2: broken: calls Base#shared(), but Job was class Job extends Base implements Runnable, now class Job implements Runnable
        "#]],
    );
}

#[test]
fn the_users_of_a_deleted_field_or_type_break() {
    check(
        "
//- a/Kinds.java
package a;
public class Kinds {
    public static class Gone { public static void run() {} }
    public enum State { NEW, LOST }
    public static int limit;
}
//- b/User.java
package b;
import a.Kinds;
import a.Kinds.Gone;
class User {
    Gone held;
    void call() { Gone.run(); }
    Object lost() { return Kinds.State.LOST; }
    Object fresh() { return Kinds.State.NEW; }
    int limit() { return Kinds.limit; }
}
//- b/Mended.java
package b;
class Mended { Object lost() { return a.Kinds.State.LOST; } }
",
        &[
            ["a/Kinds.java", "public static class Gone { public static void run() {} }", ""],
            ["a/Kinds.java", ", LOST", ""],
            ["a/Kinds.java", "int limit", "long limit"],
            ["b/Mended.java", "LOST", "NEW"],
        ],
        &expect![[r#"
            b.User:3: broken: imports Kinds.Gone, which was deleted
            b.User#held:5: broken: uses Kinds.Gone, which was deleted
            b.User#call():6: broken: uses Kinds.Gone, which was deleted
            b.User#lost():7: broken: reads Kinds.State#LOST, which was deleted
            b.User#limit():9: may break: reads Kinds#limit, which is now of type long instead of int
        "#]],
    );
}

#[test]
fn generated_members_break_their_callers_too() {
    check(
        "
//- Pet.java
@lombok.Data class Pet { private String name; private int age; }
//- Point.java
record Point(int x) {}
//- Plain.java
class Plain { }
//- User.java
class User {
    String name(Pet pet) { return pet.getName(); }
    int age(Pet pet) { return pet.getAge(); }
    Point point() { return new Point(1); }
    Plain plain() { return new Plain(); }
}
",
        &[
            ["Pet.java", "String name", "String title"],
            ["Point.java", "int x", "int x, int y"],
            ["Plain.java", "{ }", "{ Plain(int size) {} }"],
        ],
        &expect![[r#"
            User#name(Pet):2: broken: calls Pet#getName(), which was deleted
            User#point():4: broken: calls Point#<init>(int), which is now <init>(int,int)
            User#plain():5: broken: calls Plain#<init>(), which is now <init>(int)
        "#]],
    );
}

#[test]
fn an_implementation_that_leaves_its_interface_keeps_its_callers_and_routes() {
    let project = Project::committed(
        r#"//- Totals.java
interface Totals { long sum(); }
//- Ledger.java
class Ledger implements Totals { public long sum() { return 1; } }
//- Api.java
import org.springframework.web.bind.annotation.*;
@RestController class Api { @GetMapping("/total") long total(Totals totals) { return totals.sum(); } }"#,
    );
    project.swap("Ledger.java", "sum()", "sum(int scale)");
    let reply = project.risks();
    assert_eq!(listing(&reply, "callers"), "Api#total(Totals): calls sum at 2\n");
    assert_eq!(listing(&reply, "routes"), "GET /total: total reaches sum in 1 step\n");
}
