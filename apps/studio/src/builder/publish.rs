//! Building a version into a site of plain files.

use std::sync::Arc;
use std::time::Duration;

use frontagent_game::PACK_FOLDER;
use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::shell::{CommandState, RunCommand};
use frontagent_text::tail;

use super::dev_server::STORAGE;
use super::games::design_of;
use crate::db::StoredSite;
use crate::error::{Answer, Code, Refusal};
use crate::limits::MAX_PROBLEM_BYTES;
use crate::studio::Shared;

/// Returns the site's label.
pub(crate) async fn publish(studio: &Shared, project: &str, version: i64, is_shared: bool) -> Answer<String> {
    studio.ensure_sandbox()?;
    let (stored, blobs) = (studio.db.version(project, Some(version)).await?, studio.blobs(project));
    if stored.files.contains_key(&format!("{PACK_FOLDER}/pack.json")) {
        let is_playable = design_of(studio, project, &stored.files).await?.is_playable;
        Code::BuildFailed.unless(is_playable, "this version of the game can't be played yet. Resume it")?;
    }
    let _turn = studio.builder.builds.acquire().await?;
    let tree = studio.tree_with(blobs.load(&stored.files).await?).await?;
    tree.install(studio, &[]).await?;
    let servers = Servers::new(&tree.root, Arc::new(studio.app_walls()));
    run_to_end(servers, "npm run build", "the build", studio.flags.build_timeout).await?;
    let mut built = tree.capture("dist").await?;
    let page = built
        .get_mut("index.html")
        .ok_or_else(|| Code::BuildFailed.because("the build made no dist/index.html"))?;
    if !is_shared {
        // It is shown in a frame. Modules wait for the page's end, so this still runs before them.
        page.extend(format!("<script>{STORAGE}</script>").bytes());
    }
    let site = StoredSite { project: project.to_owned(), version, files: blobs.save(built).await? };
    studio.db.add_site(&site, is_shared).await
}

/// Then nothing that it started is left.
pub(super) async fn run_to_end(servers: Servers, command: &str, what: &str, time: Duration) -> Answer<()> {
    let command = RunCommand {
        command: command.to_owned(),
        timeout: Some(time.as_millis() as u64),
        ..Default::default()
    };
    let ran = servers.call(command).await;
    servers.stop_all().await;
    let state = ran.map_err(|error| Code::BuildFailed.because(error))?.typed;
    if state.exit_code == Some(0) && !state.timed_out { Ok(()) } else { Err(failure(what, time, &state)) }
}

pub(super) fn failure(what: &str, time: Duration, state: &CommandState) -> Refusal {
    let how = if state.timed_out {
        format!("took over {} s, and was ended", time.as_secs())
    } else {
        "failed".to_owned()
    };
    let lines: Vec<_> = state.output.lines().filter(|line| !line.trim_start().starts_with("at ")).collect();
    Code::BuildFailed
        .because(format!("{what} {how}\n{}", tail(lines.join("\n").trim(), MAX_PROBLEM_BYTES)).trim_end())
}
