//! The strict filters: each key tests one stored attribute, and a key that cannot apply is an error.

use seamline_model::{
    Call, CallStrategy, Capability, Detail, Node, NodeKind, Role, Route, SourceLayer, Symbol, SymbolKind,
};
use seamline_store::{FileEntry, Select, Stored};
use strum::VariantNames;

use crate::connection::{self, Connection, route_of};
use crate::failure::{Failure, Result};
use crate::graph::{Graph, in_module, names_of, own_role};
use crate::notes::Notes;
use crate::row::fraction;
use crate::spelling::{did_you_mean, quoted};
use crate::text::joined;
use crate::wildcard::Pattern;

arguments! {
    #[derive(Default)]
    pub(crate) struct NodeFilter {
        /// Any kind: the service that the node is in, by any of its names.
        pub(crate) microservice: Option<String>,
        /// Any kind: the module's path, or its last part.
        pub(crate) module: Option<String>,
        /// Any kind: what declared the node. Symbols are `builtin`.
        pub(crate) source_layer: Option<String>,
        /// Symbols: a type's role, such as `CONTROLLER`. Members are `OTHER`.
        pub(crate) role: Option<String>,
        /// Symbols: roles to leave out.
        pub(crate) exclude_roles: Vec<String>,
        /// Symbols: members of types with this role.
        pub(crate) declaring_role: Option<String>,
        /// Symbols: an annotation's simple name.
        pub(crate) annotation: Option<String>,
        /// Symbols: a capability, such as `SCHEDULED_TASK`.
        pub(crate) capability: Option<String>,
        /// Symbols: the start of the FQN.
        pub(crate) fqn_prefix: Option<String>,
        /// Symbols: one kind.
        pub(crate) symbol_kind: Option<SymbolKind>,
        /// Symbols: any of these kinds.
        pub(crate) symbol_kinds: Vec<SymbolKind>,
        /// Routes and clients: the verb, in upper case.
        pub(crate) http_method: Option<String>,
        /// Routes: the start of the path.
        pub(crate) path_prefix: Option<String>,
        /// Routes: such as `spring_mvc` or `kafka`.
        pub(crate) framework: Option<String>,
        /// Clients: such as `feign_method`.
        pub(crate) client_kind: Option<String>,
        /// Clients: the service that is called.
        pub(crate) target_service: Option<String>,
        /// Clients: the start of the path that is called.
        pub(crate) target_path_prefix: Option<String>,
        /// Producers: such as `kafka_send`.
        pub(crate) producer_kind: Option<String>,
        /// Producers: the start of the topic.
        pub(crate) topic_prefix: Option<String>,
    }
}

impl NodeFilter {
    /// Each key, the kinds of node that it applies to, and whether it is set.
    fn keys(&self) -> [(&'static str, &'static [NodeKind], bool); 19] {
        use NodeKind::{Client, Producer, Route, Symbol};
        const ANY: &[NodeKind] = &[Symbol, Route, Client, Producer];
        [
            ("microservice", ANY, self.microservice.is_some()),
            ("module", ANY, self.module.is_some()),
            ("source_layer", ANY, self.source_layer.is_some()),
            ("role", &[Symbol], self.role.is_some()),
            ("exclude_roles", &[Symbol], !self.exclude_roles.is_empty()),
            ("declaring_role", &[Symbol], self.declaring_role.is_some()),
            ("annotation", &[Symbol], self.annotation.is_some()),
            ("capability", &[Symbol], self.capability.is_some()),
            ("fqn_prefix", &[Symbol], self.fqn_prefix.is_some()),
            ("symbol_kind", &[Symbol], self.symbol_kind.is_some()),
            ("symbol_kinds", &[Symbol], !self.symbol_kinds.is_empty()),
            ("http_method", &[Route, Client], self.http_method.is_some()),
            ("path_prefix", &[Route], self.path_prefix.is_some()),
            ("framework", &[Route], self.framework.is_some()),
            ("client_kind", &[Client], self.client_kind.is_some()),
            ("target_service", &[Client], self.target_service.is_some()),
            ("target_path_prefix", &[Client], self.target_path_prefix.is_some()),
            ("producer_kind", &[Producer], self.producer_kind.is_some()),
            ("topic_prefix", &[Producer], self.topic_prefix.is_some()),
        ]
    }

    pub(crate) fn refuse_wildcards(&self) -> Result<()> {
        let prefixes = [
            ("fqn_prefix", &self.fqn_prefix),
            ("path_prefix", &self.path_prefix),
            ("target_path_prefix", &self.target_path_prefix),
        ];
        match prefixes.iter().find(|(_, prefix)| prefix.as_ref().is_some_and(|prefix| prefix.contains(['*', '?']))) {
            Some((key, _)) => Err(Failure::new(format!(
                "`{key}` is a literal prefix and takes no wildcards (`*`, `?`). Give the text before the wildcard, \
                 or use `search` for ranked text."
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn refuse_misfits(&self, kind: NodeKind) -> Result<()> {
        let keys = self.keys();
        let misfits = keys.iter().filter(|(_, kinds, is_set)| *is_set && !kinds.contains(&kind));
        let misfits = joined(misfits.map(|(key, kinds, _)| format!("`{key}` (for {})", joined(*kinds, " and "))), ", ");
        if misfits.is_empty() {
            return Ok(());
        }
        let fitting = joined(keys.iter().filter(|(_, kinds, _)| kinds.contains(&kind)).map(|(key, ..)| key), ", ");
        Err(Failure::new(format!(
            "`filter` has keys that do not apply to a {kind}: {misfits}. A {kind} takes: {fitting}."
        )))
    }

    /// Whether any key needs the node itself, and not just its file.
    pub(crate) fn tests_nodes(&self) -> bool {
        self.keys().iter().any(|(key, _, is_set)| *is_set && !matches!(*key, "microservice" | "module"))
    }

    /// The narrowest list of the store that holds every match.
    pub(crate) fn selection(&self, kind: NodeKind) -> Select<'_> {
        let role = self.role.as_ref().or(self.declaring_role.as_ref()).and_then(|role| role.parse().ok());
        let annotation = self.annotation.as_deref().map(Select::Annotation);
        let capability = self.capability.as_ref().and_then(|it| it.parse().ok()).map(Select::Capability);
        let role = role.filter(|role| *role != Role::Other).map(Select::Role);
        annotation.or(capability).or(role).or(self.symbol_kind.map(Select::SymbolKind)).unwrap_or(Select::Kind(kind))
    }

    pub(crate) fn admits_file(&self, graph: &Graph, file: &FileEntry) -> bool {
        self.microservice.as_ref().is_none_or(|service| graph.in_service(file, service))
            && self.module.as_ref().is_none_or(|module| in_module(file, module))
    }

    pub(crate) fn admits(&self, graph: &Graph, node: &Stored<Node>) -> bool {
        let is_anywhere = self.microservice.is_none() && self.module.is_none();
        node.file().map_or(is_anywhere, |file| self.admits_file(graph, file))
            && match &node.detail {
                Detail::Symbol(symbol) => self.admits_symbol(&node.fqn, symbol, own_role(node), &[symbol]),
                Detail::Route(route) => {
                    equal(self.source_layer.as_ref(), Some(route.source_layer.into()))
                        && equal(self.http_method.as_ref(), route.method.as_deref())
                        && starts(self.path_prefix.as_ref(), route.path.as_deref())
                        && equal(self.framework.as_ref(), Some(&route.framework))
                }
                Detail::Client(client) => {
                    let (service, verb) = (client.target_service.as_deref(), client.method.as_deref());
                    let admits = |other: &Connection, route: &Route| {
                        self.admits_request(
                            graph,
                            other.destination(graph),
                            route.method.as_deref(),
                            route.path.as_deref(),
                        )
                    };
                    equal(self.source_layer.as_ref(), Some(client.source_layer.into()))
                        && equal(self.client_kind.as_ref(), Some(&client.client_kind))
                        && (self.admits_request(graph, service, verb, client.path.as_deref())
                            || any_of_several(graph, node, admits))
                }
                Detail::Producer(producer) => {
                    let admits = |topic: &Option<String>| starts(self.topic_prefix.as_ref(), topic.as_deref());
                    equal(self.source_layer.as_ref(), Some(producer.source_layer.into()))
                        && equal(self.producer_kind.as_ref(), Some(&producer.producer_kind))
                        && (admits(&producer.topic) || any_of_several(graph, node, |_, route| admits(&route.topic)))
                }
            }
    }

    fn admits_request(&self, graph: &Graph, service: Option<&str>, verb: Option<&str>, path: Option<&str>) -> bool {
        equal(self.http_method.as_ref(), verb)
            && self.target_service.as_ref().is_none_or(|name| service.is_some_and(|it| graph.same_service(it, name)))
            && starts(self.target_path_prefix.as_ref(), path)
    }

    /// Whether it asks where a client or a producer leads.
    pub(crate) fn tests_targets(&self) -> bool {
        [&self.target_service, &self.target_path_prefix, &self.topic_prefix].into_iter().any(Option::is_some)
    }

    /// Whether a target with unknown parts could pass, if they were known.
    pub(crate) fn could_admit(&self, graph: &Graph, connection: &Connection) -> bool {
        let Some(sent) = route_of(&connection.route) else { return false };
        let could_start = |prefix: &Option<String>, text: &Option<String>| {
            let both = prefix.as_deref().zip(text.as_deref());
            both.is_none_or(|(prefix, text)| Pattern::glob(prefix).then_anything().meets(&Pattern::open(text)))
        };
        let services = self.target_service.as_deref().zip(connection.destination(graph));
        let verbs = self.http_method.as_deref().zip(sent.method.as_deref());
        services.is_none_or(|(name, host)| graph.same_service(name, host) || Pattern::open(host).matches(name))
            && verbs.is_none_or(|(wanted, verb)| wanted == verb || verb == "ANY")
            && could_start(&self.target_path_prefix, &sent.path)
            && could_start(&self.topic_prefix, &sent.topic)
    }

    /// `role` is the role to test, and any of `bearers` may have the annotation or the capability.
    pub(crate) fn admits_symbol(&self, fqn: &str, symbol: &Symbol, role: Option<Role>, bearers: &[&Symbol]) -> bool {
        let role = role.map(<&str>::from);
        let has_annotation = |name: &String| bearers.iter().flat_map(|it| &it.annotations).any(|it| it == name);
        let has_capability =
            |name: &String| bearers.iter().flat_map(|it| &it.capabilities).any(|it| <&str>::from(it) == name);
        equal(self.source_layer.as_ref(), Some(SourceLayer::Builtin.into()))
            && equal(self.role.as_ref(), role)
            && !self.exclude_roles.iter().any(|excluded| Some(excluded.as_str()) == role)
            && equal(self.declaring_role.as_ref(), (!symbol.kind.is_type()).then_some(symbol.role.into()))
            && self.annotation.as_ref().is_none_or(has_annotation)
            && self.capability.as_ref().is_none_or(has_capability)
            && starts(self.fqn_prefix.as_ref(), Some(fqn))
            && self.symbol_kind.is_none_or(|kind| kind == symbol.kind)
            && (self.symbol_kinds.is_empty() || self.symbol_kinds.contains(&symbol.kind))
    }

    /// A misspelt value matches nothing, which must not pass for an absence in the code.
    pub(crate) fn advise_on_values(&self, graph: &Graph, notes: &mut Notes) {
        let modules = &graph.layout().modules;
        let services = modules.iter().flat_map(names_of);
        let module_names =
            modules.iter().flat_map(|it| it.path.rsplit('/').next().into_iter().chain([it.path.as_str()]));
        advise_on("microservice", &self.microservice, services, notes);
        advise_on("module", &self.module, module_names, notes);
        advise_on_roles(self.role.iter().chain(&self.declaring_role).chain(&self.exclude_roles), notes);
        advise_on("capability", &self.capability, Capability::VARIANTS.iter().copied(), notes);
        advise_on("source_layer", &self.source_layer, SourceLayer::VARIANTS.iter().copied(), notes);
        if self.http_method.as_ref().is_some_and(|verb| verb.contains(char::is_lowercase)) {
            notes.advise("`http_method` is written in upper case.");
        }
        if self.annotation.as_ref().is_some_and(|name| name.contains(['@', '.'])) {
            notes.advise("`annotation` is a simple name, without `@` or a package.");
        }
    }
}

/// A sender's own attributes are those of only one of its targets.
fn any_of_several(graph: &Graph, sender: &Stored<Node>, admits: impl Fn(&Connection, &Route) -> bool) -> bool {
    let passes = |connection: &Connection| route_of(&connection.route).is_some_and(|route| admits(connection, route));
    connection::of(graph, sender).is_ok_and(|connections| connections.len() > 1 && connections.iter().any(passes))
}

fn equal(wanted: Option<&String>, found: Option<&str>) -> bool {
    wanted.is_none_or(|wanted| Some(wanted.as_str()) == found)
}

fn starts(prefix: Option<&String>, found: Option<&str>) -> bool {
    prefix.is_none_or(|prefix| found.unwrap_or_default().starts_with(prefix.as_str()))
}

fn advise_on_roles<'a>(roles: impl IntoIterator<Item = &'a String>, notes: &mut Notes) {
    advise_on("role", roles, Role::VARIANTS.iter().copied(), notes);
}

fn advise_on<'a, 'k>(
    key: &str,
    values: impl IntoIterator<Item = &'a String>,
    known: impl Iterator<Item = &'k str>,
    notes: &mut Notes,
) {
    const LISTED: usize = 12;
    let mut names: Vec<_> = known.collect();
    names.sort_unstable();
    names.dedup();
    for value in values.into_iter().filter(|value| !names.contains(&value.as_str())) {
        let nearest = did_you_mean(value, names.iter().copied());
        let listed = match names.len() {
            0 => " The index has none.".to_owned(),
            1..=LISTED => format!(" Known: {}.", names.join(", ")),
            _ => format!(" Known: {}, and {} more.", names[..LISTED].join(", "), names.len() - LISTED),
        };
        notes.advise(format!(
            "No {key} is named {}.{}",
            quoted(value),
            if nearest.is_empty() { listed } else { nearest }
        ));
    }
}

arguments! {
    #[derive(Default, PartialEq)]
    pub(crate) struct EdgeFilter {
        /// From 0 to 1.
        min_confidence: Option<f64>,
        /// Only calls that were bound in one of these ways.
        include_strategies: Vec<String>,
        /// No calls that were bound in one of these ways.
        exclude_strategies: Vec<String>,
        /// The role of the callee's type.
        callee_declaring_role: Option<String>,
        /// Any of these roles.
        callee_declaring_roles: Vec<String>,
        /// None of these roles. `OTHER` also drops library calls.
        exclude_callee_declaring_roles: Vec<String>,
    }
}

impl EdgeFilter {
    pub(crate) fn refuse_conflicts(&self) -> Result<()> {
        let role_keys = [
            self.callee_declaring_role.is_some(),
            !self.callee_declaring_roles.is_empty(),
            !self.exclude_callee_declaring_roles.is_empty(),
        ];
        let problem = if !self.include_strategies.is_empty() && !self.exclude_strategies.is_empty() {
            "`include_strategies` and `exclude_strategies` are mutually exclusive; keep one"
        } else if role_keys.into_iter().filter(|is_set| *is_set).count() > 1 {
            "`callee_declaring_role`, `callee_declaring_roles` and `exclude_callee_declaring_roles` are mutually \
             exclusive; keep one"
        } else if self.min_confidence.is_some_and(|least| !(0.0..=1.0).contains(&least)) {
            "`min_confidence` goes from 0 to 1"
        } else {
            return Ok(());
        };
        Err(Failure::new(format!("In `edge_filter`, {problem}.")))
    }

    pub(crate) fn wanted_roles(&self) -> impl Iterator<Item = &String> {
        self.callee_declaring_role.iter().chain(&self.callee_declaring_roles)
    }

    pub(crate) fn admits(&self, call: &Call, callee_role: Role) -> bool {
        let lists = |names: &[String], name: &str| names.iter().any(|listed| listed == name);
        let (strategy, role): (&str, &str) = (call.strategy.into(), callee_role.into());
        self.min_confidence.is_none_or(|least| fraction(call.strategy.confidence()) >= least)
            && (self.include_strategies.is_empty() || lists(&self.include_strategies, strategy))
            && !lists(&self.exclude_strategies, strategy)
            && (self.wanted_roles().next().is_none() || self.wanted_roles().any(|wanted| wanted == role))
            && !lists(&self.exclude_callee_declaring_roles, role)
    }

    pub(crate) fn advise_on_values(&self, notes: &mut Notes) {
        advise_on_roles(self.wanted_roles().chain(&self.exclude_callee_declaring_roles), notes);
        let strategies = CallStrategy::VARIANTS.iter().copied();
        advise_on("strategy", self.include_strategies.iter().chain(&self.exclude_strategies), strategies, notes);
    }
}
