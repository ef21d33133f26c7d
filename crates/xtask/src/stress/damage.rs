//! Spoils the database, and then asks through a command and through a server.

use std::fs;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde_json::Value;

use super::estate::{Estate, TOOL, question};
use super::subject::{Subject, current_reply, printed_reply};
use crate::project;

/// Where SQLite keeps `user_version`.
const FORMAT_BYTES: Range<usize> = 60..64;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Damage {
    Emptied,
    Truncated,
    Overwritten,
    /// All but the first page, so that the file opens.
    Zeroed,
    OlderFormat,
    NewerFormat,
}

const DAMAGES: [Damage; 6] =
    [Damage::Emptied, Damage::Truncated, Damage::Overwritten, Damage::Zeroed, Damage::OlderFormat, Damage::NewerFormat];

impl Damage {
    fn apply(self, bytes: &mut Vec<u8>, rng: &mut Rng) {
        match self {
            Self::Emptied => bytes.clear(),
            Self::Truncated => bytes.truncate(rng.usize(1..bytes.len() / 2)),
            Self::Overwritten => rng.fill(bytes),
            Self::Zeroed => bytes[8192..].fill(0),
            Self::OlderFormat => bytes[FORMAT_BYTES].copy_from_slice(&1u32.to_be_bytes()),
            Self::NewerFormat => bytes[FORMAT_BYTES].copy_from_slice(&9999u32.to_be_bytes()),
        }
    }
}

pub(super) fn run(subject: &Subject, rng: &mut Rng) -> Result<String> {
    let estate = Estate::create(&subject.root)?;
    let by_command = || printed_reply(&mut subject.command(&["call", TOOL, &question().to_string()]));
    let by_server = || current_reply(&mut subject.serve()?, TOOL, &question());
    for damage in DAMAGES {
        round(subject, &estate, damage, rng, by_command).with_context(|| format!("{damage:?}, by a command"))?;
        round(subject, &estate, damage, rng, by_server).with_context(|| format!("{damage:?}, by a server"))?;
    }
    Ok(format!("{} kinds of damage", DAMAGES.len()))
}

fn round(
    subject: &Subject,
    estate: &Estate,
    damage: Damage,
    rng: &mut Rng,
    ask: impl Fn() -> Result<Value>,
) -> Result<()> {
    project::clear(&subject.index)?;
    subject.update()?;
    let database = subject.index_files(".db").pop().context("there is no database")?;
    let mut bytes = fs::read(&database)?;
    damage.apply(&mut bytes, rng);
    fs::write(&database, &bytes)?;
    let reply = ask()?;
    if damage == Damage::NewerFormat {
        ensure!(reply["outcome"] == "error" && reply.to_string().contains("newer"), "no clear refusal: {reply}");
        ensure!(fs::read(&database)? == bytes, "the newer index was changed");
        return Ok(());
    }
    ensure!(reply.to_string().contains("rebuilt"), "no notice: {reply}");
    estate.require_answer(&reply)
}
