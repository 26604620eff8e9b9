use std::path::Path;

use console::Style;

use crate::args::TrustArgs;
use crate::settings::ProjectConfig;
use crate::{Exit, render};

pub(crate) fn trust(project: &Path, args: TrustArgs) -> anyhow::Result<Exit> {
    let config = ProjectConfig::read(project)?;
    let say = |label, text: &str| render::print(&render::labelled(label, &Style::new().green(), text));
    if args.revoke {
        config.set_trusted(false)?;
        say("Revoked", "this project's config starts no server and allows no command");
        return Ok(Exit::Done);
    }
    let grants = config.grants()?;
    anyhow::ensure!(
        !grants.is_empty(),
        "there is nothing to trust: no server in .mcp.json, and no `allow` or `allow_writes` in frontagent.toml"
    );
    grants.iter().for_each(|(label, text)| say(label, text));
    config.set_trusted(true)?;
    say("Trusted", "until .mcp.json or frontagent.toml changes; `frontagent trust --revoke` ends it");
    Ok(Exit::Done)
}
