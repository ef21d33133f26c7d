//! Reads files as they were committed.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Stdio;
use std::thread;

use crate::{Error, Repository};

impl Repository {
    /// The contents with these hashes, in order, through no filter. Each is cut after `max_bytes`.
    pub fn blobs(&self, hashes: &[&str], max_bytes: u64) -> Result<Vec<Vec<u8>>, Error> {
        if hashes.is_empty() {
            return Ok(Vec::new());
        }
        let mut git = self.command();
        git.args(["cat-file", "--batch", "--buffer"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = git.spawn()?;
        let (input, output) = (child.stdin.take(), child.stdout.take());
        let blobs = thread::scope(|scope| {
            // Git answers before it has read all, so one thread would fill both pipes. A failed write shows as a
            // missing answer.
            scope.spawn(|| input.map(|mut input| input.write_all((hashes.join("\n") + "\n").as_bytes())));
            let mut output = BufReader::new(output.ok_or(io::ErrorKind::BrokenPipe)?);
            hashes.iter().map(|hash| read_blob(&mut output, hash, max_bytes)).collect::<io::Result<_>>()
        });
        child.wait()?;
        blobs.map_err(|error| Error::Failed {
            command: "cat-file".to_owned(),
            folder: self.top().to_owned(),
            message: error.to_string(),
        })
    }
}

fn read_blob(output: &mut impl BufRead, hash: &str, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut header = String::new();
    output.read_line(&mut header)?;
    let size: u64 = header.split_whitespace().nth(2).and_then(|size| size.parse().ok()).ok_or_else(|| {
        io::Error::other(format!(
            "the object {hash} is not in this clone. If it is a partial one, fetch that commit's files"
        ))
    })?;
    let mut bytes = Vec::new();
    let kept = output.by_ref().take(size.min(max_bytes)).read_to_end(&mut bytes)? as u64;
    // A line break follows the contents.
    io::copy(&mut output.take(size - kept + 1), &mut io::sink())?;
    Ok(bytes)
}
