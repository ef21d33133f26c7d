//! Fills the index's disk: a small tmpfs where one may be mounted, and else a limit on the size of files.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde_json::Value;

use super::estate::{CLASSES, Estate, TOOL, answer, question};
use super::subject::{Subject, call, current_reply, is_flagged, printed_reply};
use crate::bench::mcp::Server;
use crate::process;

/// How much room is left, in KiB. None is enough for an update, which thus fails at different points.
const ROOMS: [u64; 4] = [0, 16, 64, 160];

/// SQLite's readers need a file of this size. A real disk has it already, but a limit would forbid it.
const SHARED_MEMORY_BYTES: u64 = 32 << 10;

struct Disk<'a> {
    subject: &'a Subject,
    is_mounted: bool,
    room: u64,
}

impl Disk<'_> {
    fn fill(&mut self, room: u64) -> Result<()> {
        self.room = room;
        if self.is_mounted {
            let mut ballast = File::create(self.subject.index.join("ballast"))?;
            let error = io::copy(&mut io::repeat(1), &mut ballast).err().context("the disk has no end")?;
            ensure!(error.kind() == ErrorKind::StorageFull, "cannot fill the disk: {error}");
            ballast.set_len(ballast.metadata()?.len().saturating_sub(room))?;
        }
        Ok(())
    }

    fn command(&self, arguments: &[&str]) -> Command {
        if self.is_mounted {
            self.subject.command(arguments)
        } else {
            self.subject.limited_command(self.room + SHARED_MEMORY_BYTES, arguments)
        }
    }

    /// Gives a server that has room: the same one, unless it has a limit of its own.
    fn free(&self, server: Server) -> Result<Server> {
        if self.is_mounted {
            fs::remove_file(self.subject.index.join("ballast"))?;
            Ok(server)
        } else {
            self.subject.serve()
        }
    }
}

impl Drop for Disk<'_> {
    fn drop(&mut self) {
        if self.is_mounted {
            _ = Command::new("umount").arg("-l").arg(&self.subject.index).status();
        }
    }
}

pub(super) fn run(subject: &Subject, may_mount: bool, rng: &mut Rng) -> Result<String> {
    let mut mount = Command::new("mount");
    mount.args(["-t", "tmpfs", "-o", "size=24m", "tmpfs"]).arg(&subject.index);
    let mut disk = Disk { subject, is_mounted: may_mount && process::output(&mut mount).is_ok(), room: 0 };
    let mut estate = Estate::create(&subject.root)?;
    for room in ROOMS {
        // As a first build leaves it, with nothing in the log.
        process::output(&mut subject.command(&["index", "--full"]))?;
        disk.fill(room << 10)?;
        round(&disk, &mut estate, rng).with_context(|| format!("with {room} KiB left"))?;
    }
    Ok(format!("{} fillings of {}", ROOMS.len(), if disk.is_mounted { "a tmpfs" } else { "a limit on file size" }))
}

fn round(disk: &Disk, estate: &mut Estate, rng: &mut Rng) -> Result<()> {
    let (before, arguments) = (estate.probes(), question().to_string());
    let touched = estate.root.join(estate.any_probe(rng)?);
    fs::write(&touched, fs::read(&touched)?)?;
    let reply = printed_reply(&mut disk.command(&["call", TOOL, &arguments]))?;
    estate.require_answer(&reply).context("while no text has changed")?;

    estate.save_some(CLASSES / 2, rng)?;
    for command in [&["index", "--format", "json"][..], &["index", "--full", "--format", "json"]] {
        let reply = printed_reply(&mut disk.command(command))?;
        ensure!(reply["outcome"] == "error" && names_the_cause(&reply), "{command:?} gave no clear error: {reply}");
    }
    let require_old = |reply: &Value| {
        ensure!(is_flagged(reply) && answer(reply)? == before, "this is not the last generation, flagged: {reply}");
        Ok(())
    };
    require_old(&printed_reply(&mut disk.command(&["call", TOOL, &arguments, "--frozen"]))?)?;
    let mut server = Server::start(disk.command(&["serve"]))?;
    let reply = loop {
        let reply = call(&mut server, TOOL, &question())?;
        require_old(&reply)?;
        if !reply.to_string().contains("catching up") {
            break reply;
        }
    };
    ensure!(names_the_cause(&reply), "the server does not say why it is behind: {reply}");

    estate.require_answer(&current_reply(&mut disk.free(server)?, TOOL, &question())?)?;
    disk.subject.require_fresh()
}

fn names_the_cause(reply: &Value) -> bool {
    reply.to_string().contains("free space")
}
