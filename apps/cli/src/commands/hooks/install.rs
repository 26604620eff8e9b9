//! `hooks install`: working out each file's new text, and then writing them all.

use std::path::{Path, PathBuf};

use anyhow::Context;
use console::Style;
use frontagent_mcp_kit::platform::{find_program, replace_file, set_mode};
use frontagent_text::unified_diff;
use frontagent_workspace::shell::quoted;

use super::client::Agent;
use super::{InstallArgs, agent_config, git_config};
use crate::commands::check::place_in_repository;
use crate::render;
use crate::settings::read_if_there;

const PROGRAM: &str = "frontagent";
const SKILL: &str = include_str!("../../../../../agent-skills/frontagent-verify/SKILL.md");
const SKILL_FILE: &str = "frontagent-verify/SKILL.md";

/// `None` stands for no file.
struct Rewrite {
    path: PathBuf,
    old: Option<String>,
    new: Option<String>,
    is_script: bool,
}

pub(super) fn install(root: &Path, args: &InstallArgs) -> anyhow::Result<()> {
    let program = program()?;
    let agent = args.client.agent();
    let mut rewrites = match agent {
        Some(agent) => {
            vec![config_of(root, agent, &program, args.remove)?, skill_of(root, agent, args.remove)?]
        }
        None => vec![git_script(root, &program, args.remove)?],
    };
    let name_of =
        |rewrite: &Rewrite| rewrite.path.strip_prefix(root).unwrap_or(&rewrite.path).display().to_string();
    let config = name_of(&rewrites[0]);
    rewrites.retain(|rewrite| rewrite.old != rewrite.new);
    if rewrites.is_empty() {
        say(
            "Unchanged",
            &format!("{config} has {}", if args.remove { "none of our hooks" } else { "the hooks" }),
        );
    }
    for rewrite in &rewrites {
        let name = name_of(rewrite);
        if !args.dry_run {
            rewrite.apply().with_context(|| format!("can't write {name}"))?;
            say(if args.remove { "Removed" } else { "Installed" }, &what_is_in(rewrite, &name, args.remove));
        } else if rewrite.path.ends_with(SKILL_FILE) {
            say(if args.remove { "Would remove" } else { "Would add" }, &name);
        } else {
            let [old, new] = [&rewrite.old, &rewrite.new].map(|text| text.as_deref().unwrap_or_default());
            // It shows no lines around the change, which may hold keys.
            render::print(render::diff(&name, &unified_diff(old, new, 0)).trim_end());
        }
    }
    if args.remove || args.dry_run {
        return Ok(());
    }
    if program != PROGRAM {
        let note = format!(
            "frontagent is not on PATH, so the hooks name {program}. Before you share them, put it on PATH and install them again"
        );
        render::print(&render::labelled("Note", &Style::new().yellow(), &render::wrapped(&note)));
    }
    if let Some(agent) = agent {
        say("Next", agent.next_step);
    }
    Ok(())
}

fn say(label: &str, text: &str) {
    render::print(&render::labelled(label, &Style::new().green(), text));
}

fn what_is_in(rewrite: &Rewrite, name: &str, is_removed: bool) -> String {
    let what = if rewrite.path.ends_with(SKILL_FILE) {
        "the skill"
    } else if rewrite.is_script {
        "the guard before each commit"
    } else {
        "the guard after each edit and verify before each stop"
    };
    format!("{what}, {} {name}", if is_removed { "from" } else { "in" })
}

/// The bare name works for teammates too. `npx` and npm's scripts lend a PATH that the client won't have.
fn program() -> anyhow::Result<String> {
    let mut found = which::which_all(PROGRAM).into_iter().flatten();
    if found.any(|path| !path.ends_with("node_modules/.bin/frontagent")) {
        return Ok(PROGRAM.to_owned());
    }
    let own = std::env::current_exe()?;
    Ok(quoted(own.to_str().with_context(|| format!("{} is not UTF-8", own.display()))?).to_string())
}

fn config_of(root: &Path, agent: &Agent, program: &str, remove: bool) -> anyhow::Result<Rewrite> {
    let path = root.join(agent.config);
    let old = read_if_there(&path)?;
    let new = match (&old, remove) {
        (None, true) => Ok(None),
        (Some(old), true) => agent_config::without_hooks(old),
        (old, false) => {
            let command = agent_config::command(program);
            agent_config::with_hooks(agent, old.as_deref().unwrap_or_default(), &command).map(Some)
        }
    };
    let new = new.with_context(|| format!("{} is unchanged", agent.config))?;
    Ok(Rewrite { path, old, new, is_script: false })
}

/// A skill that is not word for word ours may have been edited, so it is neither replaced nor removed.
fn skill_of(root: &Path, agent: &Agent, remove: bool) -> anyhow::Result<Rewrite> {
    let path = root.join(agent.skills).join(SKILL_FILE);
    let old = read_if_there(&path)?;
    let new = match &old {
        Some(old) if old != SKILL => Some(old.clone()),
        _ if remove => None,
        _ => Some(SKILL.to_owned()),
    };
    Ok(Rewrite { path, old, new, is_script: false })
}

fn git_script(root: &Path, program: &str, remove: bool) -> anyhow::Result<Rewrite> {
    let path = git_config::script_file(root)?;
    let old = read_if_there(&path)?;
    let text = old.as_deref().unwrap_or_default();
    // Husky runs its scripts with `sh`, whatever their mode.
    let is_run =
        path.parent().is_some_and(|folder| folder.ends_with(".husky")) || find_program(&path).is_some();
    anyhow::ensure!(
        remove || old.is_none() || is_run,
        "{} is switched off, as it isn't executable. Make it so or delete it, and try again",
        path.display()
    );
    let arguments = git_config::arguments(&place_in_repository(root));
    let new = if remove {
        git_config::without_line(text, &arguments)
    } else {
        let new = git_config::with_line(text, program, &arguments);
        Some(new.with_context(|| format!("{} is unchanged", path.display()))?)
    };
    Ok(Rewrite { path, old, new, is_script: true })
}

impl Rewrite {
    fn apply(&self) -> std::io::Result<()> {
        if self.new.is_none() && self.path.is_symlink() {
            let nothing = if self.is_script { "#!/bin/sh\n" } else { "{}\n" };
            return std::fs::write(&self.path, nothing);
        }
        let Some(text) = &self.new else {
            std::fs::remove_file(&self.path)?;
            if !self.is_script {
                // These are the folders that `install` may have made. One that holds anything stays.
                for folder in
                    self.path.ancestors().skip(1).take(if self.path.ends_with(SKILL_FILE) { 3 } else { 1 })
                {
                    let _ = std::fs::remove_dir(folder);
                }
            }
            return Ok(());
        };
        // A dotfile manager's link stays a link.
        let path = self.path.canonicalize().unwrap_or(self.path.clone());
        replace_file(&path, text.as_bytes(), 0o644)?;
        if self.is_script && self.old.is_none() {
            set_mode(&path, 0o755)?;
        }
        Ok(())
    }
}
