//! A generated project, and one question whose right answer is known for each of its states.
//!
//! Every class has a version, which is in a method's name. In every tenth class, a *probe*, that method calls
//! `Hub.ping`, so the callers of `ping` tell which version of each probe an answer was computed from.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde_json::{Value, json};

/// By path.
pub(super) type Versions = BTreeMap<String, u32>;

pub(super) const TOOL: &str = "neighbors";
pub(super) const CLASSES: usize = 100;
pub(super) const SOURCES: &str = "src/main/java";

const POM: &str = "<project><groupId>g</groupId><artifactId>estate</artifactId><version>1</version></project>";
const HUB: &str = "package hub; public class Hub { public static void ping() {} public static void log(long n) {} }";

pub(super) struct Estate {
    pub root: PathBuf,
    pub classes: Versions,
    last_version: u32,
}

impl Estate {
    pub(super) fn create(root: &Path) -> Result<Self> {
        let mut estate = Self { root: root.to_owned(), classes: Versions::new(), last_version: 0 };
        estate.write("pom.xml", POM)?;
        estate.write(&format!("{SOURCES}/hub/Hub.java"), HUB)?;
        for at in 0..CLASSES {
            estate.save(&format!("{SOURCES}/p{}/C{at:03}.java", at / 10))?;
        }
        Ok(estate)
    }

    pub(super) fn write(&self, path: &str, text: &str) -> Result<()> {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().context("a file has no folder")?)?;
        Ok(fs::write(path, text)?)
    }

    /// The class's next text, which is as long as its last. The caller writes it.
    pub(super) fn revise(&mut self, path: &str) -> String {
        self.last_version += 1;
        self.classes.insert(path.to_owned(), self.last_version);
        text(path, self.last_version)
    }

    pub(super) fn save(&mut self, path: &str) -> Result<()> {
        let text = self.revise(path);
        self.write(path, &text)
    }

    /// Saves one probe, and `others` of any kind.
    pub(super) fn save_some(&mut self, others: usize, rng: &mut Rng) -> Result<()> {
        let mut paths = rng.choose_multiple(self.classes.keys().cloned(), others);
        paths.push(self.any_probe(rng)?);
        paths.iter().try_for_each(|path| self.save(path))
    }

    pub(super) fn any_probe(&self, rng: &mut Rng) -> Result<String> {
        rng.choice(self.probes().into_keys()).context("no probe is left")
    }

    /// The right answer.
    pub(super) fn probes(&self) -> Versions {
        self.classes.iter().filter(|(path, _)| is_probe(path)).map(|(path, &version)| (path.clone(), version)).collect()
    }

    pub(super) fn require_answer(&self, reply: &Value) -> Result<()> {
        let (answer, right) = (answer(reply)?, self.probes());
        ensure!(reply["outcome"] == "complete", "the reply is not complete: {reply}");
        ensure!(answer == right, "the answer is {answer:#?}\nbut the tree has {right:#?}");
        Ok(())
    }
}

fn is_probe(path: &str) -> bool {
    path.ends_with("0.java")
}

fn text(path: &str, version: u32) -> String {
    let name = path.trim_end_matches(".java").rsplit('/').next().unwrap_or_default();
    let call = if is_probe(path) { "Hub.ping();" } else { "" };
    let (route, peer) = (version % 7, version % 5);
    let mut text = format!(
        "package app;
import hub.Hub;
import org.springframework.web.bind.annotation.*;
@RestController public class {name} {{
    org.springframework.web.client.RestTemplate http;
    @GetMapping(\"/{name}/{route}\") void v{version:06}() {{ {call} }}
    void ask() {{ http.getForObject(\"http://estate/C000/{peer}\", String.class); }}
"
    );
    for step in 0..8 {
        _ = writeln!(text, "    void step{step}of{version:06}(C001 other) {{ Hub.log({step}); other.ask(); }}");
    }
    text + "}\n"
}

pub(super) fn question() -> Value {
    json!({"ids": ["hub.Hub#ping()"], "direction": "in", "edge_types": ["CALLS"], "limit": 100})
}

pub(super) fn answer(reply: &Value) -> Result<Versions> {
    let caller = |row: &Value| {
        let version = row["other"]["fqn"].as_str()?.split_once("#v")?.1.strip_suffix("()")?.parse().ok()?;
        Some((row["other"]["file"].as_str()?.to_owned(), version))
    };
    let rows = reply["results"].as_array().filter(|_| reply["success"] == true && reply["next_offset"].is_null());
    rows.and_then(|rows| rows.iter().map(caller).collect()).with_context(|| format!("no whole answer in {reply}"))
}
