//! Finds every listener that would receive a message. Ends meet only by names that are wholly known.

mod exchanges;

use regex_lite::Regex;
use rustc_hash::FxHashMap;
use seamline_model::ends::{Message, QueueBinding};
use seamline_model::{Route, Str, Template};
use seamline_service_config::Estate;

use crate::matching::{Outcome, Reached, Sender, Served, side};
use exchanges::Exchanges;

const KAFKA: &str = "kafka";
const RABBIT: &str = "rabbitmq";
const STREAM: &str = "stream";
const EVENT: &str = "spring_event";
/// A route that the user declares, on no particular broker.
const DECLARED: &str = "codebase_async_route";

const CERTAIN: u8 = 100;
/// One end is a Stream binding whose binder is not known, and the other is on a broker that it could use.
const BINDER_ASSUMED: u8 = 80;

pub(crate) struct Matcher<'a> {
    by_topic: FxHashMap<&'a str, Vec<Served<'a>>>,
    by_pattern: Vec<(Regex, Served<'a>)>,
    exchanges: Exchanges<'a>,
    estate: &'a Estate,
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(routes: &[Served<'a>], bindings: &[&'a QueueBinding], estate: &'a Estate) -> Self {
        let (mut by_topic, mut by_pattern) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for &served in routes {
            let route = &served.end.route;
            let Some(topic) = route.topic.as_deref().filter(|_| route.resolved) else { continue };
            if route.route_kind == "kafka_topic_pattern" {
                by_pattern.extend(Regex::new(&format!("^(?:{topic})$")).ok().map(|pattern| (pattern, served)));
            } else {
                by_topic.entry(topic).or_default().push(served);
            }
        }
        Self { by_topic, by_pattern, exchanges: Exchanges::new(bindings), estate }
    }

    pub(crate) fn deliver(&self, message: &Message, sender: Sender<'_>) -> Outcome {
        let (mut heard, is_complete) = match message.framework.as_str() {
            EVENT => (self.hear_event(message, sender), message.topic.known().is_some()),
            RABBIT => self.hear_on_rabbit(message, message.exchange.as_ref()),
            _ => {
                let mut heard = self.hear_topic(message);
                // On RabbitMQ, a destination is both the exchange and the routing key.
                if message.framework == STREAM {
                    heard.extend(self.hear_on_rabbit(message, Some(&message.topic)).0);
                }
                (heard, message.topic.known().is_some())
            }
        };
        keep_nearest_copies(&mut heard, sender);
        heard.sort_by_key(|(served, _)| (served.file, served.id));
        heard.dedup_by_key(|(served, _)| served.id);
        let reached = |(served, confidence): &(Served, u8)| Reached {
            route: served.id,
            matched: side(sender, served),
            confidence: *confidence,
        };
        match heard.iter().map(reached).collect::<Vec<_>>() {
            reached if !reached.is_empty() => Outcome::Reached(reached),
            _ if is_complete => Outcome::Phantom,
            _ => Outcome::Unresolved,
        }
    }

    fn listeners<'s>(&'s self, topic: &str) -> impl Iterator<Item = Served<'a>> + use<'a, 's> {
        self.by_topic.get(topic).into_iter().flatten().copied()
    }

    fn hear_event(&self, message: &Message, sender: Sender<'_>) -> Vec<(Served<'a>, u8)> {
        let classes = message.topic.known().into_iter().chain(message.supertypes.iter().map(Str::as_str));
        let listeners = classes.flat_map(|class| self.listeners(class));
        let in_process =
            listeners.filter(|it| it.end.route.framework == EVENT && self.share_a_process(it.service, sender.service));
        in_process.map(|served| (served, CERTAIN)).collect()
    }

    /// A library's code runs in each service that uses it.
    fn share_a_process(&self, a: Option<&str>, b: Option<&str>) -> bool {
        let runs_in = |library: Option<&str>, host: Option<&str>| {
            let users = library.and_then(|name| self.estate.service(name)).into_iter().flat_map(|it| &it.users);
            users.map(Str::as_str).any(|user| Some(user) == host)
        };
        a == b || runs_in(a, b) || runs_in(b, a)
    }

    fn hear_topic(&self, message: &Message) -> Vec<(Served<'a>, u8)> {
        let Some(topic) = message.topic.known() else { return Vec::new() };
        let by_pattern = self.by_pattern.iter().filter(|(pattern, _)| pattern.is_match(topic)).map(|(_, it)| *it);
        // A queue is reached only through an exchange.
        let by_name =
            self.listeners(topic).filter(|it| it.end.route.framework != RABBIT || message.framework == DECLARED);
        on_same_broker(message, by_name.chain(by_pattern))
    }

    /// With whether the whole way of the message is known.
    fn hear_on_rabbit(&self, message: &Message, exchange: Option<&Template>) -> (Vec<(Served<'a>, u8)>, bool) {
        let of_framework = |name: &str, framework: &'static str| {
            self.listeners(name).filter(move |served| served.end.route.framework == framework)
        };
        let way = self.exchanges.route(exchange, &message.topic, |queue| of_framework(queue, RABBIT).next().is_some());
        let on_queues = way.queues.iter().flat_map(|queue| of_framework(queue, RABBIT));
        // Stream binds a queue of its own to the exchange that its destination names, for all keys.
        let on_exchanges = way.exchanges.iter().flat_map(|exchange| of_framework(exchange, STREAM));
        let names = way.queues.iter().chain(&way.exchanges).copied().chain(message.topic.known());
        let declared = names.flat_map(|name| of_framework(name, DECLARED));
        (on_same_broker(message, on_queues.chain(on_exchanges).chain(declared)), way.is_complete)
    }
}

/// A tree may hold several copies of an estate, such as its versions. Of a listener's copies, the nearest hears.
fn keep_nearest_copies<'a>(heard: &mut Vec<(Served<'a>, u8)>, sender: Sender<'_>) {
    // Copies have one path from their service's folder on.
    let place = |served: &Served<'a>| {
        let start = served.file.find(&format!("/{}/", served.service?))?;
        let (above, within) = served.file.split_at(start);
        Some((within, above.split('/').zip(sender.file.split('/')).take_while(|(one, other)| one == other).count()))
    };
    let mut nearest = FxHashMap::default();
    for (within, nearness) in heard.iter().filter_map(|(served, _)| place(served)) {
        let best = nearest.entry(within).or_insert(nearness);
        *best = nearness.max(*best);
    }
    heard.retain(|(served, _)| place(served).is_none_or(|(within, nearness)| nearness == nearest[within]));
}

fn on_same_broker<'a>(message: &Message, listeners: impl Iterator<Item = Served<'a>>) -> Vec<(Served<'a>, u8)> {
    listeners.filter_map(|served| Some((served, confidence(message, &served.end.route)?))).collect()
}

fn confidence(message: &Message, route: &Route) -> Option<u8> {
    let (sent_on, heard_on) = (message.broker.as_deref(), route.broker.as_deref());
    match (message.framework.as_str(), route.framework.as_str()) {
        (_, EVENT) => None,
        (sent, heard) if sent == heard || sent == DECLARED || heard == DECLARED => {
            sent_on.zip(heard_on).is_none_or(|(a, b)| a == b).then_some(CERTAIN)
        }
        (STREAM, other) => through_binder(sent_on, other),
        (other, STREAM) => through_binder(heard_on, other),
        _ => None,
    }
}

fn through_binder(binder: Option<&str>, framework: &str) -> Option<u8> {
    match (binder, framework) {
        (Some("kafka"), KAFKA) | (Some("rabbit"), RABBIT) => Some(CERTAIN),
        (None, KAFKA | RABBIT) => Some(BINDER_ASSUMED),
        _ => None,
    }
}
