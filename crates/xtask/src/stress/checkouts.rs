//! Four servers share an index, and are asked without pause while git goes from commit to commit.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::estate::{CLASSES, Estate, TOOL, Versions, answer, question};
use super::git;
use super::subject::{Subject, call, current_reply, is_flagged};
use crate::bench::mcp::Server;

const SERVERS: usize = 4;
const COMMITS: usize = 5;

/// Checkout number `n` leads to commit `n`, round and round.
#[derive(Default)]
struct History {
    commits: Vec<(String, Versions)>,
    begun: AtomicUsize,
    ended: AtomicUsize,
    is_over: AtomicBool,
    unflagged: AtomicUsize,
    flagged: AtomicUsize,
}

impl History {
    fn answer_after(&self, checkout: usize) -> &Versions {
        &self.commits[checkout % COMMITS].1
    }

    /// Git takes the files in order, and removes each before it writes it.
    fn passes_through(&self, checkout: usize, answer: &Versions) -> bool {
        let (old, new) = (self.answer_after(checkout - 1), self.answer_after(checkout));
        let mut unwritten = old.iter().skip_while(|(path, _)| answer.get(*path) == new.get(*path)).peekable();
        unwritten.next_if(|(path, _)| !answer.contains_key(*path));
        unwritten.all(|(path, version)| answer.get(path) == Some(version))
    }

    fn ask(&self, server: &mut Server) -> Result<()> {
        while !self.is_over.load(SeqCst) {
            let ended = self.ended.load(SeqCst);
            let reply = call(server, TOOL, &question())?;
            let begun = self.begun.load(SeqCst);
            if is_flagged(&reply) {
                self.flagged.fetch_add(1, SeqCst);
                continue;
            }
            let answer = answer(&reply)?;
            ensure!(
                answer == *self.answer_after(ended) || (ended + 1..=begun).any(|at| self.passes_through(at, &answer)),
                "from the end of checkout {ended} to that of {begun}, the tree never had {answer:#?}"
            );
            ensure!(!reply.to_string().contains("rebuilt"), "a busy index was taken for a damaged one: {reply}");
            self.unflagged.fetch_add(1, SeqCst);
        }
        Ok(())
    }
}

pub(super) fn run(subject: &Subject, rounds: u32, rng: &mut Rng) -> Result<String> {
    let (mut estate, mut history) = (Estate::create(&subject.root)?, History::default());
    for _ in 0..COMMITS {
        estate.save_some(CLASSES, rng)?;
        history.commits.push((git::commit(&subject.root)?, estate.probes()));
    }
    git::checkout(&subject.root, &history.commits[0].0)?;
    let start = Instant::now();
    subject.update()?;
    let (build_time, history) = (start.elapsed(), &history);
    let mut servers = (0..SERVERS).map(|_| subject.serve()).collect::<Result<Vec<_>>>()?;

    thread::scope(|scope| {
        let askers: Vec<_> = servers.iter_mut().map(|server| scope.spawn(|| history.ask(server))).collect();
        let walked = (1..=rounds as usize).try_for_each(|checkout| {
            history.begun.store(checkout, SeqCst);
            git::checkout(&subject.root, &history.commits[checkout % COMMITS].0)?;
            history.ended.store(checkout, SeqCst);
            // The next one often comes during the update, and at times after it.
            thread::sleep(Duration::mul_f64(build_time, 4.0 * rng.f64().powi(2)));
            anyhow::Ok(())
        });
        history.is_over.store(true, SeqCst);
        askers.into_iter().try_for_each(|asker| asker.join().expect("an asker does not panic")).and(walked)
    })?;

    for server in &mut servers {
        let reply = current_reply(server, TOOL, &question())?;
        ensure!(answer(&reply)? == *history.answer_after(rounds as usize), "the last answer is wrong: {reply}");
    }
    subject.require_fresh()?;
    let [unflagged, flagged] = [&history.unflagged, &history.flagged].map(|count| count.load(SeqCst));
    Ok(format!("{rounds} checkouts, {unflagged} right answers, {flagged} flagged as stale"))
}
