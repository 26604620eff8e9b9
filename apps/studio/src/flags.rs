//! The command line.

use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, Subcommand};
use frontagent_game::GameArgs;
use frontagent_settings::ModelArgs;
use url::Url;

use crate::limits::{DEFAULT_PREVIEWS, DEFAULT_TOOL_ROUNDS};

#[derive(Parser)]
#[command(name = "frontagent-studio", version, about)]
#[command(
    after_help = "Variables: ADMIN_KEY, DATABASE_URL (PostgreSQL), JWT_SECRET, E2B_API_KEY and NEON_API_KEY. A .env in the working folder is read too."
)]
pub(crate) struct Flags {
    /// The address to listen on; 0.0.0.0 for every one
    #[arg(long, default_value = "127.0.0.1", value_parser = address)]
    pub(crate) host: IpAddr,
    /// 0 takes any free one
    #[arg(long, env = "PORT", default_value_t = 3001)]
    pub(crate) port: u16,
    /// Holds the SQLite database, workspaces, projects and skills
    #[arg(long, value_name = "DIR", default_value = "data")]
    pub(crate) data: PathBuf,
    /// The address that users open, behind a proxy. With https, cookies are marked Secure
    #[arg(long, env = "PUBLIC_URL", value_name = "URL")]
    pub(crate) public_url: Option<Url>,
    /// Take each client's address from the last entry of X-Forwarded-For
    #[arg(long, env = "TRUST_PROXY", value_parser = clap::builder::BoolishValueParser::new())]
    pub(crate) trust_proxy: bool,
    /// Where the bash tool and the builder's apps run [default: bwrap]
    #[arg(long, env = "SANDBOX", value_parser = ["bwrap", "docker", "podman", "e2b", "off"])]
    pub(crate) sandbox: Option<String>,
    /// Previews and shared apps get host names under this one, such as https://example-apps.com [default: localhost]
    #[arg(long, env = "APPS_URL", value_name = "URL", value_parser = domain)]
    pub(crate) apps_url: Option<Url>,
    /// Where other processes reach this one, for its previews [default: the address that it listens on]
    #[arg(long, env = "OWN_ADDRESS", value_name = "HOST:PORT")]
    pub(crate) own_address: Option<String>,
    /// Previews that run at once. The one used least recently makes room
    #[arg(long, env = "MAX_PREVIEWS", value_name = "N", default_value_t = DEFAULT_PREVIEWS, value_parser = clap::value_parser!(u16).range(1..))]
    pub(crate) max_previews: u16,
    /// Time after which a preview that nobody looks at stops
    #[arg(long, env = "PREVIEW_IDLE", value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    pub(crate) preview_idle: Duration,
    /// Time for one of an app's commands, such as its build or the start of its dev server
    #[arg(long, env = "BUILD_TIMEOUT", value_name = "SECONDS", default_value = "120", value_parser = seconds)]
    pub(crate) build_timeout: Duration,
    /// Let http_request reach this origin though it is private, such as http://wiki.internal:8080
    #[arg(long, env = "ALLOW_ORIGINS", value_name = "ORIGIN", value_delimiter = ',')]
    pub(crate) allow_origin: Vec<Url>,
    /// Rounds of tool calls in one reply
    #[arg(long, env = "MAX_TOOL_ROUNDS", value_name = "N", default_value_t = DEFAULT_TOOL_ROUNDS, value_parser = clap::value_parser!(u8).range(1..=100))]
    pub(crate) max_tool_rounds: u8,
    #[command(flatten)]
    pub(crate) model: ModelArgs,
    #[command(flatten)]
    pub(crate) game: GameArgs,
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

fn domain(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(&text.trim().replacen("://*.", "://", 1)).ok();
    let is_bare = |url: &Url| url.domain().is_some() && url.path() == "/" && url.username().is_empty();
    url.filter(|url| matches!(url.scheme(), "http" | "https") && is_bare(url))
        .ok_or("give a domain, such as https://example-apps.com")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|seconds| (1..=86_400).contains(seconds));
    seconds.map(Duration::from_secs).ok_or("give from 1 to 86400 seconds")
}

/// Returns one of the variables that are no flags, unless it is unset or blank.
pub(crate) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
