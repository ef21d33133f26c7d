//! `seamline topics`: each topic, queue and event type, with who sends to it and who hears it.

use seamline_model::{Node, NodeKind};
use seamline_store::Stored;

use super::{List, Row};
use crate::connection::Standing;
use crate::failure::Result;
use crate::filter::NodeFilter;
use crate::gaps;
use crate::graph::{Graph, sender};
use crate::host::Context;
use crate::notes::Notes;
use crate::row::{NodeRef, row};
use crate::seam_rows::{Topic, handlers, short_name, topics};
use crate::text::{heading, joined};
use crate::tool::{Command, Tool, ToolSet};

arguments! {
    pub(super) struct Topics {
        /// Only those that this service sends to or hears, by any of its names.
        microservice: Option<String>,
        /// Only topics that start with this.
        topic_prefix: Option<String>,
        /// Such as `kafka` or `spring_event`.
        framework: Option<String>,
        /// Also list test code.
        include_tests: bool,
    }
}

row! {
    pub(super) struct TopicRow {
        fqn: String,
        framework: String,
        topic: String,
        producers: Vec<Party>,
        listeners: Vec<Party>,
    }
}

row! {
    struct Party {
        #[serde(flatten)]
        node: NodeRef,
        member_fqn: Option<String>,
        status: Option<Standing>,
        #[serde(skip)]
        phrase: String,
    }
}

impl Tool for Topics {
    const NAME: &str = "topics";
    const SET: ToolSet = ToolSet::Core;
    const DESCRIPTION: &str = "List topics, queues and events, with their producers and listeners";
    const COMMANDS: &[Command] = &[Command { name: Self::NAME, about: Self::DESCRIPTION, operands: &[], presets: &[] }];

    type Reply = List<TopicRow>;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Self::Reply> {
        let graph = context.graph()?;
        let filter = NodeFilter { microservice: self.microservice, ..NodeFilter::default() };
        filter.advise_on_values(graph, notes);
        let is_wanted = |topic: &Topic| {
            let mut parties = topic.sent.iter().map(|it| &it.sender).chain(topic.listeners.iter().copied());
            self.framework.as_deref().is_none_or(|framework| framework == topic.framework)
                && self.topic_prefix.as_deref().is_none_or(|prefix| topic.address.starts_with(prefix))
                && parties.any(|party| filter.admits_file(graph, party.holder().entry()))
        };
        let wanted = |include_tests| -> Result<Vec<_>> {
            Ok(topics(graph, include_tests)?.into_iter().filter(is_wanted).collect())
        };
        let listed = wanted(self.include_tests)?;
        let parties = |topics: &[Topic]| topics.iter().map(|it| it.sent.len() + it.listeners.len()).sum::<usize>();
        notes.omit_tests(parties(&wanted(true)?) - parties(&listed));
        notes.doubt(gaps::of_listing(graph, NodeKind::Producer, None)?, self.include_tests);
        Ok(List::new(listed.iter().map(|topic| TopicRow::new(graph, topic)).collect::<Result<_>>()?))
    }
}

impl TopicRow {
    fn new(graph: &Graph, topic: &Topic) -> Result<Self> {
        let producers =
            topic.sent.iter().map(|it| Party::new(graph, &it.sender, sender(&it.sender), Some(it.standing)));
        let mut listeners = Vec::new();
        for route in &topic.listeners {
            // The listeners of one file share a route.
            listeners.extend(handlers(graph, route)?.into_iter().map(|it| Party::new(graph, route, Some(it), None)));
        }
        Ok(Self {
            fqn: topic.name.to_owned(),
            framework: topic.framework.to_owned(),
            topic: topic.address.to_owned(),
            producers: producers.collect(),
            listeners,
        })
    }
}

impl Party {
    fn new(graph: &Graph, node: &Stored<Node>, member: Option<Stored<Node>>, status: Option<Standing>) -> Self {
        let owner = graph.owner(node.holder().entry()).to_owned();
        let is_beside = |it: &&Stored<Node>| it.holder().entry().path == node.holder().entry().path;
        let later_handler = member.as_ref().filter(is_beside).filter(|it| it.extent.line > node.extent.line);
        let place = format!("{}:{}", heading(node), later_handler.unwrap_or(node).extent.line);
        let remark = status.filter(|status| *status != Standing::Linked).map(|status| format!("({status})"));
        let words = [Some(owner), member.as_ref().map(short_name), Some(place), remark];
        let phrase = joined(words.into_iter().flatten(), " ");
        Self { node: NodeRef::new(graph, node), member_fqn: member.map(|it| it.fqn.clone()), status, phrase }
    }
}

impl Row for TopicRow {
    const NOUN: &str = "topic";

    fn heading(&self) -> &str {
        &self.fqn
    }

    fn lines(&self) -> Vec<String> {
        let side = |label: &str, parties: &[Party]| match parties {
            [] => vec![format!("{label} nothing known")],
            _ => parties.iter().map(|party| format!("{label} {}", party.phrase)).collect(),
        };
        [side("from", &self.producers), side("to", &self.listeners)].concat()
    }
}
