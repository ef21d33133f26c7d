//! A hand-made estate: `web` calls `orders` over HTTP, and `orders` publishes to `mail`.

use seamline_model::{
    Client, Detail, Edge, EdgeAttrs, EdgeKind, Extent, Generation, Key, Language, Link, Match, Modifiers, Node, NodeId,
    NodeKind, Producer, Route, SourceLayer, Symbol, SymbolKind,
};
use seamline_query::{Failure, Format, Host, ToolSet, View};
use seamline_store::{FileEntry, FileRecord, Layout, Module, PackedFile, Report, Snapshot, Store};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Estate {
    store: Store,
    _folder: TempDir,
}

impl Estate {
    pub(crate) fn new() -> Self {
        let mut orders = Class::new("orders", "OrderApi");
        let show = orders.route("show", "spring_mvc", "GET /orders/{id}");
        orders.route("cancel", "spring_mvc", "DELETE /orders/{id}");
        let mut mail = Class::new("mail", "Listener");
        let placed = mail.route("onPlaced", "kafka", "kafka orders.placed");
        orders.producer("place", "orders.placed", placed);

        let mut port = Class::new("web", "Orders");
        let declaration = port.method("fetch");
        let mut web = Class::new("web", "HttpOrders");
        let fetch = web.client("fetch", "GET", Some(("/orders/{}", show)));
        web.file.code.edges.push(Edge::plain(EdgeKind::Overrides, fetch, declaration, 2));
        web.client("purge", "DELETE", None);

        let folder = tempfile::tempdir().expect("a temporary folder");
        let store = Store::open(folder.path());
        let mut writer = store.lock().and_then(seamline_store::WriteLock::rebuild).expect("a writer");
        for class in [mail, orders, web, port] {
            writer.put(PackedFile::new(&class.file)).expect("a stored file");
        }
        let module = |name: &str| Module {
            path: name.into(),
            service: Some(name.into()),
            service_aliases: vec![format!("{name}-service").into()],
            launch: None,
        };
        let layout = Layout { modules: ["mail", "orders", "web"].map(module).into(), ..Layout::default() };
        writer.commit(&layout, &Report::default()).expect("a generation");
        Self { store, _folder: folder }
    }

    pub(crate) fn json(&self, tool: &str, arguments: &Value) -> Value {
        serde_json::from_str(&seamline_query::call(self, tool, arguments, Format::Json).text).expect("JSON")
    }

    pub(crate) fn text(&self, tool: &str, arguments: &Value) -> String {
        seamline_query::call(self, tool, arguments, Format::Text).text
    }
}

impl Host for Estate {
    fn tool_sets(&self) -> &[ToolSet] {
        ToolSet::ALL
    }

    fn generation(&self) -> Generation {
        Generation(1)
    }

    fn view(&self, _: seamline_query::Need) -> Result<View, Failure> {
        Ok(View { snapshot: self.store.snapshot()?, changed_files: Vec::new(), notice: None, delay: None })
    }

    fn source(&self, _: &Snapshot, _: &FileEntry) -> Option<String> {
        None
    }
}

/// A file with one class, and a node on each line.
struct Class {
    file: FileRecord,
    id: NodeId,
    fqn: String,
}

impl Class {
    fn new(service: &str, name: &str) -> Self {
        let (path, fqn) = (format!("{service}/{name}.java"), format!("{service}.{name}"));
        let id = NodeId::symbol(&path, &fqn);
        let (scope, content_hash) = (Key::of(service), Key::default());
        let entry =
            FileEntry { path, language: Language::Java, module: service.into(), scope, is_test: false, content_hash };
        let mut class = Self { file: FileRecord::new(entry), id, fqn: fqn.clone() };
        class.node(NodeKind::Symbol, &fqn, Detail::Symbol(Symbol::new(SymbolKind::Class, name)));
        class
    }

    fn node(&mut self, kind: NodeKind, fqn: &str, detail: Detail) -> NodeId {
        let id = NodeId::new(kind, &self.file.entry.path, fqn);
        let line = self.file.code.nodes.len() as u32 + 1;
        let extent = Extent { line, end_line: line, start_byte: line, end_byte: line + 1 };
        self.file.code.nodes.push(Node { id, fqn: fqn.into(), extent, detail });
        id
    }

    fn link(&mut self, kind: EdgeKind, from: NodeId, to: NodeId, matched: Option<Match>) {
        let attributes =
            Link { confidence: 100, strategy: "annotation".into(), matched, target_service: None, derivation: None };
        let line = self.file.code.nodes.len() as u32;
        self.file.code.edges.push(Edge { kind, from, to, line, attrs: EdgeAttrs::Link(Box::new(attributes)) });
    }

    fn method(&mut self, name: &str) -> NodeId {
        let symbol =
            Symbol { parent: Some(self.id), modifiers: Modifiers::PUBLIC, ..Symbol::new(SymbolKind::Method, name) };
        self.node(NodeKind::Symbol, &format!("{}#{name}()", self.fqn), Detail::Symbol(symbol))
    }

    fn route(&mut self, handler: &str, framework: &str, fqn: &str) -> NodeId {
        let handler = self.method(handler);
        let (verb, address) = fqn.split_once(' ').expect("two words");
        let is_http = address.starts_with('/');
        let route = Route {
            framework: framework.into(),
            route_kind: if is_http { "http_endpoint" } else { "kafka_topic" }.into(),
            method: is_http.then(|| verb.into()),
            path: is_http.then(|| address.into()),
            topic: (!is_http).then(|| address.into()),
            broker: None,
            resolved: true,
            source_layer: SourceLayer::Builtin,
        };
        let route = self.node(NodeKind::Route, fqn, Detail::Route(Box::new(route)));
        self.link(EdgeKind::Exposes, handler, route, None);
        route
    }

    /// Returns the member. Without a target, the client's URL is unknown.
    fn client(&mut self, member: &str, verb: &str, target: Option<(&str, NodeId)>) -> NodeId {
        let member = self.method(member);
        let client = Client {
            client_kind: "rest_template".into(),
            target_service: target.map(|_| "orders-service".into()),
            method: Some(verb.into()),
            path: target.map(|(path, _)| path.into()),
            member: Some(member),
            resolved: target.is_some(),
            source_layer: SourceLayer::Builtin,
        };
        let fqn = target.map_or_else(|| verb.to_owned(), |(path, _)| format!("orders-service {verb} {path}"));
        let client = self.node(NodeKind::Client, &fqn, Detail::Client(Box::new(client)));
        self.link(EdgeKind::DeclaresClient, member, client, None);
        if let Some((_, route)) = target {
            self.link(EdgeKind::HttpCalls, client, route, Some(Match::CrossService));
        } else {
            let route = Route {
                framework: "http".into(),
                route_kind: "unresolved".into(),
                method: Some(verb.into()),
                path: Some("{?}".into()),
                topic: None,
                broker: None,
                resolved: false,
                source_layer: SourceLayer::Builtin,
            };
            let (id, detail) = (NodeId::new(NodeKind::Route, "", verb), Detail::Route(Box::new(route)));
            let placeholder = Node { id, fqn: format!("{verb} {{?}}"), extent: Extent::default(), detail };
            self.file.code.library_nodes.push(placeholder);
            self.link(EdgeKind::HttpCalls, client, id, Some(Match::Unresolved));
        }
        member
    }

    fn producer(&mut self, member: &str, topic: &str, listener: NodeId) {
        let member = self.method(member);
        let producer = Producer {
            producer_kind: "kafka_send".into(),
            topic: Some(topic.into()),
            broker: None,
            member: Some(member),
            resolved: true,
            source_layer: SourceLayer::LayerCSource,
        };
        let producer = self.node(NodeKind::Producer, topic, Detail::Producer(Box::new(producer)));
        self.link(EdgeKind::DeclaresProducer, member, producer, None);
        self.link(EdgeKind::AsyncCalls, producer, listener, Some(Match::CrossService));
    }
}
