//! `trace`: dispatch, pruning, budgets and service boundaries.

use std::fmt::Write;

use expect_test::expect;
use serde_json::{Value, json};

use crate::project::{Project, strings};

const PRELUDE: &str = "package p; import org.springframework.stereotype.*; \
    import org.springframework.beans.factory.annotation.*; import org.springframework.context.annotation.*;\n";

fn project(code: &str) -> Project {
    Project::of(vec![("A.java", [PRELUDE, code].concat())])
}

/// The nodes that a trace shows, sorted and without their package.
#[track_caller]
fn reached(project: &Project, arguments: &Value) -> String {
    let reply = project.call("trace", arguments);
    let nodes = reply["nodes"].as_object().unwrap_or_else(|| panic!("{reply}")).values();
    let mut names: Vec<_> = nodes.filter_map(|node| node["fqn"].as_str()).map(|fqn| fqn.replace("p.", "")).collect();
    names.sort();
    names.join(" ").replace("()", "")
}

const SHIPPERS: &str = r#"interface Shipper { void ship(); }
@Component @Primary class Rail implements Shipper { public void ship() {} }
@Component class Road implements Shipper { public void ship() {} }
class Air implements Shipper { public void ship() {} }
@Configuration class Setup { @Bean Shipper fast() { return new Air(); } }
@Service class A {
    @Autowired Shipper usual;
    @Autowired @Qualifier("fast") Shipper urgent;
    final Shipper slow;
    A(@Qualifier("road") Shipper given) { slow = given; }
    void primary() { usual.ship(); }
    void qualified() { this.slow.ship(); }
    void made() { Runnable later = urgent::ship; }
    void any(Shipper usual) { usual.ship(); }
}"#;

#[test]
fn a_call_on_an_injected_field_goes_to_its_beans() {
    let project = project(SHIPPERS);
    let out = |id| reached(&project, &json!({"ids": id}));
    assert_eq!(out("A#primary"), "A#primary Rail#ship");
    assert_eq!(out("A#qualified"), "A#qualified Road#ship");
    assert_eq!(out("A#made"), "A#made Air#ship");
    assert_eq!(out("A#any"), "A#any(Shipper) Air#ship Rail#ship Road#ship");
    assert_eq!(out("Shipper#ship"), "Air#ship Rail#ship Road#ship Shipper#ship");
    let callers = reached(&project, &json!({"ids": "Road#ship", "direction": "in"}));
    assert_eq!(callers, "A#any(Shipper) A#qualified Road#ship");
}

#[test]
fn a_call_on_a_subtype_leaves_its_siblings_out() {
    let project = project(
        "abstract class Job { void run() { step(); } abstract void step(); void end() {} }
        abstract class Batch extends Job {}
        class Nightly extends Batch { void step() {} void end() { super.end(); } }
        class Mail extends Job { void step() {} void end() {} }
        class A {
            void batch(Batch job) { job.step(); }
            void mail(Mail job) { job.run(); }
        }",
    );
    assert_eq!(reached(&project, &json!({"ids": "A#batch"})), "A#batch(Batch) Nightly#step");
    assert_eq!(reached(&project, &json!({"ids": "A#mail"})), "A#mail(Mail) Job#run Mail#step");
    assert_eq!(reached(&project, &json!({"ids": "Nightly#end"})), "Job#end Nightly#end");
    let callers = reached(&project, &json!({"ids": "Nightly#step", "direction": "in"}));
    assert_eq!(callers, "A#batch(Batch) Job#run Nightly#step");
}

#[test]
fn each_direction_can_have_its_own_edge_types() {
    let project = project(
        "class Base {} class Heir extends Mid {} class Mid extends Base { void run() {} } class User { Mid mid; }",
    );
    let both = |more: Value| {
        let mut arguments = json!({"ids": "Mid", "direction": "both", "edge_types": "EXTENDS", "max_depth": 1});
        arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        reached(&project, &arguments)
    };
    assert_eq!(both(json!({})), "Base Heir Mid");
    assert_eq!(both(json!({"in_edge_types": "TYPE_OF"})), "Base Mid User#mid");
    assert_eq!(both(json!({"out_edge_types": "DECLARES"})), "Heir Mid Mid#<init> Mid#run");
}

#[test]
fn tests_are_counted_unless_they_are_asked_for() {
    let project = project("class A { void run() { work(); } void work() {} }");
    project.write("src/test/java/p/ATest.java", "package p; class ATest { void works() { new A().work(); } }");
    let mut arguments = json!({"ids": "A#work", "direction": "in"});
    assert_eq!(reached(&project, &arguments), "A#run A#work");
    assert_eq!(strings(&project.call("trace", &arguments)["omitted"], "/what"), ["tests"]);
    arguments["include_tests"] = true.into();
    assert_eq!(reached(&project, &arguments), "A#run A#work ATest#works");
}

const LAYERS: &str = "class Row { int id; int getId() { return id; } }
interface Rows extends org.springframework.data.repository.CrudRepository<Row, Long> {}
class Logger { void info(String text) { System.out.println(text); } }
@Service class Facade { Store store; void pass() { store.keep(); } }
@Service class Store {
    Rows rows; Logger log;
    void keep() {
        log.info(\"x\".trim());
        rows.save(new Row()).getId();
        check();
    }
    void check() {}
}
@Controller class Api { Facade facade; void post() { facade.pass(); } }";

#[test]
fn noise_is_counted_and_wrappers_are_folded() {
    let project = project(LAYERS);
    project.check(
        &["trace", "Api#post"],
        &expect![[r#"
        3 steps out of Api#post() [complete, generation 1]
        Api#post() A.java:15
          Store#keep() A.java:8 at 15; through Facade#pass()
            Rows#save(S) (REPOSITORY) A.java:3 at 10
            Store#check() A.java:13 at 11
        omitted minor calls: 4 (include accessors, logging, library)
    "#]],
    );
    project.check(
        &["trace", "Store#keep", "--direction", "both", "--no-collapse-trivial"],
        &expect![[r#"
        4 steps around Store#keep() [complete, generation 1]
        Store#keep() A.java:8
          -> Rows#save(S) (REPOSITORY) A.java:3 at 10
          -> Store#check() A.java:13 at 11
          <- Facade#pass() A.java:5 at 5
            <- Api#post() A.java:15 at 15
        omitted minor calls: 4 (include accessors, logging, library)
    "#]],
    );
    project.check(
        &["trace", "Rows", "--direction", "in", "--include-source", "--max-depth", "1"],
        &expect![[r#"
        2 steps into Rows [complete, generation 1]
        Rows (REPOSITORY) A.java:3
          Rows#save(S) (REPOSITORY) A.java:3
            Store#keep() A.java:8 at 10; +1 deeper
              | 8: void keep() {
              | 9:     log.info("x".trim());
              | 10:     rows.save(new Row()).getId();
              | 11:     check();
              | 12: }
        omitted deeper nodes: 1 (raise max_depth, or trace from a leaf)
    "#]],
    );
    let folded = |mut arguments: Value| {
        arguments["ids"] = "Api#post".into();
        project.call("trace", &arguments)["stats"]["edges_collapsed_trivial"].clone()
    };
    assert_eq!(folded(json!({})), 1);
    assert_eq!(folded(json!({"trivial_roles": ["OTHER"]})), 0);
    assert_eq!(folded(json!({"trivial_chain_min_length": 3})), 0);
    let all = reached(
        &project,
        &json!({"ids": "Store#keep", "fan_out_cap": 0, "include": ["accessors", "logging", "library"]}),
    );
    assert!(["Row#getId", "Logger#info", "String#trim"].iter().all(|name| all.contains(name)), "{all}");
}

#[test]
fn roles_prune_filter_and_rank() {
    let project = project(LAYERS);
    assert_eq!(reached(&project, &json!({"ids": "Api#post", "prune_roles": "SERVICE"})), "Api#post Facade#pass");
    let no_repositories = json!({"ids": "Store#keep", "filter": {"exclude_roles": ["REPOSITORY"]}});
    assert_eq!(reached(&project, &no_repositories), "Store#check Store#keep");
    let services = json!({"ids": "Store#keep", "edge_filter": {"callee_declaring_role": "SERVICE"}});
    assert_eq!(reached(&project, &services), "Store#check Store#keep");
    let capped = project.call("trace", &json!({"ids": "Store#keep", "fan_out_cap": 1}));
    assert_eq!(strings(&capped["tree"][0]["children"], "/edge_from_parent/attrs/receiver_type"), ["p.Rows"]);
    assert_eq!(capped["tree"][0]["pruned"]["fan_out"], 1);
}

#[test]
fn leaves_are_ranked_as_asked() {
    let project = project(
        "@Service class S { void far() {} }
        class A { void start() { near(); on(); } void near() {} void on() { new S().far(); } }",
    );
    let best = |rank_by| {
        let reply = project.call("trace", &json!({"ids": "A#start", "rank_by": rank_by, "max_paths": 1}));
        strings(&reply["ranked_leaves"], "/id").iter().map(|id| reply["nodes"][id]["fqn"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(best("default"), ["p.S#far()"]);
    assert_eq!(best("shortest_first"), ["p.A#near()"]);
}

#[test]
fn every_budget_counts_what_it_cut() {
    let mut code = "class A {\n".to_owned();
    for n in 0..400 {
        let calls = (1..=4).map(|k| format!("m{}();", (n * 4 + k) % 400)).collect::<Vec<_>>().join(" ");
        writeln!(code, "void m{n}() {{ {calls} }}").unwrap();
    }
    let project = project(&(code + "}"));
    let cut = |reply: &Value, what: &str| {
        reply["omitted"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["what"] == what)
            .map(|it| it["count"].as_u64().unwrap())
    };
    let reply = project.call("trace", &json!({"ids": "A#m0", "max_depth": 9}));
    assert!(reply.to_string().len() <= 10_000);
    assert_eq!(reply["nodes"].as_object().unwrap().len() as u64 + cut(&reply, "nodes").unwrap(), 400);
    assert!(project.text(&["trace", "A#m0", "--max-depth", "9", "--include-source"]).len() <= 10_000);
    let all = project.call("trace", &json!({"ids": "A#m0", "max_depth": 9, "limit": 1000}));
    assert_eq!(all["nodes"].as_object().unwrap().len(), 400);
    assert_eq!(cut(&project.call("trace", &json!({"ids": "A#m0", "max_depth": 1})), "deeper_nodes"), Some(16));

    let small = project.call("trace", &json!({"ids": "A#m0", "max_nodes_discovered": 10}));
    assert_eq!((&small["stats"]["total_nodes_discovered"], &small["stats"]["budget_hit"]), (&json!(10), &json!(true)));
    let stretched = project.call("trace", &json!({"ids": "A#m0", "max_nodes_discovered": 10, "min_result_nodes": 15}));
    assert_eq!(stretched["stats"]["nodes_after_pruning"], 20);
}

#[test]
fn only_a_call_that_could_reach_the_project_is_a_gap() {
    let project = project(
        "class A { void idle() {} void sure() { lost().other(); } void unsure() { lost().idle(); } }
        class B { void start() { new A().unsure(); } }",
    );
    let outcome = |id| project.call("trace", &json!({"ids": id}))["outcome"].clone();
    assert_eq!([outcome("A#idle"), outcome("B#start"), outcome("A#gone")], ["empty_verified", "partial", "error"]);
    assert_ne!(outcome("A#sure"), "partial");
}

#[test]
fn a_trace_stops_at_a_service_unless_told_to_cross() {
    let shop = Project::shop();
    shop.check(&["trace", "orders", "--direction", "in"], &expect![[r#"
        3 steps into orders [complete, generation 1]
        GET /orders/{id}; handler OrderController#find(long) orders/src/main/java/com/example/shop/orders/OrderController.java:31
          HTTP [notifications] OrdersClient#fetch(long) notifications/src/main/java/com/example/shop/notifications/OrdersClient.java:19 at 20; boundary
          HTTP [web] OrdersApi::find web/src/orders.ts:9 at 10; boundary
        DELETE /orders/{id}; handler OrderController#cancel(long) OrderController.java:41
          HTTP [web] OrdersApi::cancel orders.ts:14 at 15; boundary
        omitted service boundaries: 3 (set cross_service)
        omitted tests: 1 (set include_tests)
        note: Not listed, since they lead nowhere: 2 routes.
    "#]]);
    shop.check(&["trace", "orders", "--cross-service"], &expect![[r#"
        26 steps out of orders [complete, generation 1]
        POST /orders
          OrderController#place(PlaceOrderRequest) orders/src/main/java/com/example/shop/orders/OrderController.java:25
            OrderResponse#from(Order) orders/src/main/java/com/example/shop/orders/OrderResponse.java:7 at 28
              Order#total() orders/src/main/java/com/example/shop/orders/Order.java:39 at 8
            DefaultOrderService#place(PlaceOrderRequest) orders/src/main/java/com/example/shop/orders/DefaultOrderService.java:16 at 28; via OrderService
              InventoryClient#reserve(String,int) orders/src/main/java/com/example/shop/orders/InventoryClient.java:15 at 19
                HTTP [inventory] POST /stock/{sku}/reservations at 15
                  StockController#reserve(String,int) inventory/src/main/java/com/example/shop/inventory/StockController.java:29
                    StockService#reserve(String,int) inventory/src/main/java/com/example/shop/inventory/StockService.java:18 at 31; +2 deeper
              OrderRepository#save(S) (REPOSITORY) orders/src/main/java/com/example/shop/orders/OrderRepository.java:6 at 20
              OrderPublisher#announce(Order) orders/src/main/java/com/example/shop/orders/OrderPublisher.java:16 at 27
                ASYNC [notifications] kafka orders.placed at 17
                  OrderPlacedListener#confirm(OrderPlaced) notifications/src/main/java/com/example/shop/notifications/OrderPlacedListener.java:15
                    OrdersClient#fetch(long) notifications/src/main/java/com/example/shop/notifications/OrdersClient.java:19 at 17; also GET /orders/{id}
                    EmailNotifier#send(String,String,String) notifications/src/main/java/com/example/shop/notifications/EmailNotifier.java:14 at 19; via Notifier
        GET /orders/{id}
          OrderController#find(long) OrderController.java:31; also OrderResponse#from(Order)
            DefaultOrderService#find(long) DefaultOrderService.java:31 at 33; via OrderService
              OrderRepository#findById(ID) (REPOSITORY) OrderRepository.java:6 at 33
        GET /orders
          OrderController#history(String) OrderController.java:36; also OrderResponse#from(Order)
            OrderRepository#findByCustomerEmail(String) (REPOSITORY) OrderRepository.java:8 at 38; through DefaultOrderService#history(String)
        DELETE /orders/{id}
          OrderController#cancel(long) OrderController.java:41
            DefaultOrderService#cancel(long) DefaultOrderService.java:41 at 44; via OrderService; also DefaultOrderService#find(long)
              Order#cancel() Order.java:43 at 45
              InventoryClient#release(String,int) InventoryClient.java:18 at 46
                HTTP [inventory] DELETE /stock/{sku}/reservations at 18
                  StockController#release(String,int) StockController.java:34
                    StockService#release(String,int) StockService.java:24 at 36; +2 deeper
        omitted deeper nodes: 4 (raise max_depth, or trace from a leaf)
        omitted minor calls: 37 (include accessors, logging, library)
    "#]]);
}

#[test]
fn names_stay_text_in_a_diagram() {
    let project = project(
        r#"@org.springframework.web.bind.annotation.RestController class A {
            @org.springframework.web.bind.annotation.GetMapping("/a\"]-->x<b>%%") void get() { end(new int[0]); }
            void end(int[] all) {}
        }"#,
    );
    project.check(
        &["trace", "A#end", "--direction", "in", "--format", "mermaid"],
        &expect![[r#"
        flowchart LR
          n0["A#35;end(int#91;#93;)"]
          n1["A#35;get()"]
          n2(["GET /a#34;#93;--#62;x#60;b#62;#37;#37;"])
          n1 --> n0
          n2 -->|"EXPOSES"| n1
          %% complete, generation 1
    "#]],
    );
    assert_eq!(project.run(&["callers", "A#end", "--format", "mermaid"]).status.code(), Some(2));
}

#[test]
fn a_gateway_is_one_of_the_boundaries_that_a_path_crosses() {
    let shop = Project::shop();
    shop.write("edge/pom.xml", "<project><artifactId>edge</artifactId></project>");
    shop.write("edge/Dockerfile", "FROM scratch");
    shop.write(
        "edge/src/main/resources/application.yml",
        "spring.cloud.gateway.routes:\n  - {uri: 'lb://orders', predicates: ['Path=/**']}\n",
    );
    let services = |mut arguments: Value| {
        arguments["max_depth"] = 6.into();
        strings(&shop.call("trace", &arguments)["services"], "").join(" ")
    };
    assert_eq!(services(json!({"ids": "edge"})), "orders");
    assert_eq!(services(json!({"ids": "edge", "cross_service_depth": 1})), "inventory notifications orders");
    assert_eq!(services(json!({"ids": "StockService", "direction": "in"})), "orders");
    assert_eq!(services(json!({"ids": "StockService", "direction": "in", "cross_service": true})), "edge orders web");
}
