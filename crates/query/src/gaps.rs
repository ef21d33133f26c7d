//! Decides what, of all that the index could not read or bind, could change one answer.

mod mentions;
mod outside;

use seamline_model::{
    EdgeKind, Gap, GapKind, Language, Match, Mentions, Modifiers, Node, NodeKind, Reach, UnresolvedSite,
};
use seamline_store::{Direction, FileEntry, Stored, StoredFile};

use self::mentions::{is_visible, last_word, mentioning, shares_package, spells};
pub(crate) use self::outside::{LOST_SOURCE, of_difference, of_other_languages, of_scan};
use self::outside::{is_other_service, unreached};
use crate::connection::{self, Connection, Standing, route_of};
use crate::edge_key::EdgeKey;
use crate::failure::Result;
use crate::graph::{
    Graph, enclosing, is_callable, is_instance_method, is_type, names_by_file, simple_name, split_package,
};
use crate::notes::GapRow;
use crate::row::SiteAttributes;

/// A place that could add to an answer.
#[derive(Clone)]
pub(crate) struct Doubt {
    file: FileEntry,
    /// What is known of the file. Absent where the index does not hold it.
    stored: Option<StoredFile>,
    line: u32,
    reason: String,
    adds: Adds,
}

#[derive(Clone, Copy, PartialEq)]
enum Adds {
    /// A node of the doubt's own file, such as a caller.
    OwnNodes,
    /// Anything that the text there could refer to.
    Targets,
    /// The callee of one call that the origin makes.
    Callee,
}

impl Doubt {
    fn new(file: &StoredFile, line: u32, reason: String) -> Self {
        Self { file: file.entry().clone(), stored: Some(file.clone()), line, reason, adds: Adds::OwnNodes }
    }

    pub(crate) fn at(node: &Stored<Node>, reason: String) -> Self {
        Self::new(node.holder(), node.extent.line, reason)
    }

    pub(crate) fn unread(gap: &Stored<Gap>) -> Self {
        Self::new(gap.holder(), gap.line, describe(gap))
    }

    pub(crate) fn unbound(site: &Stored<UnresolvedSite>) -> Self {
        let reason = format!("unresolved call {} ({})", SiteAttributes::new(site).call(), site.reason);
        Self::new(site.holder(), site.line, reason)
    }

    /// Of a client or a producer whose target is unknown or ambiguous.
    pub(crate) fn unsure(connection: &Connection) -> Self {
        let Connection { sender, route, link, .. } = connection;
        let state = match link.matched {
            Some(Match::Ambiguous) => "that fits several routes".to_owned(),
            Some(Match::Phantom) => format!("that only a partly read route could answer: {}", route.fqn),
            _ if connection.is_spelled_out() => {
                format!("that no known route of {} fits: {}", connection.host().unwrap_or_default(), route.fqn)
            }
            _ => format!(
                "whose {} is not fully known: {}",
                if connection.is_http() { "URL" } else { "topic" },
                route.fqn
            ),
        };
        let reason = format!("a {} {state}", sender.id.kind());
        Self::new(sender.holder(), sender.extent.line, reason)
    }

    fn outward(self) -> Self {
        Self { adds: Adds::Targets, ..self }
    }

    /// Whether it could add a node of a file that passes `admits`.
    pub(crate) fn could_add(&self, admits: impl FnOnce(&FileEntry) -> bool) -> bool {
        self.adds != Adds::OwnNodes || admits(&self.file)
    }

    /// Whether a symbol that it declared could have an FQN that starts with `prefix`.
    pub(crate) fn could_declare_under(&self, prefix: &str) -> bool {
        let fits = |start: &str| start.starts_with(prefix) || prefix.starts_with(start);
        let types: Vec<_> = self.stored.iter().flat_map(StoredFile::nodes).filter(|node| is_type(node)).collect();
        match types.iter().find(|ty| ty.extent.line < self.line && self.line < ty.extent.end_line) {
            Some(around) => fits(&around.fqn),
            None => types.first().is_none_or(|ty| fits(split_package(ty).0)),
        }
    }

    pub(crate) fn is_own_call(&self) -> bool {
        self.adds == Adds::Callee
    }

    pub(crate) fn adds_tests_only(&self) -> bool {
        !self.could_add(|file| !file.is_test)
    }

    pub(crate) fn into_row(self) -> GapRow {
        GapRow { file: self.file.path, line: self.line, reason: self.reason }
    }
}

pub(crate) fn describe(gap: &Gap) -> String {
    match gap.kind {
        GapKind::Skipped => format!("file not read: {}", gap.reason),
        GapKind::Syntax if gap.end_line > gap.line => format!("not read up to line {}: {}", gap.end_line, gap.reason),
        GapKind::Syntax => format!("not read: {}", gap.reason),
        _ if gap.reason.contains("not followed") => gap.reason.clone(),
        GapKind::Seam | GapKind::Request | GapKind::Message => format!("not followed: {}", gap.reason),
    }
}

/// What could add to one step from `origin`.
pub(crate) fn of_hop(graph: &Graph, origin: &Stored<Node>, direction: Direction, key: EdgeKey) -> Result<Vec<Doubt>> {
    use EdgeKind as Kind;
    let (start, end) = key.walked(direction);
    if !start.fits(origin) {
        return Ok(Vec::new());
    }
    let is_seam = end.kind() != NodeKind::Symbol;
    let origins = std::slice::from_ref(origin);
    match (key, direction) {
        (EdgeKey::CALLS, Direction::In) => of_callers(graph, origin),
        (EdgeKey::CALLS, Direction::Out) => Ok(own_sites(origin)
            .map(|site| Doubt { adds: Adds::Callee, ..Doubt::unbound(&site) })
            .chain(within(origin, false))
            .collect()),
        (EdgeKey::Stored(Kind::HttpCalls | Kind::AsyncCalls), Direction::In) => of_senders(graph, origin, end.kind()),
        (EdgeKey::Stored(Kind::HttpCalls | Kind::AsyncCalls), Direction::Out) => {
            let connections = connection::of(graph, origin)?;
            let unknown = connections.iter().filter(|connection| connection.standing == Standing::Unknown);
            let unknown = unknown.map(|connection| Doubt::unsure(connection).outward());
            Ok(unknown.chain(of_listeners(graph, &connections)?).collect())
        }
        // A node has one owner, which is known if the node is.
        (
            EdgeKey::Stored(Kind::Declares | Kind::Exposes | Kind::DeclaresClient | Kind::DeclaresProducer),
            Direction::In,
        ) => Ok(Vec::new()),
        (EdgeKey::Stored(Kind::Annotates), Direction::In) => Ok(in_declarations(origin).collect()),
        (EdgeKey::Stored(Kind::Injects), Direction::In) => mentioning(graph, origins, |gap| !is_in_body(gap)),
        // In a body, only an anonymous class is a subtype.
        (EdgeKey::Stored(Kind::Extends | Kind::Implements), Direction::In) => {
            mentioning(graph, origins, |gap| !is_in_body(gap) || gap.mentions.includes("new"))
        }
        (EdgeKey::Stored(Kind::Annotates), Direction::Out)
        | (EdgeKey::Stored(_), Direction::In)
        | (EdgeKey::Overriders | EdgeKey::OfOverriders(_), _) => mentioning(graph, origins, |_| true),
        (EdgeKey::Stored(Kind::Extends | Kind::Implements | Kind::Injects | Kind::Declares | Kind::Overrides), _) => {
            Ok(in_declarations(origin).collect())
        }
        (EdgeKey::Stored(_) | EdgeKey::OfMembers(_), _) => Ok(within(origin, is_seam).collect()),
    }
}

/// What could be a call from `origin` into the project.
pub(crate) fn of_project_callees(graph: &Graph, origin: &Stored<Node>) -> Result<Vec<Doubt>> {
    let mut doubts: Vec<_> = within(origin, false).collect();
    for site in own_sites(origin) {
        let mut could_reach = matches!(&site.reach, Reach::Candidates(candidates) if !candidates.is_empty());
        if site.reach == Reach::AnyReceiver {
            for method in graph.named(&site.callee_simple)?.iter().filter(|it| it.file().is_some()) {
                could_reach = could_reach || could_call(graph, &site, method)?;
            }
        }
        doubts.extend(could_reach.then(|| Doubt { adds: Adds::Callee, ..Doubt::unbound(&site) }));
    }
    Ok(doubts)
}

/// What could be a call to `method`, or to a declaration that it overrides.
fn of_callers(graph: &Graph, method: &Stored<Node>) -> Result<Vec<Doubt>> {
    let mut declarations = graph.overridden(method)?;
    declarations.insert(0, method.clone());
    let mut doubts = mentioning(graph, &declarations, |_| true)?;
    // A function that is handed on is called under another name. A route's handler is handed to its framework.
    if names_by_file(method) && graph.edges(method.id, Direction::Out, &[EdgeKind::Exposes])?.is_empty() {
        for edge in graph.edges(method.id, Direction::In, &[EdgeKind::References])? {
            let reason = format!("`{}` is passed on as a value, and may be called through that", simple_name(method));
            doubts.push(Doubt::new(edge.holder(), edge.line, reason));
        }
    }
    for site in graph.unresolved_named(simple_name(method))? {
        for declaration in &declarations {
            if could_call(graph, &site, declaration)? {
                doubts.push(Doubt::unbound(&site));
                break;
            }
        }
    }
    Ok(doubts)
}

fn could_call(graph: &Graph, site: &Stored<UnresolvedSite>, method: &Stored<Node>) -> Result<bool> {
    let Some(symbol) = method.symbol() else { return Ok(false) };
    // These languages let a call pass fewer arguments or more, and hold functions in objects.
    if names_by_file(method) {
        return Ok(is_visible(graph, site.holder(), method));
    }
    let is_variable = symbol.modifiers.contains(Modifiers::VARARGS);
    let arity_fits = |count: u16| count == symbol.arity || (is_variable && count >= symbol.arity.saturating_sub(1));
    let reaches = match &site.reach {
        Reach::AnyReceiver => is_instance_method(method),
        Reach::Candidates(candidates) if method.file().is_none() => {
            candidates.is_empty() || candidates.contains(&method.id)
        }
        Reach::Candidates(candidates) => candidates.contains(&method.id),
    };
    if !reaches || !site.arg_count.is_none_or(arity_fits) || !is_visible(graph, site.holder(), method) {
        return Ok(false);
    }
    let is_protected_elsewhere =
        symbol.modifiers.contains(Modifiers::PROTECTED) && !shares_package(site.holder(), method);
    if !is_protected_elsewhere || method.file().is_none() {
        return Ok(true);
    }
    // JLS 6.6.2: from another package, only code within a subclass may call it.
    for ty in site.holder().node(site.caller).iter().flat_map(enclosing).filter(|node| is_type(node)) {
        if graph.ancestors(&ty)?.iter().any(|ancestor| Some(ancestor.id) == symbol.parent) {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(crate) fn unread_code<'g>(graph: &'g Graph) -> Result<impl Iterator<Item = &'g Stored<Gap>>> {
    Ok(graph.all_gaps()?.iter().filter(|gap| !gap.kind.is_seam() && is_code(gap.holder().entry().language)))
}

pub(crate) fn is_code(language: Language) -> bool {
    !matches!(language, Language::Sql | Language::Yaml | Language::Properties | Language::Settings)
}

pub(crate) fn own_sites(member: &Stored<Node>) -> impl Iterator<Item = Stored<UnresolvedSite>> {
    member.holder().unresolved().filter(|site| site.caller == member.id)
}

fn overlaps(gap: &Stored<Gap>, node: &Stored<Node>) -> bool {
    let is_same_file = node.file().is_some_and(|file| file.path == gap.holder().entry().path);
    is_same_file && gap.line <= node.extent.end_line && node.extent.line <= gap.end_line
}

/// The gaps within a node's own text.
pub(crate) fn within(node: &Stored<Node>, with_seams: bool) -> impl Iterator<Item = Doubt> {
    let gaps = node.holder().gaps().filter(move |gap| (with_seams || !gap.kind.is_seam()) && overlaps(gap, node));
    gaps.map(|gap| Doubt::unread(&gap).outward())
}

/// The unread ranges within a node's text that could hold a declaration or a part of one.
fn in_declarations(node: &Stored<Node>) -> impl Iterator<Item = Doubt> {
    let gaps = node.holder().gaps().filter(|gap| !gap.kind.is_seam() && overlaps(gap, node) && !is_in_body(gap));
    gaps.map(|gap| Doubt::unread(&gap).outward())
}

/// Whether a range lies in the middle of a method, and starts no class there.
fn is_in_body(gap: &Stored<Gap>) -> bool {
    let surrounds = |node: &Node| node.extent.line < gap.line && gap.end_line < node.extent.end_line;
    let around = gap.holder().nodes().filter(|node| node.symbol().is_some() && surrounds(node));
    gap.kind == GapKind::Syntax
        && !["class", "record", "enum", "interface"].iter().any(|keyword| gap.mentions.includes(keyword))
        && around.max_by_key(|node| node.extent.start_byte).is_some_and(|innermost| is_callable(&innermost))
}

/// The clients or producers that could reach a route, for all that is known of where they go.
fn of_senders(graph: &Graph, node: &Stored<Node>, kind: NodeKind) -> Result<Vec<Doubt>> {
    let Some(route) = route_of(node).filter(|route| route.path.is_some() == (kind == NodeKind::Client)) else {
        return Ok(Vec::new());
    };
    let could_reach = |connection: &&Connection| match connection.standing {
        Standing::Unknown => connection.could_reach(graph, node),
        Standing::Ambiguous => connection.route.id == node.id,
        Standing::Linked | Standing::Broken | Standing::External => false,
    };
    let word = last_word(route);
    let could_send = |gap: &&Stored<Gap>| match gap.kind {
        GapKind::Request => kind == NodeKind::Client && could_request(graph, gap, graph.owner(node.holder().entry())),
        GapKind::Message => kind == NodeKind::Producer,
        GapKind::Seam => gap.mentions == Mentions::Anything,
        GapKind::Syntax | GapKind::Skipped => word.as_ref().is_none_or(|word| spells(gap, word)),
    };
    let senders = graph.connections()?.iter().filter(could_reach).map(Doubt::unsure);
    let unread = graph.all_gaps()?.iter().filter(could_send).map(Doubt::unread);
    Ok(senders.chain(unread).chain(unreached(graph)?).collect())
}

/// The unread code that could hear one of these messages. A request has one route, but a message any number.
fn of_listeners(graph: &Graph, connections: &[Connection]) -> Result<Vec<Doubt>> {
    let messages = connections.iter().filter(|connection| !connection.is_http());
    let words: Vec<_> = messages.filter_map(|message| last_word(route_of(&message.route)?)).collect();
    if words.is_empty() {
        return Ok(Vec::new());
    }
    let could_listen = |gap: &&Stored<Gap>| !is_in_body(gap) && words.iter().any(|word| spells(gap, word));
    Ok(unread_code(graph)?.filter(could_listen).map(Doubt::unread).chain(unreached(graph)?).collect())
}

/// Whether a request that was not followed could be to this service.
fn could_request(graph: &Graph, gap: &Stored<Gap>, service: &str) -> bool {
    let Mentions::Only(names) = &gap.mentions else { return true };
    let services: Vec<_> = names.iter().filter_map(|name| graph.service_named(name)).collect();
    // In settings, the name is a host's. In code, it is any word.
    let is_host = !is_code(gap.holder().entry().language);
    services.contains(&service)
        || (services.is_empty() && !(is_host && names.iter().any(|host| is_other_service(graph, host, service))))
}

/// What could change one of these links, or add one in production code: anywhere, or to or from one service.
pub(crate) fn of_estate(graph: &Graph, connections: &[&Connection], service: Option<&str>) -> Result<Vec<Doubt>> {
    let unknown = connections.iter().filter(|it| it.standing == Standing::Unknown).map(|it| Doubt::unsure(it));
    let could_link = |gap: &&Stored<Gap>| {
        let file = gap.holder().entry();
        let concerns = |service| match gap.kind {
            _ if graph.owner(file) == service => true,
            GapKind::Request => could_request(graph, gap, service),
            GapKind::Seam => gap.mentions == Mentions::Anything,
            GapKind::Message | GapKind::Syntax | GapKind::Skipped => true,
        };
        !file.is_test && (gap.kind.is_seam() || is_code(file.language)) && service.is_none_or(concerns)
    };
    let unread = graph.all_gaps()?.iter().filter(could_link).map(Doubt::unread);
    Ok(unknown.chain(unread).chain(unreached(graph)?.filter(|doubt| !doubt.adds_tests_only())).collect())
}

/// What could declare more nodes of a kind. `word` is a name that their text would have to hold.
pub(crate) fn of_listing(graph: &Graph, kind: NodeKind, word: Option<&str>) -> Result<Vec<Doubt>> {
    let could_declare = |gap: &&Stored<Gap>| match (gap.kind, kind) {
        (GapKind::Seam, _) => kind != NodeKind::Symbol,
        (GapKind::Request, _) => kind == NodeKind::Client,
        (GapKind::Message, _) => kind == NodeKind::Producer,
        _ if !is_code(gap.holder().entry().language) => false,
        (_, NodeKind::Symbol | NodeKind::Route) => !is_in_body(gap),
        (_, NodeKind::Client | NodeKind::Producer) => true,
    };
    let gaps = graph.all_gaps()?.iter().filter(|gap| word.is_none_or(|word| gap.mentions.includes(word)));
    Ok(gaps.filter(could_declare).map(Doubt::unread).chain(unreached(graph)?).collect())
}

/// The files whose text is not in the index, and may hold one of these search terms.
pub(crate) fn of_text(graph: &Graph, terms: &[String]) -> Result<Vec<Doubt>> {
    let could_hold = |gap: &&Stored<Gap>| match &gap.mentions {
        Mentions::Anything => true,
        Mentions::Only(words) => words.iter().flat_map(|it| seamline_text::terms(it)).any(|term| terms.contains(&term)),
    };
    Ok(graph
        .all_gaps()?
        .iter()
        .filter(|gap| gap.kind == GapKind::Skipped)
        .filter(could_hold)
        .map(Doubt::unread)
        .chain(outside::unreached_text(graph)?)
        .collect())
}
