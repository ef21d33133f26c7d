//! Edits to a user's files, which are all worked out and shown before the first is made.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use seamline_query::Failure;
use similar::TextDiff;

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(crate) struct Plan<'a> {
    /// No file outside it may be touched, since a repository's links could lead anywhere.
    root: Option<&'a Path>,
    files: Vec<File>,
}

/// Its texts have no byte order mark, and `\n` for line breaks if they are all alike.
struct File {
    /// With links resolved.
    path: PathBuf,
    is_linked: bool,
    has_mark: bool,
    has_crlf: bool,
    before: String,
    /// Empty for a file that is to go.
    after: String,
}

impl<'a> Plan<'a> {
    pub(crate) fn within(root: Option<&'a Path>) -> Self {
        Self { root, files: Vec::new() }
    }

    /// A file that does not exist is empty.
    pub(crate) fn read<T>(&mut self, path: &Path, read: impl FnOnce(&str) -> Result<T, String>) -> Result<T, String> {
        self.file(path).and_then(|file| read(&file.after)).map_err(|problem| format!("{} {problem}", path.display()))
    }

    pub(super) fn edit(
        &mut self,
        path: &Path,
        edit: impl FnOnce(&str) -> Result<String, String>,
    ) -> Result<(), String> {
        let after = self.read(path, edit)?;
        self.file(path).map(|file| file.after = after)
    }

    fn file(&mut self, path: &Path) -> Result<&mut File, String> {
        let real = resolved(path).map_err(|error| format!("cannot be reached: {error}"))?;
        if self.root.is_some_and(|root| !real.starts_with(root) || real.starts_with(root.join(".git"))) {
            return Err(format!("leads out of the project, to {}", real.display()));
        }
        let at = self.files.iter().position(|file| file.path == real).unwrap_or(self.files.len());
        if at == self.files.len() {
            self.files.push(File::read(real)?);
        }
        self.files[at].is_linked |= path.is_symlink();
        Ok(&mut self.files[at])
    }

    fn changed(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| file.before != file.after)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.changed().next().is_none()
    }

    pub(super) fn apply(&self) -> Result<(), Failure> {
        self.changed().try_for_each(|file| {
            file.write(self.root).map_err(|error| {
                Failure::new(format!("cannot write {}: {error}. Mend that, and run this again.", file.path.display()))
            })
        })
    }
}

impl fmt::Display for Plan<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for File { path, before, after, .. } in self.changed() {
            let verb = if path.exists() { if after.is_empty() { "delete" } else { "change" } } else { "create" };
            writeln!(
                f,
                "{verb} {}",
                self.root.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path).display()
            )?;
            // The lines around an entry may hold another server's keys.
            let diff = TextDiff::from_lines(before, after).unified_diff().context_radius(0).to_string();
            let lines: Vec<_> = diff.lines().filter(|line| line.starts_with(['+', '-'])).collect();
            let shown = if lines.len() > 30 { 4 } else { lines.len() };
            for line in &lines[..shown] {
                writeln!(f, "  {}", line.replace(|c: char| c.is_control() && c != '\t', " ").trim_end())?;
            }
            if shown < lines.len() {
                writeln!(f, "  and {} more lines", lines.len() - shown)?;
            }
        }
        Ok(())
    }
}

impl File {
    fn read(path: PathBuf) -> Result<Self, String> {
        if path.exists() && !path.is_file() {
            return Err("is not a file".to_owned());
        }
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => return Err("is not UTF-8".to_owned()),
            text => text.map_err(|error| format!("cannot be read: {error}"))?,
        };
        let has_crlf = text.contains('\n') && text.matches('\n').count() == text.matches("\r\n").count();
        let plain = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text);
        let before = if has_crlf { plain.replace("\r\n", "\n") } else { plain.to_owned() };
        Ok(Self { path, is_linked: false, has_mark: plain.len() < text.len(), has_crlf, after: before.clone(), before })
    }

    fn write(&self, root: Option<&Path>) -> io::Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        if self.after.is_empty() && !self.is_linked {
            fs::remove_file(&self.path)?;
            let emptied = folder.ancestors().take_while(|folder| root.is_some_and(|root| *folder != root));
            emptied.map_while(|folder| fs::remove_dir(folder).ok()).for_each(drop);
            return Ok(());
        }
        let mark = if self.has_mark { BYTE_ORDER_MARK } else { "" };
        let text = [mark, &self.after.replace('\n', if self.has_crlf { "\r\n" } else { "\n" })].concat();
        let Ok(old) = self.path.metadata() else {
            fs::create_dir_all(folder)?;
            return fs::write(&self.path, text);
        };
        // A full disk must leave the old text whole.
        let mut new = tempfile::NamedTempFile::new_in(folder)?;
        new.write_all(text.as_bytes())?;
        new.as_file().set_permissions(old.permissions())?;
        new.as_file().sync_all()?;
        new.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }
}

/// Resolves the links in as much of the path as exists. A link that leads nowhere is an error.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    match (path.symlink_metadata(), path.parent().zip(path.file_name())) {
        (Err(_), Some((parent, name))) => Ok(resolved(parent)?.join(name)),
        _ => dunce::canonicalize(path),
    }
}
