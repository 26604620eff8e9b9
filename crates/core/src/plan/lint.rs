//! Everything that can be known to be wrong with a plan before it runs. Each fault is a sentence for the model.

use std::collections::HashSet;

use frontagent_guard::Guard;
use frontagent_mcp_kit::file::{ApplyPatch, holds_secrets};
use serde_json::{Map, Value, json};

use super::{FileWork, LintedPlan, Plan, Source, Step, Work, command_lint};
use crate::limits::MAX_PLAN_STEPS;
use crate::project::{Project, ProjectPath};
use crate::scan::Scan;
use crate::{Server, schedule};

const FILE_READS: [&str; 3] = ["read_file", "list_directory", "search_code"];
const BROWSER_READS: [&str; 4] =
    ["browser_navigate", "get_page_structure", "get_console_messages", "browser_screenshot"];

/// Steps without an id get one, after `id_prefix`.
pub(crate) fn lint(
    mut plan: Plan,
    project: &Project,
    scan: &Scan,
    id_prefix: &str,
) -> Result<LintedPlan, Vec<String>> {
    if !(1..=MAX_PLAN_STEPS).contains(&plan.steps.len()) {
        return Err(vec![format!(
            "the plan has {} steps, and must have 1 to {MAX_PLAN_STEPS}",
            plan.steps.len()
        )]);
    }
    patch_what_exists(&mut plan, project);
    add_importer_steps(&mut plan, project);
    let mut faults = name_steps(&mut plan, id_prefix);
    let created: HashSet<_> = plan
        .steps
        .iter()
        .filter(|step| step.action == "create_file")
        .filter_map(|step| project.path(step.target()).ok())
        .collect();
    let mut linter = Linter { project, scan, created, after_command: false };
    let mut work = Vec::new();
    for step in &mut plan.steps {
        match linter.step(step) {
            Ok(linted) => work.push(linted),
            Err(fault) => faults.push(fault),
        }
    }
    faults.dedup();
    if !faults.is_empty() {
        return Err(faults);
    }
    let prerequisites = schedule::prerequisites(&plan.steps, &work).map_err(|fault| vec![fault])?;
    Ok(LintedPlan { plan, work, prerequisites })
}

/// Planners mix up the two actions. Either way the model is shown the file that is there, and changes it.
fn patch_what_exists(plan: &mut Plan, project: &Project) {
    for step in
        plan.steps.iter_mut().filter(|step| step.action == "create_file" && step.text("content").is_none())
    {
        if project.path(step.target()).is_ok_and(|path| project.absolute(&path).is_file()) {
            step.action = "apply_patch".to_owned();
            step.params.shift_remove("importedBy");
        }
    }
}

/// A file that is to import a new one needs a step, which planners often forget.
fn add_importer_steps(plan: &mut Plan, project: &Project) {
    for step in plan.steps.clone() {
        for importer in texts(&step.params, "importedBy").filter_map(|path| project.path(path).ok()) {
            let writes_it = |step: &Step| step.action.ends_with("_patch") || step.action == "create_file";
            if plan
                .steps
                .iter()
                .any(|other| writes_it(other) && project.path(other.target()).as_ref() == Ok(&importer))
            {
                continue;
            }
            let exports: Vec<_> = texts(&step.params, "exports").filter(|name| *name != "default").collect();
            let what = if exports.is_empty() { step.target().to_owned() } else { exports.join(" and ") };
            let params = [
                ("path", json!(importer.as_str())),
                ("codeDescription", json!(format!("Use {what} as the task says"))),
            ];
            let params = params.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
            plan.steps.push(Step {
                action: "apply_patch".to_owned(),
                phase: step.phase.clone(),
                params,
                ..Step::default()
            });
        }
    }
}

fn name_steps(plan: &mut Plan, prefix: &str) -> Vec<String> {
    let mut taken = HashSet::new();
    let given = plan.steps.iter().filter_map(|step| step.step_id.clone());
    let faults = given
        .filter(|id| !taken.insert(id.clone()))
        .map(|id| format!("two steps have the stepId `{id}`"))
        .collect();
    for step in plan.steps.iter_mut().filter(|step| step.step_id.is_none()) {
        let file = step
            .text("path")
            .and_then(|path| path.rsplit('/').next()?.split('.').find(|part| !part.is_empty()));
        let base = format!("{prefix}{}", file.unwrap_or(&step.action).to_lowercase());
        let mut ids = (1..).map(|n| if n == 1 { base.clone() } else { format!("{base}-{n}") });
        step.step_id = ids.find(|id| taken.insert(id.clone()));
    }
    faults
}

fn texts<'a>(params: &'a Map<String, Value>, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    params.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

struct Linter<'a> {
    project: &'a Project,
    scan: &'a Scan,
    created: HashSet<ProjectPath>,
    /// An earlier command may have made, moved or removed any file.
    after_command: bool,
}

impl Linter<'_> {
    fn step(&mut self, step: &mut Step) -> Result<Work, String> {
        match step.action.as_str() {
            "create_file" | "apply_patch" => self.file_step(step).map(Work::File),
            "run_command" => {
                let work = command_lint::lint(step, self.project, self.scan)?;
                self.after_command |= matches!(work, Work::Command { installs: None, .. });
                Ok(work)
            }
            "read_file"
                if self.project.path(step.target()).is_ok_and(|path| holds_secrets(path.as_str())) =>
            {
                Err(format!("{} holds secrets, which no model may read", step.target()))
            }
            action if FILE_READS.contains(&action) => Ok(Work::Look(Server::File)),
            action if BROWSER_READS.contains(&action) => Ok(Work::Look(Server::Web)),
            other => {
                Err(format!("there is no action `{other}`; use create_file, apply_patch or run_command"))
            }
        }
    }

    fn file_step(&self, step: &mut Step) -> Result<FileWork, String> {
        let given =
            step.text("path").ok_or_else(|| format!("{} needs a `path` in its params", step.action))?;
        let path = self.project.path(given)?;
        if let Some(why) = self
            .project
            .protection(path.as_str())
            .or_else(|| self.project.protection(given.trim_start_matches("./")))
        {
            return Err(why);
        }
        let on_disk = self.project.absolute(&path);
        if on_disk.is_dir() || given.ends_with('/') {
            return Err(format!("`{given}` is a folder, not a file"));
        }
        // No rewrite of the file could mend these.
        let misplaced = Guard::new(&self.project.root, self.project.spec.clone()).check_path(path.as_str());
        if let Some(fault) = misplaced.iter().find(|fault| fault.is_error() && !on_disk.exists()) {
            let help = fault.help.as_deref().unwrap_or_default();
            return Err(format!("{path} breaks {}: {}; {help}", fault.rule.name(), fault.message));
        }
        let creates = step.action == "create_file";
        let overwrites = step.params.get("overwrite") == Some(&json!(true));
        if creates && on_disk.exists() && !overwrites && !self.after_command {
            return Err(format!("{path} exists; change it with apply_patch, or set overwrite"));
        }
        if !creates && !on_disk.exists() && !self.created.contains(&path) && !self.after_command {
            return Err(format!(
                "{path} doesn't exist; make it with create_file, or patch a file from the list"
            ));
        }
        let source = source_of(step, creates)?;
        if matches!(source, Source::Model) && holds_secrets(path.as_str()) && on_disk.exists() {
            return Err(format!("{path} holds secrets, which no model may read"));
        }
        let is_name =
            |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_$".contains(c));
        let work = FileWork {
            description: step
                .text("codeDescription")
                .or(step.description.as_deref())
                .unwrap_or_default()
                .to_owned(),
            exports: texts(&step.params, "exports").filter(is_name).map(str::to_owned).collect(),
            imported_by: texts(&step.params, "importedBy")
                .filter_map(|importer| self.project.path(importer).ok())
                .filter(|importer| *importer != path)
                .collect(),
            source,
            path,
        };
        step.params.insert("path".to_owned(), json!(work.path.as_str()));
        Ok(work)
    }
}

fn source_of(step: &Step, creates: bool) -> Result<Source, String> {
    let code: Map<_, _> = step
        .params
        .clone()
        .into_iter()
        .filter(|(key, _)| ["path", "edits", "diff", "patches"].contains(&key.as_str()))
        .collect();
    match step.text("content") {
        _ if step.needs_code_generation == Some(true) => Ok(Source::Model),
        Some(content) if creates => Ok(Source::Content(content.to_owned())),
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
