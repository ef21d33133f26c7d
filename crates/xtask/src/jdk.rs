//! A JDK on this machine: its tools and its sources.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::zip;

#[derive(clap::Args)]
pub(crate) struct JdkChoice {
    /// The JDK to use [default: `JAVA_HOME`, or that of the `javac` on the PATH]
    #[arg(long, value_name = "DIR")]
    jdk_home: Option<PathBuf>,
}

impl JdkChoice {
    pub(crate) fn get(&self) -> Result<Jdk> {
        let on_path = || {
            let javac = format!("javac{}", env::consts::EXE_SUFFIX);
            let found = env::split_paths(&env::var_os("PATH")?).find_map(|bin| bin.join(&javac).canonicalize().ok())?;
            found.ancestors().nth(2).map(Path::to_owned)
        };
        let home = self.jdk_home.clone().or_else(|| env::var_os("JAVA_HOME").map(PathBuf::from)).or_else(on_path);
        Jdk::at(&home.context("no JDK found; install one of version 17 or later, or pass --jdk-home")?)
    }
}

pub(crate) struct Jdk {
    pub home: PathBuf,
    /// Such as 17.
    pub release: u32,
}

impl Jdk {
    pub(crate) fn at(home: &Path) -> Result<Self> {
        let read_release = || {
            let text = fs::read_to_string(home.join("release")).ok()?;
            let version = text.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
            version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        };
        let release = read_release().with_context(|| {
            format!("{} is not a JDK; name the folder that has `bin` and `release`", home.display())
        })?;
        Ok(Self { home: std::path::absolute(home)?, release })
    }

    pub(crate) fn tool(&self, name: &str) -> Command {
        Command::new(self.home.join("bin").join(name))
    }

    pub(crate) fn sources(&self) -> PathBuf {
        self.home.join("lib").join("src.zip")
    }

    pub(crate) fn unpack_module(&self, module: &str, folder: &Path) -> Result<()> {
        let sources = self.sources();
        let (shown, release) = (sources.display(), self.release);
        ensure!(sources.is_file(), "{shown} is missing; on Debian, install openjdk-{release}-source");
        let count = zip::unpack_java(&sources, &format!("{module}/"), folder)?;
        ensure!(count > 0, "{shown} has no module `{module}`; name a module, or a jar as group:artifact:version");
        Ok(())
    }
}
