//! The way of a message through an AMQP broker's exchanges. A binding counts whichever service declares it.

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::ends::{KeyFilter, QueueBinding};
use seamline_model::{Part, Template};

pub(super) struct Exchanges<'a> {
    /// By the exchange that they lead from.
    bindings: FxHashMap<&'a str, Vec<(&'a KeyFilter, Stop<'a>)>>,
    /// By queue: an exchange, and perhaps a new routing key.
    dead_letters: FxHashMap<&'a str, (&'a Template, Option<&'a Template>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stop<'a> {
    Exchange(&'a Template),
    Queue(&'a Template),
}

/// What a message passes through.
pub(super) struct Way<'a> {
    pub(super) exchanges: Vec<&'a str>,
    pub(super) queues: Vec<&'a str>,
    /// False if it could go further through something that is not known.
    pub(super) is_complete: bool,
}

impl<'a> Exchanges<'a> {
    pub(super) fn new(declared: &[&'a QueueBinding]) -> Self {
        let (mut bindings, mut dead_letters) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for binding in declared {
            let (exchange, filter, stop) = match binding {
                QueueBinding::Queue { exchange, filter, queue } => (exchange, filter, Stop::Queue(queue)),
                QueueBinding::Exchange { exchange, filter, target } => (exchange, filter, Stop::Exchange(target)),
                QueueBinding::DeadLetter { queue, exchange, routing_key } => {
                    dead_letters.extend(queue.known().map(|queue| (queue, (exchange, routing_key.as_ref()))));
                    continue;
                }
            };
            if let Some(exchange) = exchange.known() {
                bindings.entry(exchange).or_default().push((filter, stop));
            }
        }
        Self { bindings, dead_letters }
    }

    /// A queue that nobody reads passes its messages on to its dead-letter exchange, which is how they are delayed.
    pub(super) fn route<'m>(
        &'m self,
        exchange: Option<&'m Template>,
        key: &'m Template,
        is_read: impl Fn(&str) -> bool,
    ) -> Way<'m> {
        let mut way = Way { exchanges: Vec::new(), queues: Vec::new(), is_complete: true };
        let mut pending = vec![(exchange.map_or(Stop::Queue(key), Stop::Exchange), key)];
        let mut seen = FxHashSet::default();
        while let Some((stop, key)) = pending.pop() {
            if !seen.insert((stop, key)) {
                continue;
            }
            let (Stop::Exchange(name) | Stop::Queue(name)) = stop;
            match (stop, name.known()) {
                (_, None) => way.is_complete = false,
                (Stop::Exchange(_), Some("")) => pending.push((Stop::Queue(key), key)),
                (Stop::Exchange(_), Some(exchange)) => {
                    way.exchanges.push(exchange);
                    for &(filter, next) in self.bindings.get(exchange).into_iter().flatten() {
                        match passes(filter, key) {
                            Some(true) => pending.push((next, key)),
                            Some(false) => {}
                            None => way.is_complete = false,
                        }
                    }
                }
                (Stop::Queue(_), Some(queue)) => {
                    way.queues.push(queue);
                    if let Some(&(exchange, new_key)) = self.dead_letters.get(queue).filter(|_| !is_read(queue)) {
                        pending.push((Stop::Exchange(exchange), new_key.unwrap_or(key)));
                    }
                }
            }
        }
        way
    }
}

/// Absent if that depends on something unknown.
fn passes(filter: &KeyFilter, key: &Template) -> Option<bool> {
    match (filter, key.known()) {
        (KeyFilter::Any, _) => Some(true),
        (KeyFilter::Exact(bound), Some(key)) => Some(bound == key),
        (KeyFilter::Pattern(pattern), Some(key)) => Some(fits(pattern, key)),
        (KeyFilter::Pattern(pattern), None) => {
            // `order.#` takes `order.{status}`, whatever the status.
            let start = if let Some(Part::Text(start)) = key.parts().first() { start } else { "" };
            let whole_words = start.rsplit_once('.').map_or("", |(words, _)| words);
            (pattern.rsplit('.').next() == Some("#") && fits(pattern, whole_words)).then_some(true)
        }
        (KeyFilter::Unknown | KeyFilter::Exact(_), _) => None,
    }
}

fn fits(pattern: &str, key: &str) -> bool {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split('.').filter(move |_| !text.is_empty())
    }
    let key: Vec<_> = words(key).collect();
    // `taken[n]`: whether the pattern so far can take just the key's first n words.
    let mut taken: Vec<_> = (0..=key.len()).map(|count| count == 0).collect();
    for wanted in words(pattern) {
        let is_taken = |count: usize| match wanted {
            "#" => taken[..=count].contains(&true),
            _ => count > 0 && taken[count - 1] && (wanted == "*" || wanted == key[count - 1]),
        };
        taken = (0..=key.len()).map(is_taken).collect();
    }
    taken[key.len()]
}
