//! Clients, producers and listeners whose other end has gone.

use seamline_model::{EdgeKind, Node, NodeKind};
use seamline_store::{Direction, Stored};

use super::{Effect, Search};
use crate::connection::{self, Connection, Standing, route_of};
use crate::failure::Result;
use crate::graph::{Graph, is_test};
use crate::seam_rows::handlers;

const LINKS: [EdgeKind; 2] = [EdgeKind::HttpCalls, EdgeKind::AsyncCalls];

impl Search<'_, '_> {
    pub(super) fn seams(&mut self) -> Result<()> {
        let (diff, change) = (self.diff, self.change);
        let (old, new) = (change.before.as_ref().map(|it| &it.node), change.after.as_ref().map(|it| &it.node));
        if change.node().id.kind() == NodeKind::Route {
            if let Some(old) = old {
                senders(diff.old.graph, old)?.iter().try_for_each(|sender| self.left_behind(sender, old))?;
                self.unheard(old)?;
            }
            return new.map_or(Ok(()), |new| self.captured(new));
        }
        let before = old.map(|old| connection::of(diff.old.graph, old)).transpose()?.unwrap_or_default();
        before.iter().filter(|it| is_linked(it)).try_for_each(|it| self.unheard(&it.route))?;
        // A test may ask for what is not there on purpose.
        let Some(new) = new.filter(|new| old.is_some() || !is_test(new)) else { return Ok(()) };
        for lost in connection::of(diff.new.graph, new)?.iter().filter(|it| it.standing == Standing::Broken) {
            if before.iter().all(|it| it.route.id != lost.route.id) {
                let problem = lost.problem(diff.new.graph)?.unwrap_or_default();
                self.add(new, new.extent.line, Effect::Stranded, format!("now goes to {}: {problem}", lost.route.fqn));
            }
        }
        Ok(())
    }

    /// `sender` and `route` are of the old graph, where they met.
    fn left_behind(&mut self, sender: &Stored<Node>, route: &Stored<Node>) -> Result<()> {
        let diff = self.diff;
        let Some(sender) = diff.successor(sender)?.map(|it| it.node) else { return Ok(()) };
        let (before, after) = (self.links_before(&sender)?, connection::of(diff.new.graph, &sender)?);
        if after.iter().any(|it| it.route.id == diff.new_id(route.id)) {
            return Ok(());
        }
        let fate = match &self.change.after {
            Some(new) if new.node.fqn == route.fqn => {
                format!("moved to {}", diff.new.graph.owner(new.node.holder().entry()))
            }
            Some(new) => format!("is now {}", new.node.fqn),
            None => "was deleted".to_owned(),
        };
        let lost = format!("{} of {}, which {fate}", route.fqn, diff.old.graph.owner(route.holder().entry()));
        let mut fresh = after.iter().filter(|it| before.iter().all(|old| diff.new_id(old.route.id) != it.route.id));
        let is_redirected = diff.predecessor(sender.id)?.is_some_and(|old| old.fqn != sender.fqn);
        let (effect, reason) = match fresh.find(|it| is_linked(it)) {
            Some(_) if is_redirected => return Ok(()),
            Some(other) => (Effect::Rebound, format!("now reaches {} instead of {lost}", other.route.fqn)),
            None if sender.id.kind() == NodeKind::Client => (Effect::Stranded, format!("requests {lost}")),
            None if after.iter().any(is_linked) => (Effect::MayBreak, format!("has other listeners, but not {lost}")),
            None => (Effect::Stranded, format!("has lost its listener {lost}")),
        };
        self.add(&sender, sender.extent.line, effect, reason);
        Ok(())
    }

    /// A new route may take requests from another, as a literal segment does from a variable.
    fn captured(&mut self, route: &Stored<Node>) -> Result<()> {
        let diff = self.diff;
        for sender in senders(diff.new.graph, route)?.iter().filter(|sender| sender.id.kind() == NodeKind::Client) {
            let after = connection::of(diff.new.graph, sender)?;
            for old in self.links_before(sender)?.iter().filter(|old| old.sender.fqn == sender.fqn) {
                let is_intact = diff.successor(&old.route)?.is_some_and(|it| !it.is_edited);
                if is_intact && after.iter().all(|it| it.route.id != diff.new_id(old.route.id)) {
                    let reason = format!("now reaches {} instead of {}", route.fqn, old.route.fqn);
                    self.add(sender, sender.extent.line, Effect::Rebound, reason);
                }
            }
        }
        Ok(())
    }

    /// A listener of the old graph that heard someone, if it now hears no one.
    fn unheard(&mut self, route: &Stored<Node>) -> Result<()> {
        let diff = self.diff;
        if route_of(route).is_none_or(|it| it.path.is_some()) || senders(diff.old.graph, route)?.is_empty() {
            return Ok(());
        }
        if let Some(new) = diff.successor(route)?.map(|it| it.node)
            && senders(diff.new.graph, &new)?.is_empty()
        {
            for handler in handlers(diff.new.graph, &new)? {
                let reason = format!("listens to {}, to which nothing in the tree sends any more", new.fqn);
                self.add(&handler, handler.extent.line, Effect::Stranded, reason);
            }
        }
        Ok(())
    }

    /// The routes that a sender of the new graph used to reach.
    fn links_before(&self, sender: &Stored<Node>) -> Result<Vec<Connection>> {
        let Some(old) = self.diff.predecessor(sender.id)? else { return Ok(Vec::new()) };
        Ok(connection::of(self.diff.old.graph, &old)?.into_iter().filter(is_linked).collect())
    }
}

fn is_linked(connection: &Connection) -> bool {
    matches!(connection.standing, Standing::Linked | Standing::Ambiguous)
}

fn senders(graph: &Graph, route: &Stored<Node>) -> Result<Vec<Stored<Node>>> {
    let edges = graph.edges(route.id, Direction::In, &LINKS)?;
    Ok(edges.iter().filter_map(|edge| edge.holder().node(edge.from)).collect())
}
