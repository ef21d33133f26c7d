//! Downloads a model's files from Hugging Face: all from one commit, and each checked against its hash.

use std::fmt::{Display, Write};
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use sha1::Sha1;
use sha2::{Digest, Sha256};
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};

use crate::model::{CONFIG, POOLING, TOKENIZER, WEIGHTS};
use crate::{Error, Result};

pub const DEFAULT_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";
const DEFAULT_COMMIT: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";

/// The files of a model, with their SHA-256 in the default one.
const FILES: [(&str, &str); 4] = [
    (CONFIG, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
    (POOLING, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"),
    (TOKENIZER, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
    (WEIGHTS, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
];

const LARGEST_FILE: u64 = 2 << 30;

/// `owner/name`, or `owner/name@revision`.
pub(crate) struct Reference<'a> {
    pub(crate) name: &'a str,
    revision: Option<&'a str>,
}

impl<'a> Reference<'a> {
    /// Its parts are safe in a URL and in a path.
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        let (name, revision) = text.split_once('@').map_or((text, None), |(name, revision)| (name, Some(revision)));
        let is_plain = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let is_valid = name.split('/').count() == 2 && name.split('/').chain(revision).all(is_plain);
        is_valid.then_some(Self { name, revision }).ok_or_else(|| Error::Name(text.to_owned()))
    }

    /// Whether it can only ever mean the files that an earlier pull fetched.
    pub(crate) fn is_pinned(&self) -> bool {
        self.name == DEFAULT_MODEL && self.revision.is_none()
    }
}

/// Whether `read` gives the very files of the default model.
pub(crate) fn is_default(read: impl Fn(&str) -> Option<Vec<u8>>) -> bool {
    FILES.iter().all(|(file, hash)| read(file).is_some_and(|bytes| has_hash(&bytes, hash)))
}

pub(crate) struct Download {
    pub(crate) commit: String,
    pub(crate) files: Vec<(&'static str, Vec<u8>)>,
}

/// Keeps all in memory, so that even a process that is killed leaves no part behind.
pub(crate) fn download(reference: &Reference, progress: &dyn Fn(u64, u64)) -> Result<Download> {
    let hub = std::env::var("HF_ENDPOINT").ok().filter(|url| !url.is_empty());
    let hub = hub.as_deref().unwrap_or("https://huggingface.co").trim_end_matches('/');
    let commit = if reference.is_pinned() { DEFAULT_COMMIT } else { reference.revision.unwrap_or("main") };
    let (agent, mut download) = (agent(), Download { commit: commit.to_owned(), files: Vec::new() });
    for (file, pinned_hash) in FILES {
        let url = |commit: &str| format!("{hub}/{}/resolve/{commit}/{file}", reference.name);
        let hash = if reference.is_pinned() {
            pinned_hash.to_owned()
        } else {
            match ask(&agent, &url(&download.commit))? {
                Some((commit, hash)) => {
                    download.commit = commit;
                    hash
                }
                None if file == POOLING => continue,
                None => {
                    return Err(failure(
                        &url(&download.commit),
                        "the hub has no such model or file, or does not give it out",
                    ));
                }
            }
        };
        let url = url(&download.commit);
        let bytes = get(&agent, &url, progress).map_err(|cause| failure(&url, cause))?;
        if !has_hash(&bytes, &hash) {
            return Err(failure(&url, format_args!("its checksum is not {hash}")));
        }
        download.files.push((file, bytes));
    }
    Ok(download)
}

fn agent() -> Agent {
    #[expect(deprecated, reason = "the other provider takes minutes to build, for one download of public files")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
    let minutes = |count: u64| Some(Duration::from_mins(count));
    let config = Agent::config_builder().tls_config(tls.build()).timeout_connect(minutes(1));
    config.timeout_recv_response(minutes(5)).timeout_recv_body(minutes(60)).build().into()
}

fn failure(url: &str, cause: impl Display) -> Error {
    Error::Download { url: url.to_owned(), cause: cause.to_string() }
}

/// The commit and the hash of a file. The hub tells them in its own reply, before it redirects to the content.
fn ask(agent: &Agent, url: &str) -> Result<Option<(String, String)>> {
    let reply = match agent.head(url).config().max_redirects(0).build().call() {
        Err(ureq::Error::StatusCode(401 | 403 | 404)) => return Ok(None),
        reply => reply.map_err(|cause| failure(url, cause))?,
    };
    let hexadecimal = |name: &str| {
        let value = reply.headers().get(name)?.to_str().ok()?.trim_start_matches("W/").trim_matches('"');
        (value.len() >= 40 && value.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| value.to_owned())
    };
    let facts = hexadecimal("x-repo-commit").zip(hexadecimal("x-linked-etag").or_else(|| hexadecimal("etag")));
    facts.map(Some).ok_or_else(|| failure(url, "the hub gives no commit and checksum for it; has the model moved?"))
}

fn get(agent: &Agent, url: &str, progress: &dyn Fn(u64, u64)) -> std::result::Result<Vec<u8>, ureq::Error> {
    let body = agent.get(url).call()?.into_body();
    let (length, mut bytes) = (body.content_length().unwrap_or(0), Vec::new());
    let mut reader = body.into_with_config().limit(LARGEST_FILE).reader();
    while reader.by_ref().take(1 << 20).read_to_end(&mut bytes)? > 0 {
        progress(bytes.len() as u64, length);
    }
    Ok(bytes)
}

/// The hub knows a large file by its SHA-256, and a small one by its id in git.
fn has_hash(bytes: &[u8], hash: &str) -> bool {
    let digest = match hash.len() {
        40 => Sha1::new().chain_update(format!("blob {}\0", bytes.len())).chain_update(bytes).finalize().to_vec(),
        _ => Sha256::digest(bytes).to_vec(),
    };
    let hexadecimal = digest.iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    });
    hexadecimal.eq_ignore_ascii_case(hash)
}
