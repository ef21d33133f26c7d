//! Fluent chains of calls, read backwards through whatever holds their links.

use crate::value::MAX_OUTCOMES;
use crate::{Derivation, Flow, Invocation, Shape, Value};

/// `b.baseUrl(x).build().get()` has the calls `get`, `build` and `baseUrl`, and its origin is `b`.
#[derive(Clone, Default)]
pub struct Chain {
    pub calls: Vec<Invocation>,
    /// Absent where the chain starts with a static call or a constructor.
    pub origin: Option<Shape>,
    pub derivation: Derivation,
}

impl Flow<'_> {
    /// Each chain of calls that may have made a value. Never empty.
    pub fn chains(&self, value: &Value) -> Vec<Chain> {
        let mut chains = Vec::new();
        let is_complete = self.extend_chain(&Chain::default(), value, &mut chains);
        if !is_complete || chains.is_empty() {
            chains.push(Chain { origin: Some(Shape::Unknown("unknown".into())), ..Chain::default() });
        }
        chains
    }

    /// Tells whether the budget sufficed.
    fn extend_chain(&self, chain: &Chain, value: &Value, chains: &mut Vec<Chain>) -> bool {
        self.present(value).into_iter().all(|outcome| {
            let mut chain = Chain { derivation: chain.derivation.and(&outcome.derivation), ..chain.clone() };
            match outcome.shape {
                _ if chains.len() == MAX_OUTCOMES => return false,
                // One more turn of a loop adds nothing new.
                Shape::Call(call) if chain.calls.contains(&call) => return true,
                Shape::Call(call) => {
                    let receiver = call.receiver();
                    chain.calls.push(call);
                    if let Some(receiver) = receiver {
                        return self.run.step(|| self.extend_chain(&chain, &receiver, chains)).unwrap_or(false);
                    }
                }
                origin => chain.origin = Some(origin),
            }
            chains.push(chain);
            true
        })
    }
}
