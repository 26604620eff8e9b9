//! Failures whose recovery steps are plain, so that the planner need not be asked.

use std::collections::BTreeMap;

use serde_json::json;

use super::HealBrief;
use crate::plan::{LintedPlan, Origin};
use crate::session::Session;
use crate::{Plan, Rule, Step};

impl Session {
    /// `None` also if the same failure has come before, as the plain way has then been tried.
    pub(super) fn plain_fix(&self, brief: &HealBrief) -> Option<LintedPlan> {
        if brief.warning.is_some() || !brief.attempt.failed_steps.is_empty() {
            return None;
        }
        let plan = self.install_declared().or_else(|| mend_importers(brief))?;
        self.lint(plan, &Origin::Heal(brief)).ok()
    }

    fn install_declared(&self) -> Option<Plan> {
        let (packages, manager) = (self.uninstalled_packages(), self.scan().package_manager);
        // With CI set, pnpm would refuse to bring its lockfile up to date.
        let command =
            format!("{manager} install{}", if manager == "pnpm" { " --no-frozen-lockfile" } else { "" });
        let step = Step::new("run_command", json!({ "command": command }));
        (!packages.is_empty()).then(|| Plan::new(format!("Install {}", packages.join(", ")), vec![step]))
    }
}

fn mend_importers(brief: &HealBrief) -> Option<Plan> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for problem in &brief.attempt.problems {
        let is_from = |rule: Rule| problem.message.contains(&format!("[{}]", rule.name()));
        let file = problem
            .file
            .as_ref()
            .filter(|_| is_from(Rule::MissingExport) || is_from(Rule::UnresolvedImport))?;
        by_file.entry(file).or_default().push(problem.message.as_str());
    }
    let step = |(path, messages): (&String, Vec<&str>)| {
        let description =
            format!("Follow the change to what it imports, and keep what it does. {}", messages.join(" "));
        Step::new("apply_patch", json!({ "path": path, "codeDescription": description }))
    };
    Some(Plan::new("Mend the imports that the change broke", by_file.into_iter().map(step).collect()))
}
