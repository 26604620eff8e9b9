//! Building a version into a site of plain files.

use std::sync::Arc;
use std::time::Duration;

use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::shell::{CommandState, RunCommand};
use frontagent_text::tail;

use super::Builder;
use super::dev_server::STORAGE;
use super::files::is_game;
use super::games::design_of;
use crate::db::StoredSite;
use crate::error::{Answer, AppCommand, Reason, Refusal, ensure};
use crate::limits::MAX_PROBLEM_BYTES;

/// npm's codes for a package or a version that doesn't exist, and for versions that clash.
const PACKAGE_FAULTS: [&str; 3] = ["E404", "ETARGET", "ERESOLVE"];

/// Returns the site's label.
pub(crate) async fn publish(
    builder: &Arc<Builder>,
    user: &str,
    project: &str,
    version: i64,
    is_shared: bool,
) -> Answer<String> {
    builder.ensure_sandbox()?;
    let db = &builder.platform.db;
    let blobs = builder.blobs(project);
    let files = db.version(project, Some(version)).await?.files;
    if is_game(&files) {
        ensure(design_of(builder, project, &files).await?.is_playable, Reason::GameUnplayable)?;
    }
    let _turn = builder.turns.take(user).await?;
    let tree = builder.tree_with(blobs.load(&files).await?).await?;
    tree.install(builder, &[]).await?;
    let servers = Servers::new(&tree.root, Arc::new(builder.app_walls()));
    run_to_end(servers, "npm run build", AppCommand::Build, builder.platform.flags.build_timeout).await?;
    let mut built = tree.capture("dist").await?;
    let page = built.get_mut("index.html").ok_or(Reason::NoPageBuilt)?;
    if !is_shared {
        // It is shown in a frame. Modules wait for the page's end, so this still runs before them.
        page.extend(format!("<script>{STORAGE}</script>").bytes());
    }
    let site = StoredSite { project: project.to_owned(), version, files: blobs.save(built).await? };
    builder.measure(project).await?;
    db.add_site(&site, is_shared).await
}

/// Then nothing that it started is left.
pub(super) async fn run_to_end(
    servers: Servers,
    line: &str,
    command: AppCommand,
    time: Duration,
) -> Answer<()> {
    let timeout = Some(time.as_millis() as u64);
    let ran = servers.call(RunCommand { command: line.to_owned(), timeout, ..Default::default() }).await;
    servers.stop_all().await;
    let state = ran.map_err(|error| Reason::SandboxFailed.with_detail(error))?.typed;
    if state.exit_code == Some(0) && !state.timed_out { Ok(()) } else { Err(failure(command, time, &state)) }
}

pub(super) fn failure(command: AppCommand, time: Duration, state: &CommandState) -> Refusal {
    let is_install = matches!(command, AppCommand::Install);
    let mut lines: Vec<_> =
        state.output.lines().filter(|line| !line.trim_start().starts_with("at ")).collect();
    if is_install {
        // The rest is about the server's registry and folders, which only the admin can mend.
        let is_about_packages = PACKAGE_FAULTS.iter().any(|code| state.output.contains(code));
        lines.retain(|line| is_about_packages && !line.contains("://") && !line.contains(" /"));
    }
    let output = tail(lines.join("\n").trim(), MAX_PROBLEM_BYTES).to_owned();
    let reason = if state.timed_out {
        Reason::CommandTimedOut { command, seconds: time.as_secs(), output }
    } else {
        Reason::CommandFailed { command, output }
    };
    if is_install { reason.with_detail(tail(&state.output, MAX_PROBLEM_BYTES)) } else { reason.into() }
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::{assert_has, assert_lacks};

    use super::*;

    #[test]
    fn only_the_admin_learns_of_the_registry_from_a_failed_install() {
        let missing =
            "code E404\n404 Not Found - GET https://packages.test/nope\n404 'nope@1' is not in this registry";
        for (output, told) in [(missing, "nope@1"), ("connect ECONNREFUSED packages.test:443", "")] {
            let state = serde_json::json!({ "id": "", "running": false, "timedOut": false, "output": output, "ports": [] });
            let state = serde_json::from_value(state).unwrap();
            let refusal = failure(AppCommand::Install, Duration::ZERO, &state);
            assert_has(&refusal.error, told);
            assert_lacks(&refusal.error, "packages.test");
            assert_has(refusal.detail.unwrap(), "packages.test");
        }
    }
}
