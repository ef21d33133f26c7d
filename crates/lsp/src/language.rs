//! The servers, and what sets each apart.

use std::path::Path;

use serde_json::{Value, json};

pub(crate) struct Language {
    /// Its key in the user's settings.
    pub(crate) key: &'static str,
    pub(crate) server: &'static str,
    pub(crate) dialect: Dialect,
    pub(crate) arguments: &'static [&'static str],
    pub(crate) install: &'static str,
    /// Each with the protocol's name for its language.
    pub(crate) extensions: &'static [(&'static str, &'static str)],
    /// A change to one of these restarts the server. `*` stands for any text.
    pub(crate) build_files: &'static [&'static str],
    /// How the titles start of the tasks during which an answer could be short.
    pub(crate) loading_tasks: &'static [&'static str],
    pub(crate) options: fn() -> Value,
}

/// The protocol says neither when a server has loaded its project, nor when diagnostics are final.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    /// Holds a request until it can answer, and gives diagnostics on request.
    Plain,
    /// Announces that it is ready, and only publishes diagnostics.
    Jdtls,
    /// Logs that it has listed the project's files, and misses references until then.
    Pyright,
    /// Loads a project when one of its files is opened, and passes requests on to `tsserver`.
    Tsserver,
}

pub(crate) static LANGUAGES: [Language; 4] = [
    Language {
        key: "java",
        server: "jdtls",
        dialect: Dialect::Jdtls,
        arguments: &[],
        install: "`brew install jdtls`, or `micromamba install -c conda-forge jdtls`",
        extensions: &[("java", "java")],
        build_files: &["pom.xml", "*.gradle", "*.gradle.kts", "gradle.properties", "*.versions.toml"],
        loading_tasks: &["Import", "Initializ", "Synchroniz", "Updat"],
        // A build would write classes into the project.
        options: || {
            json!({
                "extendedClientCapabilities": {"classFileContentsSupport": true},
                "settings": {"java": {"autobuild": {"enabled": false}}},
            })
        },
    },
    Language {
        key: "typescript",
        server: "typescript-language-server",
        dialect: Dialect::Tsserver,
        arguments: &["--stdio"],
        install: "`npm install -g typescript-language-server typescript@5`",
        extensions: &[
            ("ts", "typescript"),
            ("mts", "typescript"),
            ("cts", "typescript"),
            ("tsx", "typescriptreact"),
            ("js", "javascript"),
            ("mjs", "javascript"),
            ("cjs", "javascript"),
            ("jsx", "javascriptreact"),
        ],
        build_files: &[
            "tsconfig*.json",
            "jsconfig.json",
            "package.json",
            "package-lock.json",
            "pnpm-lock.yaml",
            "yarn.lock",
        ],
        loading_tasks: &["Initializing"],
        // The syntax server would answer while the project loads, from one file alone.
        options: || json!({"disableAutomaticTypingAcquisition": true, "tsserver": {"useSyntaxServer": "never"}}),
    },
    Language {
        key: "python",
        server: "pyright-langserver",
        dialect: Dialect::Pyright,
        arguments: &["--stdio"],
        install: "`npm install -g pyright`",
        extensions: &[("py", "python"), ("pyi", "python")],
        build_files: &["pyrightconfig.json", "pyproject.toml", "requirements*.txt", "poetry.lock", "uv.lock"],
        loading_tasks: &[],
        options: || json!({}),
    },
    Language {
        key: "go",
        server: "gopls",
        dialect: Dialect::Plain,
        arguments: &[],
        install: "`go install golang.org/x/tools/gopls@latest`",
        extensions: &[("go", "go")],
        build_files: &["go.mod", "go.sum", "go.work"],
        loading_tasks: &["Setting up"],
        options: || json!({"pullDiagnostics": true, "linksInHover": false}),
    },
];

impl Language {
    /// The protocol's name for the language of a source file of this server.
    pub(crate) fn id_of(&self, path: &Path) -> Option<&'static str> {
        let extension = path.extension()?;
        self.extensions.iter().find(|(known, _)| extension == *known).map(|&(_, id)| id)
    }

    pub(crate) fn is_build_file(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.build_files.iter().any(|pattern| match pattern.split_once('*') {
            Some((start, end)) => name.starts_with(start) && name.ends_with(end),
            None => name == *pattern,
        })
    }
}
