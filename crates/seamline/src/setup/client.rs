//! The agents that Seamline can register with, and where each keeps its settings.

use std::env;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Client {
    Claude,
    Codex,
    Cursor,
    Vscode,
    Gemini,
}

pub(crate) struct Conventions {
    pub(crate) title: &'static str,
    /// The key of the map of servers.
    pub(crate) servers: &'static str,
    /// Whether an entry has `"type": "stdio"`.
    pub(super) is_typed: bool,
    /// How an entry names the folder that is open, on any machine.
    pub(crate) open_folder: &'static str,
    pub(super) settings: &'static str,
    pub(super) instructions: &'static str,
    /// What a new file of instructions must start with.
    pub(super) front_matter: &'static str,
    /// Besides its settings, what shows that a project uses it.
    signs: &'static [&'static str],
    pub(super) next_step: &'static str,
}

/// The files that one registration touches.
pub(crate) struct Places {
    pub(crate) settings: PathBuf,
    /// Absent where the client keeps a user's instructions in no file.
    pub(super) instructions: Option<PathBuf>,
}

impl Client {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    pub(crate) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub(crate) fn conventions(self) -> Conventions {
        let usual = Conventions {
            title: "Claude Code",
            servers: "mcpServers",
            is_typed: true,
            open_folder: ".",
            settings: ".mcp.json",
            instructions: "CLAUDE.md",
            front_matter: "",
            signs: &[".claude", "CLAUDE.md"],
            next_step: "start it anew in this folder, and approve the server",
        };
        match self {
            Self::Claude => usual,
            Self::Codex => Conventions {
                title: "Codex",
                servers: "mcp_servers",
                is_typed: false,
                settings: ".codex/config.toml",
                instructions: "AGENTS.md",
                signs: &[".codex"],
                next_step: "start it anew in this folder; it reads a project's settings once you trust the project",
                ..usual
            },
            Self::Cursor => Conventions {
                title: "Cursor",
                open_folder: "${workspaceFolder}",
                settings: ".cursor/mcp.json",
                instructions: ".cursor/rules/seamline.mdc",
                front_matter: "---\ndescription: When to ask Seamline about the code\nalwaysApply: true\n---\n",
                signs: &[".cursor", ".cursorrules"],
                next_step: "turn the server on in its MCP settings",
                ..usual
            },
            Self::Vscode => Conventions {
                title: "VS Code",
                servers: "servers",
                open_folder: "${workspaceFolder}",
                settings: ".vscode/mcp.json",
                instructions: ".github/copilot-instructions.md",
                signs: &[".github/copilot-instructions.md"],
                next_step: "start the server from `MCP: List Servers`",
                ..usual
            },
            Self::Gemini => Conventions {
                title: "Gemini CLI",
                is_typed: false,
                settings: ".gemini/settings.json",
                instructions: "GEMINI.md",
                signs: &[".gemini", "GEMINI.md"],
                next_step: "start it anew in this folder",
                ..usual
            },
        }
    }

    pub(super) fn is_used_in(self, root: &Path) -> bool {
        let Conventions { settings, signs, .. } = self.conventions();
        signs.iter().chain([&settings]).any(|sign| root.join(sign).exists())
    }

    pub(crate) fn in_project(self, root: &Path) -> Places {
        let Conventions { settings, instructions, .. } = self.conventions();
        Places { settings: root.join(settings), instructions: Some(root.join(instructions)) }
    }

    /// `None` where there is no home folder.
    pub(crate) fn of_user(self) -> Option<Places> {
        let home = env::home_dir()?;
        let set = |name| env::var_os(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
        let (settings, folder) = match self {
            Self::Claude => {
                let moved = set("CLAUDE_CONFIG_DIR");
                let settings = moved.as_ref().unwrap_or(&home).join(".claude.json");
                (settings, Some(moved.unwrap_or_else(|| home.join(".claude"))))
            }
            Self::Codex => {
                let folder = set("CODEX_HOME").unwrap_or_else(|| home.join(".codex"));
                (folder.join("config.toml"), Some(folder))
            }
            Self::Cursor => (home.join(".cursor/mcp.json"), None),
            Self::Vscode => {
                let base = match env::consts::OS {
                    "windows" => set("APPDATA")?,
                    "macos" => home.join("Library/Application Support"),
                    _ => set("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")),
                };
                (base.join("Code/User/mcp.json"), None)
            }
            Self::Gemini => (home.join(".gemini/settings.json"), Some(home.join(".gemini"))),
        };
        Some(Places { settings, instructions: folder.map(|folder| folder.join(self.conventions().instructions)) })
    }
}
