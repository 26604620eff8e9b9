//! The command line.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::{Parser, Subcommand};
use frontagent_settings::ModelArgs;
use url::Url;

use crate::limits::DEFAULT_TOOL_ROUNDS;

#[derive(Parser)]
#[command(name = "frontagent-studio", version, about)]
#[command(
    after_help = "Variables: ADMIN_KEY, DATABASE_URL (PostgreSQL) and JWT_SECRET. A .env in the working folder is read too."
)]
pub(crate) struct Flags {
    /// The address to listen on; 0.0.0.0 for every one
    #[arg(long, default_value = "127.0.0.1", value_parser = address)]
    pub(crate) host: IpAddr,
    /// 0 takes any free one
    #[arg(long, env = "PORT", default_value_t = 3001)]
    pub(crate) port: u16,
    /// Holds the SQLite database, workspaces and skills
    #[arg(long, value_name = "DIR", default_value = "data")]
    pub(crate) data: PathBuf,
    /// The address that users open, behind a proxy. With https, cookies are marked Secure
    #[arg(long, env = "PUBLIC_URL", value_name = "URL")]
    pub(crate) public_url: Option<Url>,
    /// Take each client's address from the last entry of X-Forwarded-For
    #[arg(long, env = "TRUST_PROXY", value_parser = clap::builder::BoolishValueParser::new())]
    pub(crate) trust_proxy: bool,
    /// Where the bash tool runs
    #[arg(long, env = "SANDBOX", default_value = "bwrap", value_parser = ["bwrap", "docker", "podman", "off"])]
    pub(crate) sandbox: String,
    /// Let http_request reach this origin though it is private, such as http://wiki.internal:8080
    #[arg(long, env = "ALLOW_ORIGINS", value_name = "ORIGIN", value_delimiter = ',')]
    pub(crate) allow_origin: Vec<Url>,
    /// Rounds of tool calls in one reply
    #[arg(long, env = "MAX_TOOL_ROUNDS", value_name = "N", default_value_t = DEFAULT_TOOL_ROUNDS, value_parser = clap::value_parser!(u8).range(1..=100))]
    pub(crate) max_tool_rounds: u8,
    #[command(flatten)]
    pub(crate) model: ModelArgs,
    #[command(subcommand)]
    pub(crate) chore: Option<Chore>,
}

#[derive(Subcommand)]
pub(crate) enum Chore {
    /// Print the text of the document on stdin
    #[command(hide = true)]
    ReadDocument { name: String },
    /// Print the API's types in TypeScript
    #[command(hide = true)]
    Types,
}

fn address(host: &str) -> Result<IpAddr, &'static str> {
    let host = if host.eq_ignore_ascii_case("localhost") { "127.0.0.1" } else { host };
    host.parse().map_err(|_| "give an IP address, such as 127.0.0.1 or 0.0.0.0")
}
