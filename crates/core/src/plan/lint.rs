//! Everything that can be known to be wrong with a plan before it runs.

use std::collections::{BTreeSet, HashSet};

use frontagent_guard::Guard;
use frontagent_mcp_kit::file::{ApplyPatch, holds_secrets};
use frontagent_workspace::Scan;
use serde_json::{Map, Value, json};

use super::{FileWork, GitStep, LintedPlan, Plan, Source, Step, Work, complete, parse_acceptance};
use crate::heal::HealBrief;
use crate::limits::MAX_PLAN_STEPS;
use crate::model::Model;
use crate::project::{Project, ProjectPath};
use crate::session::Session;
use crate::{Server, Skills, schedule};

const FILE_READS: [&str; 5] = ["read_file", "list_directory", "search_code", "get_ast", "check_code"];

/// Who made a plan.
pub(crate) enum Origin<'a> {
    /// The user or a skill; or it has passed before.
    Given,
    Model,
    Heal(&'a HealBrief),
}

#[derive(PartialEq)]
pub(crate) enum Fault {
    ForPlanner(String),
    /// No other plan would be what was asked for.
    ForUser(String),
}

impl Fault {
    pub(crate) fn into_text(self) -> String {
        let (Self::ForPlanner(text) | Self::ForUser(text)) = self;
        text
    }
}

impl From<String> for Fault {
    fn from(text: String) -> Self {
        Self::ForPlanner(text)
    }
}

pub(super) struct Linter<'a> {
    pub(super) project: &'a Project,
    pub(super) scan: Scan,
    pub(super) by_model: bool,
    skills: &'a Skills,
    session: &'a Session,
    finished: BTreeSet<String>,
    /// What some step of the plan makes, and what some step moves or deletes.
    arriving: HashSet<ProjectPath>,
    leaving: HashSet<ProjectPath>,
    /// An earlier command may have made, moved or removed any file.
    after_command: bool,
}

impl Session {
    pub(crate) fn lint(&self, mut plan: Plan, origin: &Origin) -> Result<LintedPlan, Vec<Fault>> {
        let (project, by_model) = (&self.project, !matches!(origin, Origin::Given));
        let may_be_empty = self.options.team.is_some() || !plan.acceptance.is_empty();
        // A venue may ask only that the app be tried.
        let needs_steps = matches!(origin, Origin::Model) && self.host.venue.is_none();
        let fewest = usize::from(needs_steps || !may_be_empty);
        if !(fewest..=MAX_PLAN_STEPS).contains(&plan.steps.len()) {
            return Err(vec![
                format!("the plan has {} steps, and must have 1 to {MAX_PLAN_STEPS}", plan.steps.len())
                    .into(),
            ]);
        }
        let finished = if by_model { BTreeSet::new() } else { self.progress().finished.clone() };
        complete::patch_what_exists(&mut plan, project, |step| finished.contains(step.id()));
        let is_small_model = by_model && self.model.as_ref().is_some_and(Model::is_compact);
        complete::export_components_by_default(&mut plan, is_small_model);
        complete::add_importer_steps(&mut plan, project);
        complete::name_tools(&mut plan).map_err(|fault| vec![fault.into()])?;
        let prefix = if let Origin::Heal(heal) = origin { heal.id_prefix() } else { String::new() };
        let mut faults: Vec<Fault> =
            complete::name_steps(&mut plan, &prefix).into_iter().map(Fault::from).collect();

        let paths = |of: fn(&Step) -> Option<&str>| {
            plan.steps.iter().filter_map(of).filter_map(|path| project.path(path).ok()).collect()
        };
        let (arriving, leaving) = (paths(Step::makes), paths(Step::removes));
        let skills = &self.host.skills;
        let mut linter = Linter {
            project,
            scan: self.scan(),
            by_model,
            skills,
            session: self,
            finished,
            arriving,
            leaving,
            after_command: false,
        };
        let mut work = Vec::new();
        for step in &mut plan.steps {
            match linter.step(step) {
                Ok(linted) => work.push(linted),
                Err(fault) => faults.push(fault),
            }
        }
        let acceptance = parse_acceptance(&plan.acceptance).unwrap_or_else(|fault| {
            faults.push(fault.into());
            Vec::new()
        });
        if let Origin::Heal(heal) = origin {
            faults.extend(heal.objections(&work, &acceptance).into_iter().map(Fault::from));
            plan.steps.iter_mut().for_each(|step| step.phase = Some(heal.attempt.phase.clone()));
        }
        faults.dedup();
        if !faults.is_empty() {
            return Err(faults);
        }
        let prerequisites =
            schedule::prerequisites(&plan.steps, &work).map_err(|fault| vec![fault.into()])?;
        let plan = LintedPlan { plan, work, prerequisites, acceptance };
        match (0..plan.work.len())
            .find(|step| plan.work[*step].changes_files() && plan.waits_for_proof(*step))
        {
            Some(step) => Err(vec![
                format!(
                    "step `{}` would change a file after the checks; give it an earlier phase",
                    plan.id(step)
                )
                .into(),
            ]),
            None => Ok(plan),
        }
    }
}

impl Linter<'_> {
    fn step(&mut self, step: &mut Step) -> Result<Work, Fault> {
        let skill = self.skills.for_action(&step.action);
        skill.map_or(Ok(()), |skill| skill.check(step))?;
        let is_web_tool =
            |name: &str| frontagent_mcp_kit::web::catalogue().iter().any(|tool| tool["name"] == name);
        Ok(match step.action.as_str() {
            "create_file" | "apply_patch" => Work::File(self.file_step(step)?),
            "move_file" => {
                let (from, to) =
                    (self.removable(step, "from")?, self.writable(step.text("to").unwrap_or_default())?);
                let overwrite = step.params.get("overwrite") == Some(&json!(true));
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
                let work = self.command_step(step)?;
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
            action if action.starts_with("mcp__") => {
                let tool = self
                    .session
                    .custom_tool(action)
                    .ok_or_else(|| format!("no MCP server that is running has the tool `{action}`"))?;
                self.after_command |= !tool.is_read_only;
                Work::Tool { is_read_only: tool.is_read_only }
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
        let misplaced = Guard::new(&self.project.root, self.project.spec.clone()).check_path(path.as_str());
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
        let may_replace = step.params.get("overwrite") == Some(&json!(true)) || self.leaving.contains(&path);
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
