//! Turning one step into the work that it stands for, or into its fault.

use std::collections::{BTreeSet, HashSet};

use frontagent_mcp_kit::file::{ApplyPatch, holds_secrets};
use frontagent_workspace::{Project, ProjectPath, Scan};
use serde_json::{Map, Value, json};

use super::commands;
use super::work::{Fault, FileWork, GitStep, Source, Work};
use crate::context::Context;
use crate::{Plan, Server, Skills, Step};

const FILE_READS: [&str; 5] = ["read_file", "list_directory", "search_code", "get_ast", "check_code"];

pub(super) struct Linter<'a> {
    context: &'a Context,
    project: &'a Project,
    skills: &'a Skills,
    scan: Scan,
    by_model: bool,
    finished: BTreeSet<String>,
    /// Some step of the plan makes each of these.
    arriving: HashSet<ProjectPath>,
    /// Some step moves or deletes each of these.
    leaving: HashSet<ProjectPath>,
    /// An earlier command may have made, moved or removed any file.
    after_command: bool,
}

impl<'a> Linter<'a> {
    /// `finished` are the steps that have run already, whose files are no longer as the plan found them.
    pub(super) fn new(context: &'a Context, plan: &Plan, by_model: bool, finished: BTreeSet<String>) -> Self {
        let project = context.project();
        let paths = |of: fn(&Step) -> Option<&str>| {
            plan.steps.iter().filter_map(of).filter_map(|path| project.path(path).ok()).collect()
        };
        Self {
            context,
            project,
            skills: &context.host.skills,
            scan: context.workspace.scan(),
            by_model,
            finished,
            arriving: paths(Step::makes),
            leaving: paths(Step::removes),
            after_command: false,
        }
    }

    pub(super) fn step(&mut self, step: &mut Step) -> Result<Work, Fault> {
        let skill = self.skills.for_action(&step.action);
        if let Some(skill) = skill {
            skill.check(step)?;
        }
        let is_web_tool =
            |name: &str| frontagent_mcp_kit::web::catalogue().iter().any(|tool| tool["name"] == name);
        Ok(match step.action.as_str() {
            "create_file" | "apply_patch" => Work::File(self.file_step(step)?),
            "move_file" => {
                let (from, to) =
                    (self.removable(step, "from")?, self.writable(step.text("to").unwrap_or_default())?);
                let overwrite = step.has_flag("overwrite");
                if self.knows_disk(step)
                    && self.project.absolute(&to).exists()
                    && !overwrite
                    && !self.leaving.contains(&to)
                {
                    return Err(format!("{to} exists, so {from} can't be moved there").into());
                }
                if holds_secrets(from.as_str()) && !holds_secrets(to.as_str()) {
                    return Err(format!("{from} holds secrets, which {to} would not keep").into());
                }
                step.params.extend([
                    ("from".to_owned(), json!(from.as_str())),
                    ("to".to_owned(), json!(to.as_str())),
                ]);
                Work::Move { from, to, overwrite }
            }
            "delete_file" => {
                let path = self.removable(step, "path")?;
                step.params.insert("path".to_owned(), json!(path.as_str()));
                Work::Delete(path)
            }
            "run_command" => {
                let work = commands::lint(step, self.project, &self.scan, self.by_model)?;
                self.after_command |= work.may_touch_anything();
                work
            }
            "git_commit" if !self.by_model => Work::Git(GitStep::Commit),
            "git_push" if !self.by_model => Work::Git(GitStep::Push),
            "open_pull_request" if !self.by_model => Work::Git(GitStep::PullRequest),
            action if FILE_READS.contains(&action) => {
                match self.project.path(step.text("path").unwrap_or_default()) {
                    Ok(path) if holds_secrets(path.as_str()) => {
                        return Err(format!("{path} holds secrets, which no model may read").into());
                    }
                    _ => Work::Look(Server::File),
                }
            }
            action if !self.by_model && is_web_tool(action) => Work::Look(Server::Web),
            action if let Some(tool) = self.context.external_tool(action) => {
                self.after_command |= !tool.is_read_only();
                Work::Tool { is_read_only: tool.is_read_only() }
            }
            action if action.starts_with("mcp__") => {
                return Err(format!("no MCP server that is running has the tool `{action}`").into());
            }
            other => {
                let actions = "create_file, apply_patch, move_file, delete_file or run_command";
                return Err(format!("there is no action `{other}`; use {actions}").into());
            }
        })
    }

    /// Whether the disk is now as the step will find it.
    fn knows_disk(&self, step: &Step) -> bool {
        !self.after_command && !self.finished.contains(step.id())
    }

    fn unprotected(&self, given: &str) -> Result<ProjectPath, String> {
        let path = self.project.path(given)?;
        let protection = self
            .project
            .protection(path.as_str())
            .or_else(|| self.project.protection(given.trim_start_matches("./")));
        match protection {
            Some(why) => Err(why),
            None if path.as_str().is_empty() => Err(format!("`{given}` is the project itself")),
            None => Ok(path),
        }
    }

    fn removable(&self, step: &Step, key: &str) -> Result<ProjectPath, String> {
        let given = step.text(key).unwrap_or_default();
        let path = self.unprotected(given)?;
        if self.project.root.join(given).is_symlink() {
            return Err(format!("{given} is a link; use run_command for it"));
        }
        let is_missing =
            self.knows_disk(step) && !self.project.absolute(&path).exists() && !self.arriving.contains(&path);
        if is_missing { Err(format!("{path} doesn't exist")) } else { Ok(path) }
    }

    fn writable(&self, given: &str) -> Result<ProjectPath, String> {
        let path = self.unprotected(given)?;
        // No rewrite of the file could mend these.
        let misplaced = self.project.new_guard().check_path(path.as_str());
        match misplaced.iter().find(|fault| fault.is_error() && !self.project.absolute(&path).exists()) {
            Some(fault) => {
                let help = fault.help.as_deref().unwrap_or_default();
                Err(format!("{path} breaks {}: {}; {help}", fault.rule.name(), fault.message))
            }
            None => Ok(path),
        }
    }

    fn file_step(&self, step: &mut Step) -> Result<FileWork, String> {
        let given =
            step.text("path").ok_or_else(|| format!("{} needs a `path` in its params", step.action))?;
        let path = self.writable(given)?;
        let on_disk = self.project.absolute(&path);
        if on_disk.is_dir() || given.ends_with('/') {
            return Err(format!("`{given}` is a folder, not a file"));
        }
        let creates = step.action == "create_file";
        let may_replace = step.has_flag("overwrite") || self.leaving.contains(&path);
        if creates && on_disk.exists() && !may_replace && self.knows_disk(step) {
            return Err(format!("{path} exists; change it with apply_patch, or set overwrite"));
        }
        let arrives =
            self.arriving.iter().any(|made| std::path::Path::new(path.as_str()).starts_with(made.as_str()));
        if !creates && !on_disk.exists() && !arrives && self.knows_disk(step) {
            return Err(format!(
                "{path} doesn't exist; make it with create_file, or patch a file from the list"
            ));
        }
        step.params.insert("path".to_owned(), json!(path.as_str()));
        let skill = self.skills.for_action(&step.action);
        let source = match source_of(step, creates)? {
            Source::Model => {
                skill.and_then(|skill| skill.generate(step)).map_or(Source::Model, Source::Content)
            }
            given => given,
        };
        if (self.by_model || matches!(source, Source::Model) && self.knows_disk(step))
            && holds_secrets(path.as_str())
            && on_disk.exists()
        {
            return Err(format!("{path} holds secrets, which no model may read"));
        }
        let is_name =
            |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_$".contains(c));
        let importers = step.texts("importedBy").filter_map(|importer| self.project.path(importer).ok());
        Ok(FileWork {
            step_id: step.id().to_owned(),
            description: step
                .text("codeDescription")
                .or(step.description.as_deref())
                .unwrap_or_default()
                .to_owned(),
            guidance: skill.map(|skill| skill.guidance(step)).unwrap_or_default(),
            exports: step.texts("exports").filter(is_name).map(str::to_owned).collect(),
            imported_by: importers.filter(|importer| *importer != path).collect(),
            is_rewrite: step.has_flag("rewrite") || step.has_flag("overwrite"),
            source,
            path,
        })
    }
}

fn source_of(step: &Step, creates: bool) -> Result<Source, String> {
    let is_code = |(key, _): &(String, Value)| ["path", "edits", "diff", "patches"].contains(&key.as_str());
    let code: Map<_, _> = step.params.clone().into_iter().filter(is_code).collect();
    match step.text("content") {
        _ if step.needs_code_generation == Some(true) => Ok(Source::Model),
        Some(content) => Ok(Source::Content(content.to_owned())),
        _ if code.len() > 1 && !creates => {
            let patch = serde_path_to_error::deserialize::<_, ApplyPatch>(Value::Object(code));
            patch
                .map(Source::Patch)
                .map_err(|error| format!("the patch for {} is not valid: {error}", step.target()))
        }
        _ if step.text("codeDescription").or(step.description.as_deref()).is_some() => Ok(Source::Model),
        _ => Err(format!("the step for {} needs a `codeDescription` in its params", step.target())),
    }
}
