//! `hooks run`: one event of an agent in, and one answer out.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use frontagent_text::without_bom;

use super::agent_config::has_command;
use super::client::AGENTS;
use super::event::{Answer, Event, Moment};
use super::work::Work;
use super::{edit, stop};
use crate::{Exit, render};

pub(super) async fn run(started_in: &Path) -> anyhow::Result<Exit> {
    ensure!(
        !std::io::stdin().is_terminal(),
        "an agent's hooks run this. To add them, use `frontagent hooks install`"
    );
    let text = std::io::read_to_string(std::io::stdin()).context("can't read the event")?;
    let event: Event = serde_json::from_str(without_bom(&text)).context("stdin holds no agent's event")?;
    let root = project_of(&event, started_in);
    let answer = match answer(&event, &root).await {
        Ok(answer) => answer,
        Err(error) if matches!(error.downcast_ref(), Some(frontagent_core::Error::Cancelled)) => {
            return Err(error);
        }
        Err(error) => {
            // Without a record, nothing could keep Cursor from being told this for ever.
            ensure!(!matches!(event.moment(), Moment::Stop), "could not check this work: {error:#}");
            Answer::Warn(format!("The guard could not run: {error:#}"))
        }
    };
    render::print(&event.reply(answer).to_string());
    Ok(Exit::Done)
}

async fn answer(event: &Event, root: &Path) -> anyhow::Result<Answer> {
    let mut work = Work::open(root, event.conversation())?;
    let answer = match event.moment() {
        Moment::Prompt => {
            work.begin(root, event.quotes_us())?;
            Answer::Nothing
        }
        Moment::Edit => {
            // A subagent may edit after its parent has stopped, and its report then comes as a prompt.
            work.state.is_under_way = true;
            edit::after_edit(root, event, &mut work)?
        }
        Moment::Stop => {
            let answer = stop::before_stop(root, &mut work).await?;
            work.state.is_under_way |= event.has_running_subagent();
            answer
        }
        Moment::Other => Answer::Nothing,
    };
    work.save()?;
    Ok(answer)
}

/// An agent may have moved into a subfolder, or into a worktree that has hooks of its own.
fn project_of(event: &Event, started_in: &Path) -> PathBuf {
    let working_in = event.folder().unwrap_or(started_in.to_owned());
    let named =
        std::env::var_os("CLAUDE_PROJECT_DIR").and_then(|folder| Path::new(&folder).canonicalize().ok());
    let has_hooks = |folder: &Path| {
        let mut configs =
            AGENTS.iter().filter_map(|agent| std::fs::read_to_string(folder.join(agent.config)).ok());
        configs.any(|config| has_command(&config))
    };
    // Hooks in the user's own config are for whichever project the agent is in.
    let is_home = |folder: &Path| etcetera::home_dir().is_ok_and(|home| home == folder);
    let nearest = working_in.ancestors().find(|folder| has_hooks(folder) && !is_home(folder));
    match (nearest, named) {
        (Some(nearest), None) => nearest.to_owned(),
        (Some(nearest), Some(_)) if nearest.ancestors().any(is_worktree) => nearest.to_owned(),
        (_, Some(named)) => named,
        (None, None) => working_in,
    }
}

fn is_worktree(folder: &Path) -> bool {
    folder.join(".git").is_file()
}
