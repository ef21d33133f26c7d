//! Saves in the ways that editors and tools do, and asks a server at once.

use std::fs::{self, File};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::estate::{Estate, SOURCES, TOOL, question};
use super::subject::{Subject, call, current_reply, is_flagged};

#[derive(Debug, Clone, Copy)]
pub(super) enum Save {
    InPlace,
    WriteAndRename,
    BackUpAndWrite,
    SameSizeAndTime,
    NewFolder,
    Delete,
    MoveFolder,
    ReplaceFolder,
}

const SAVES: [Save; 8] = [
    Save::InPlace,
    Save::WriteAndRename,
    Save::BackUpAndWrite,
    Save::SameSizeAndTime,
    Save::NewFolder,
    Save::Delete,
    Save::MoveFolder,
    Save::ReplaceFolder,
];

/// Few enough for one page of a reply.
const MAX_PROBES: usize = 14;

pub(super) fn run(subject: &Subject, rounds: u32, rng: &mut Rng) -> Result<String> {
    let (mut estate, mut server) = (Estate::create(&subject.root)?, subject.serve()?);
    estate.require_answer(&current_reply(&mut server, TOOL, &question())?)?;
    let mut flagged = 0;
    for round in 0..rounds {
        let mut saves = vec![edit(&mut estate, rng)?];
        // Some saves fall into the update that the one before has started.
        while rng.u8(..5) == 0 {
            std::thread::sleep(Duration::from_millis(rng.u64(..40)));
            saves.push(edit(&mut estate, rng)?);
        }
        let reply = call(&mut server, TOOL, &question())?;
        if is_flagged(&reply) {
            flagged += 1;
        } else {
            estate.require_answer(&reply).with_context(|| format!("in round {round}, after {saves:?}"))?;
        }
    }
    ensure!(flagged * 10 <= rounds, "{flagged} of {rounds} replies were stale, so the trial proves little");
    current_reply(&mut server, TOOL, &question())?;
    subject.require_fresh()?;
    Ok(format!("{rounds} rounds, {flagged} replies flagged as stale"))
}

/// Changes the right answer.
pub(super) fn edit(estate: &mut Estate, rng: &mut Rng) -> Result<Save> {
    let save = match (SAVES[rng.usize(..SAVES.len())], estate.probes().len()) {
        (Save::Delete, ..=3) => Save::NewFolder,
        (Save::NewFolder, MAX_PROBES..) => Save::Delete,
        (save, _) => save,
    };
    let path = estate.any_probe(rng)?;
    let (file, aside) = (estate.root.join(&path), estate.root.join(format!("{path}~")));
    let folder = path.rsplit_once('/').context("a class has no folder")?.0;
    let new_folder = format!("{SOURCES}/n{:x}", rng.u64(..));
    let inside: Vec<String> =
        estate.classes.keys().filter(|path| path.starts_with(&format!("{folder}/"))).cloned().collect();
    match save {
        Save::InPlace => estate.save(&path)?,
        Save::WriteAndRename => {
            fs::write(&aside, estate.revise(&path))?;
            fs::rename(aside, file)?;
        }
        Save::BackUpAndWrite => {
            fs::rename(file, &aside)?;
            estate.save(&path)?;
            fs::remove_file(aside)?;
        }
        Save::SameSizeAndTime => {
            let time = file.metadata()?.modified()?;
            estate.save(&path)?;
            File::options().write(true).open(file)?.set_modified(time)?;
        }
        Save::NewFolder => estate.save(&format!("{new_folder}/a/b/N{}0.java", rng.u32(..)))?,
        Save::Delete => {
            fs::remove_file(file)?;
            estate.classes.remove(&path);
        }
        Save::MoveFolder => {
            fs::rename(estate.root.join(folder), estate.root.join(&new_folder))?;
            for path in inside {
                let moved =
                    estate.classes.remove(&path).map(|version| (path.replacen(folder, &new_folder, 1), version));
                estate.classes.extend(moved);
            }
        }
        Save::ReplaceFolder => {
            fs::remove_dir_all(estate.root.join(folder))?;
            inside.iter().try_for_each(|path| estate.save(path))?;
        }
    }
    Ok(save)
}
