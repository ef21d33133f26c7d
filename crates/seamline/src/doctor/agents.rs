//! Whether an agent would start the server, and on this root. The command is looked for, never run: a repository may
//! have brought the entry.

use std::env;
use std::path::Path;

use super::{Finding, Level};
use crate::setup::{Client, Entry, Plan, Settings};

const SUBJECT: &str = "agent";

pub(super) fn check(root: &Path) -> Vec<Finding> {
    let findings: Vec<_> = Client::all().filter_map(|client| registration(client, root)).collect();
    if findings.is_empty() { vec![Level::Note.of(SUBJECT, "none is set up. Run `seamline setup`")] } else { findings }
}

fn registration(client: Client, root: &Path) -> Option<Finding> {
    let title = client.conventions().title;
    let of_user = client.of_user().map(|places| (places.settings, None, " --global"));
    [(client.in_project(root).settings, Some(root), "")].into_iter().chain(of_user).find_map(|(path, within, flag)| {
        let entry = Plan::within(within).read(&path, |text| Settings::parse(client, text)?.entry(client));
        Some(match entry.map(|entry| entry.map(|entry| fault(&entry, client, root))).transpose()? {
            Err(problem) => Level::Warn.of(SUBJECT, format!("{title}: {problem}")),
            Ok(Some(fault)) => {
                Level::Fail.of(SUBJECT, format!("{title} {fault}. Run `seamline setup {}{flag}`", client.name()))
            }
            Ok(None) => Level::Ok.of(SUBJECT, format!("{title}, in {}", path.display())),
        })
    })
}

fn fault(entry: &Entry, client: Client, root: &Path) -> Option<String> {
    let Entry { command, .. } = entry;
    let path = env::var_os("PATH").unwrap_or_default();
    let is_at =
        |folder: &Path| ["", env::consts::EXE_SUFFIX].iter().any(|end| folder.join(command.clone() + end).is_file());
    let is_found = if Path::new(command).components().count() > 1 {
        is_at(root)
    } else {
        env::split_paths(&path).any(|it| is_at(&it))
    };
    // Only the client knows what its variables stand for.
    if !command.is_empty() && !command.contains("${") && !is_found {
        return Some(format!("starts `{command}`, which cannot be found"));
    }
    let served = entry.flag("--root")?.replace(client.conventions().open_folder, ".");
    let is_this = dunce::canonicalize(root.join(&served)).is_ok_and(|served| served == root);
    (!is_this && !served.contains("${")).then(|| format!("serves {served}, not this root"))
}
