//! A team's own front for FrontAgent, with one skill of each kind. Its task needs no model:
//!
//! ```sh
//! frontagent-example-skills my-app "component Badge"
//! ```
//!
//! With no arguments, it lists the skills.
#![expect(clippy::print_stdout, reason = "it is a command-line program")]

use std::pin::Pin;
use std::process::ExitCode;
use std::sync::Arc;

use frontagent_core::{
    ActionSkill, ApprovalRequest, Approver, Decision, ErrorPolicy, Host, PhaseSkill, Plan, RunOptions,
    Skills, Status, Step, Task, TaskSkill,
};
use serde_json::json;

/// Plans "component NAME" itself. Registered last, it wins over the built-in skill for that task.
struct Component;

impl TaskSkill for Component {
    fn name(&self) -> &str {
        "task.component"
    }

    fn handles(&self, task: &Task) -> bool {
        task.text.starts_with("component ")
    }

    fn plan(&self, task: &Task) -> Option<Plan> {
        let name = task.text.strip_prefix("component ")?.trim();
        let params = json!({ "path": format!("src/components/{name}.tsx"), "codeDescription": "A shell", "component": name });
        Some(Plan::new(format!("Add {name}"), vec![Step::new("create_file", params)]))
    }
}

/// Gives each plan a last step that leaves a note for the next release.
struct ReleaseNote;

impl PhaseSkill for ReleaseNote {
    fn name(&self) -> &str {
        "phase.release-note"
    }

    fn steps(&self, _: &Task, plan: &Plan) -> Vec<Step> {
        let path = format!(
            "changes/{}.md",
            plan.summary.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-")
        );
        let mut step =
            Step::new("create_file", json!({ "path": path, "content": format!("{}\n", plan.summary) }));
        step.phase = Some("release-note".to_owned());
        vec![step]
    }
}

/// Takes the place of the built-in skill for `create_file`, as it has that one's name.
struct HouseStyle;

impl ActionSkill for HouseStyle {
    fn name(&self) -> &str {
        "action.create_file"
    }

    fn action(&self) -> &str {
        "create_file"
    }

    fn check(&self, step: &Step) -> Result<(), String> {
        match step.text("component") {
            Some(name) if !name.starts_with(char::is_uppercase) => {
                Err(format!("`{name}` must start with a capital"))
            }
            _ => Ok(()),
        }
    }

    fn generate(&self, step: &Step) -> Option<String> {
        let name = step.text("component")?;
        Some(format!("export function {name}() {{\n  return <section aria-label=\"{name}\" />\n}}\n"))
    }

    /// The change matters more than its note.
    fn on_error(&self, step: &Step, _: &str) -> ErrorPolicy {
        if step.target().starts_with("changes/") { ErrorPolicy::Skip } else { ErrorPolicy::Stop }
    }
}

/// Approves the plan, and nothing beyond it.
struct PlanOnly;

impl Approver for PlanOnly {
    fn decide<'a>(
        &'a self,
        request: &'a ApprovalRequest,
    ) -> Pin<Box<dyn Future<Output = Decision> + Send + 'a>> {
        let is_plan = matches!(request, ApprovalRequest::Plan { .. });
        Box::pin(async move { if is_plan { Decision::Approved } else { Decision::Declined } })
    }
}

#[tokio::main]
async fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut skills = Skills::default();
    skills.register_task(Component);
    skills.register_phase(ReleaseNote);
    skills.register_action(HouseStyle);

    let [project, task] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        println!("{}", skills.names().join("\n"));
        return Ok(ExitCode::SUCCESS);
    };
    let mut host = Host::local(project, Arc::new(PlanOnly));
    host.skills = skills;
    let report = tokio::spawn(frontagent_core::run(host, RunOptions::for_task(task))).await??;
    println!("{:?}: {}", report.status, report.error.unwrap_or(report.changed_files.join(", ")));
    Ok(if report.status == Status::Succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
