//! What a folder holds: on disk, under an overlay, or in a recorded tree.

use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};

use seamline_jvm_build::path;

use crate::recorded::Target;
use crate::{Item, Stamp, Workspace};

pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) is_unicode: bool,
    pub(crate) form: Form,
    /// Absent for what only the overlay or a recorded tree has.
    on_disk: Option<DirEntry>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Folder,
    File,
    Link,
    /// A pipe or a device.
    Other,
}

impl Workspace {
    pub(crate) fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let Workspace { root, overlay, recorded, .. } = self;
        if let Some(tree) = recorded {
            return Ok(tree.children(folder).map(recorded_entry).collect());
        }
        let (mut entries, laid_over) = (Vec::new(), overlay.children(folder));
        let handles = match fs::read_dir(root.path().join(folder)) {
            Err(_) if !laid_over.is_empty() => None,
            handles => Some(handles?),
        };
        for handle in handles.into_iter().flatten() {
            let handle = handle?;
            // An entry whose type cannot be had has just been removed.
            let Ok(file_type) = handle.file_type() else { continue };
            let name = handle.file_name().into_string();
            let is_unicode = name.is_ok();
            let name = name.unwrap_or_else(|raw| raw.to_string_lossy().into_owned());
            let form = match file_type {
                _ if file_type.is_dir() => Form::Folder,
                _ if file_type.is_file() => Form::File,
                _ if file_type.is_symlink() => Form::Link,
                _ => Form::Other,
            };
            if form == Form::Folder || overlay.is_empty() || !overlay.covers(&path::join(folder, &name)) {
                entries.push(Entry { name, is_unicode, form, on_disk: Some(handle) });
            }
        }
        for (name, is_folder) in laid_over {
            // A folder is never entered through a link that has taken its place.
            if entries.iter().all(|entry| entry.name != name) {
                let form = if is_folder { Form::Folder } else { Form::File };
                entries.push(Entry { name: name.to_owned(), is_unicode: true, form, on_disk: None });
            }
        }
        Ok(entries)
    }

    pub(crate) fn stamp(&self, path: &str, entry: &Entry) -> io::Result<Stamp> {
        match (&entry.on_disk, &self.recorded) {
            (Some(handle), _) => Ok(Stamp::of(&handle.metadata()?)),
            (None, Some(tree)) => Ok(tree.stamp(path).ok_or(ErrorKind::NotFound)?),
            (None, None) => Ok(self.overlay.stamp(path).ok_or(ErrorKind::NotFound)?),
        }
    }

    pub(crate) fn follow(&self, link: &str) -> Target {
        let Workspace { root, recorded, .. } = self;
        if let Some(tree) = recorded {
            return tree.follow(link);
        }
        let Ok(target) = dunce::canonicalize(root.path().join(link)) else { return Target::Nowhere };
        root.relative(&target).map_or_else(|| Target::Outside { is_folder: target.is_dir() }, Target::Inside)
    }
}

fn recorded_entry((name, item): (&str, Option<&Item>)) -> Entry {
    let form = match item {
        Some(Item::File { .. }) => Form::File,
        Some(Item::Link { .. }) => Form::Link,
        Some(Item::Repository { .. }) | None => Form::Folder,
    };
    Entry { name: name.to_owned(), is_unicode: !name.contains(char::REPLACEMENT_CHARACTER), form, on_disk: None }
}
