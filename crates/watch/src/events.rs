//! The system's events: which folders are watched, what an event adds to the backlog, and the barrier.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use seamline_workspace::{Root, Scan, Workspace};

use crate::backlog::{Backlog, Work};

/// inotify watches one folder at a time, and keeps one order among all its watches. The other systems watch a whole
/// tree at no more cost, and keep an order only within it.
const WATCHES_EACH_FOLDER: bool = cfg!(any(target_os = "linux", target_os = "android"));

/// A cookie that takes longer than this is taken to be lost.
const COOKIE_LIMIT: Duration = Duration::from_millis(500);

/// Numbers the cookies of all the watchers of this process.
static COOKIES: AtomicU64 = AtomicU64::new(1);

fn cookie_folder(root: &Root) -> PathBuf {
    root.index_dir().join("cookies")
}

fn cookie_prefix() -> String {
    format!("{}-", std::process::id())
}

pub(crate) struct Barrier {
    folder: PathBuf,
    prefix: String,
}

impl Barrier {
    pub(crate) fn new(root: &Root) -> Self {
        Self { folder: cookie_folder(root), prefix: cookie_prefix() }
    }

    /// True once the backlog has every change that was made before the call.
    pub(crate) fn pass(&self, backlog: &Backlog) -> bool {
        if !backlog.is_listening() {
            return false;
        }
        // A later cookie serves as well, since it too was made after this call began.
        let number = COOKIES.fetch_add(1, Ordering::SeqCst);
        let path = self.folder.join(format!("{}{number}", self.prefix));
        let is_heard = File::create_new(&path).is_ok() && backlog.wait_for_cookie(number, COOKIE_LIMIT);
        // One that can't be removed is only clutter.
        let _ = fs::remove_file(&path);
        if !is_heard {
            backlog.stop_listening();
        }
        is_heard
    }
}

/// The folders that a scan walks, which leaves out the ignored ones. Their events are the only ones that count.
type Folders = Arc<Mutex<BTreeSet<String>>>;

pub(crate) struct Events {
    watcher: RecommendedWatcher,
    root: Root,
    folders: Folders,
    scan: Scan,
}

impl Events {
    /// Fails where the system has no watches left, or the index's folder can't hold cookies.
    pub(crate) fn start(workspace: &Workspace, backlog: &Arc<Backlog>) -> notify::Result<Self> {
        let root = workspace.root().clone();
        let cookies = cookie_folder(&root);
        let is_plain_folder = |path: &Path| path.symlink_metadata().is_ok_and(|found| found.is_dir());
        if is_plain_folder(root.index_dir()) && !cookies.exists() {
            fs::create_dir_all(&cookies)?;
        }
        if !is_plain_folder(root.index_dir())
            || !is_plain_folder(&cookies)
            || !(WATCHES_EACH_FOLDER || cookies.starts_with(root.path()))
        {
            return Err(notify::Error::generic("no place for cookies"));
        }
        let folders = Folders::default();
        let listener = Listener {
            root: root.clone(),
            cookies: cookies.clone(),
            prefix: cookie_prefix(),
            folders: folders.clone(),
            backlog: backlog.clone(),
        };
        let config = Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(move |event| listener.hear(event), config)?;
        if WATCHES_EACH_FOLDER {
            watcher.watch(&cookies, RecursiveMode::NonRecursive)?;
        } else {
            watcher.watch(root.path(), RecursiveMode::Recursive)?;
        }
        let mut events = Self { watcher, root, folders, scan: workspace.scan() };
        events.follow(workspace)?;
        Ok(events)
    }

    /// Moves the watches to where `changed` has left the folders.
    pub(crate) fn refresh(&mut self, workspace: &Workspace, changed: &mut BTreeSet<String>) -> notify::Result<()> {
        // A folder of the same name may be another folder, which the old watch does not cover.
        let replaced: Vec<&String> = changed.iter().filter(|path| self.folders.lock().contains(*path)).collect();
        if !replaced.is_empty() {
            let is_within = |folder: &str, above: &str| Path::new(folder).starts_with(above);
            self.unwatch(|folder| replaced.iter().any(|above| is_within(folder, above)));
        }
        let difference = workspace.rescan(&mut self.scan, &changed.iter().cloned().collect::<Vec<_>>());
        if !replaced.is_empty() || difference.is_in_folders {
            changed.extend(self.follow(workspace)?);
        }
        Ok(())
    }

    /// Watches the scan's folders. What was made in a folder before its watch began brought no event, so each new
    /// one is listed again, until that finds no more. Returns the new ones.
    fn follow(&mut self, workspace: &Workspace) -> notify::Result<Vec<String>> {
        let mut all_new = Vec::new();
        loop {
            let walked = std::mem::take(&mut self.scan.folders);
            self.unwatch(|folder| walked.binary_search_by(|known| known.as_str().cmp(folder)).is_err());
            let new: Vec<String> =
                walked.iter().filter(|folder| self.folders.lock().insert((*folder).clone())).cloned().collect();
            self.scan.folders = walked;
            if new.is_empty() {
                return Ok(all_new);
            }
            for folder in new.iter().filter(|_| WATCHES_EACH_FOLDER) {
                let path = self.root.path().join(folder);
                // A folder that has gone meanwhile brings an event from its parent.
                self.watcher.watch(&path, RecursiveMode::NonRecursive).or_else(|error| {
                    if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) || folder.is_empty() {
                        Err(error)
                    } else {
                        Ok(())
                    }
                })?;
            }
            workspace.rescan(&mut self.scan, &new);
            all_new.extend(new);
        }
    }

    fn unwatch(&mut self, is_gone: impl Fn(&str) -> bool) {
        let gone: Vec<String> = self.folders.lock().extract_if(.., |folder| is_gone(folder)).collect();
        for folder in gone.iter().filter(|_| WATCHES_EACH_FOLDER) {
            // The system has dropped the watch of a folder that was removed.
            let _ = self.watcher.unwatch(&self.root.path().join(folder));
        }
    }
}

/// Runs on the system watcher's thread.
struct Listener {
    root: Root,
    cookies: PathBuf,
    prefix: String,
    folders: Folders,
    backlog: Arc<Backlog>,
}

impl Listener {
    fn hear(&self, event: notify::Result<Event>) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else { return self.backlog.stop_listening() };
        for path in &event.paths {
            if let Ok(cookie) = path.strip_prefix(&self.cookies) {
                let number = cookie.to_str().and_then(|name| name.strip_prefix(&self.prefix)?.parse().ok());
                number
                    .into_iter()
                    .filter(|_| !event.kind.is_remove())
                    .for_each(|number| self.backlog.hear_cookie(number));
            } else if path == self.root.path() {
                // The root itself has moved or gone, and the watches with it.
                self.backlog.stop_listening();
            } else if let Some(path) = self.relevant(path) {
                self.backlog.add(Work { paths: [path].into(), ..Work::default() });
            }
        }
    }

    fn relevant(&self, path: &Path) -> Option<String> {
        let inside = path.strip_prefix(self.root.path()).ok().filter(|_| !path.starts_with(self.root.index_dir()))?;
        let path = inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        let parent = path.rsplit_once('/').map_or("", |(parent, _)| parent);
        self.folders.lock().contains(parent).then_some(path)
    }
}
