//! Where each client keeps its servers.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use etcetera::BaseStrategy;
use etcetera::base_strategy::{choose_base_strategy, choose_native_strategy};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum McpClient {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    Vscode,
    Zed,
    Codex,
}

impl McpClient {
    /// The project's own file where the client has one that needs no further step, since each server has one root.
    pub(super) fn config_file(self, project: &Path) -> anyhow::Result<PathBuf> {
        Ok(match self {
            Self::ClaudeCode => project.join(".mcp.json"),
            Self::Cursor => project.join(".cursor/mcp.json"),
            Self::Vscode => project.join(".vscode/mcp.json"),
            Self::ClaudeDesktop => {
                let native = choose_native_strategy()?;
                let folder = if cfg!(target_os = "macos") { native.data_dir() } else { native.config_dir() };
                folder.join("Claude/claude_desktop_config.json")
            }
            Self::Zed => choose_base_strategy()?.config_dir().join("zed/settings.json"),
            Self::Codex => {
                let given = std::env::var_os("CODEX_HOME").filter(|folder| !folder.is_empty());
                given.map_or(etcetera::home_dir()?.join(".codex"), PathBuf::from).join("config.toml")
            }
        })
    }

    pub(super) fn servers_key(self) -> &'static str {
        match self {
            Self::ClaudeDesktop | Self::ClaudeCode | Self::Cursor => "mcpServers",
            Self::Vscode => "servers",
            Self::Zed => "context_servers",
            Self::Codex => "mcp_servers",
        }
    }

    /// The others have no elicitation, and ask before each tool call themselves.
    pub(super) fn lets_servers_ask(self) -> bool {
        !matches!(self, Self::ClaudeDesktop | Self::Zed)
    }
}
