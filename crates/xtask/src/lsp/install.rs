//! Installs the four servers under the target folder, once for each choice of versions.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use anyhow::{Result, anyhow};

use crate::install::{from_conda, install};
use crate::jdk::Jdk;
use crate::{process, project};

const NPM_PACKAGES: [&str; 3] = ["typescript-language-server@5.1.3", "typescript@5.9.3", "pyright@1.1.414"];
const GO_PACKAGES: [&str; 1] = ["golang.org/x/tools/gopls@v0.23.0"];
const CONDA_PACKAGES: [&str; 2] = ["jdtls=1.57.0", "openjdk=21"];

pub(super) struct Installed {
    npm: PathBuf,
    go: PathBuf,
    conda: PathBuf,
    trust_store: PathBuf,
}

impl Installed {
    pub(super) fn get(jdk: &Jdk) -> Result<Self> {
        let [npm, go, conda] = ["npm", "go", "conda"].map(|name| project::target().join("language-servers").join(name));
        let mut with_npm = process::script("npm");
        with_npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"]).arg(&npm);
        let mut with_go = Command::new("go");
        with_go.arg("install").env("GOBIN", &go);
        thread::scope(|scope| {
            let installs = [
                scope.spawn(|| install(&npm, &mut with_npm, &NPM_PACKAGES)),
                scope.spawn(|| install(&go, &mut with_go, &GO_PACKAGES)),
                scope.spawn(|| from_conda(&conda, &CONDA_PACKAGES)),
            ];
            installs.into_iter().try_for_each(|install| install.join().map_err(|_| anyhow!("an install panicked"))?)
        })?;
        Ok(Self { npm, go, conda, trust_store: jdk.home.join("lib/security/cacerts") })
    }

    /// The binary, with these servers and none of the user's. What it writes goes to `scratch`.
    pub(super) fn command(&self, binary: &Path, scratch: &Path) -> Result<Command> {
        let own = [self.npm.join("node_modules/.bin"), self.go.clone(), self.conda.join("bin")];
        let path = env::var_os("PATH").unwrap_or_default();
        // jdtls would download this list of Gradle's versions.
        let gradle = scratch.join("cache/tooling/gradle");
        fs::create_dir_all(&gradle)?;
        fs::write(gradle.join("versions.json"), "[]")?;
        // It fetches Maven's plugins, perhaps through a proxy whose certificate only the machine's own JDK has.
        let trust = format!("\"-Djavax.net.ssl.trustStore={}\"", self.trust_store.display());
        let mut command = Command::new(binary);
        for language in ["JAVA", "TYPESCRIPT", "PYTHON", "GO"] {
            command.env_remove(format!("SEAMLINE_LSP_{language}"));
        }
        command
            .env("PATH", env::join_paths(own.into_iter().chain(env::split_paths(&path)))?)
            .env("CONDA_PREFIX", &self.conda)
            .env("JAVA_HOME", self.conda.join("lib/jvm"))
            .env("JAVA_TOOL_OPTIONS", format!("{trust} {}", env::var("JAVA_TOOL_OPTIONS").unwrap_or_default()))
            .env("XDG_CACHE_HOME", scratch.join("cache"))
            .env("XDG_CONFIG_HOME", scratch.join("config"))
            .env("SEAMLINE_INDEX_DIR", scratch.join("index"))
            .env("SEAMLINE_DEPS", "none")
            .env("SEAMLINE_MODEL", "none")
            .env("SEAMLINE_LSP_LIMIT_MS", "110000");
        Ok(command)
    }
}
