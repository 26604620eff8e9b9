//! Putting right what planners often get wrong or leave out, where there is one way to.

use std::collections::HashSet;
use std::path::Path;

use frontagent_workspace::Project;
use serde_json::json;

use crate::{Plan, Step};

/// Planners mix up the two actions. Either way the model is shown the file that is there, and changes it.
pub(super) fn patch_what_exists(plan: &mut Plan, project: &Project, is_finished: impl Fn(&Step) -> bool) {
    let leaving: Vec<_> =
        plan.steps.iter().filter_map(Step::removes).filter_map(|path| project.path(path).ok()).collect();
    for step in
        plan.steps.iter_mut().filter(|step| step.action == "create_file" && step.text("content").is_none())
    {
        let is_there = |path| project.absolute(&path).is_file() && !leaving.contains(&path);
        if !is_finished(step) && project.path(step.target()).is_ok_and(is_there) {
            step.action = "apply_patch".to_owned();
            step.params.shift_remove("importedBy");
        }
    }
}

/// Planners list a Vue or Svelte component's name among its exports.
pub(super) fn export_components_by_default(plan: &mut Plan) {
    for step in plan.steps.iter_mut().filter(|step| is_component_file(step.target())) {
        let own = Path::new(step.target()).file_stem().unwrap_or_default();
        let is_meant = |name: &&str| own != *name && *name != "default";
        if step.texts("exports").next().is_some() {
            let exports: Vec<_> =
                ["default"].into_iter().chain(step.texts("exports").filter(is_meant)).collect();
            let exports = json!(exports);
            step.params.insert("exports".to_owned(), exports);
        }
    }
}

/// Its compiler gives it a default export.
pub(crate) fn is_component_file(path: &str) -> bool {
    path.ends_with(".vue") || path.ends_with(".svelte")
}

/// A file that is to import a new one needs a step.
pub(super) fn add_importer_steps(plan: &mut Plan, project: &Project) {
    for step in plan.steps.clone() {
        for importer in step.texts("importedBy").filter_map(|path| project.path(path).ok()) {
            if plan
                .steps
                .iter()
                .any(|other| other.writes_file() && project.path(other.target()).as_ref() == Ok(&importer))
            {
                continue;
            }
            let exports: Vec<_> = step.texts("exports").filter(|name| *name != "default").collect();
            let what = if exports.is_empty() { step.target().to_owned() } else { exports.join(" and ") };
            let params = json!({ "path": importer.as_str(), "codeDescription": format!("Use {what} as the task says") });
            plan.steps.push(Step { phase: step.phase.clone(), ..Step::new("apply_patch", params) });
        }
    }
}

/// Gives each step an id, and puts `prefix` before them all. Returns a fault for each id that is taken twice.
pub(super) fn name_steps(plan: &mut Plan, prefix: &str) -> Vec<String> {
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
        let base = file.unwrap_or(&step.action).to_lowercase();
        let mut ids = (1..).map(|n| if n == 1 { base.clone() } else { format!("{base}-{n}") });
        step.step_id = ids.find(|id| taken.insert(id.clone()));
    }
    for step in &mut plan.steps {
        step.step_id.iter_mut().chain(&mut step.dependencies).for_each(|id| id.insert_str(0, prefix));
    }
    faults
}
