//! Asking for a plan until one passes the lint.

use frontagent_llm::{Message, Request, structured};

use super::schema::{Choices, plan_schema};
use super::{LintedPlan, Plan, lint};
use crate::generate::fenced;
use crate::limits::MAX_PLAN_ATTEMPTS;
use crate::model::Model;
use crate::scan::map::{self, MappedFile};
use crate::session::Session;
use crate::{Error, Event};

/// What a plan is wanted for.
pub(crate) enum Brief<'a> {
    Task,
    /// `changed` is what the run has written so far. `repeated` means that the last fix changed nothing.
    Heal {
        attempt: usize,
        failure: &'a str,
        changed: &'a [String],
        repeated: bool,
    },
}

impl Session {
    pub(crate) async fn request_plan(&self, brief: &Brief<'_>) -> Result<LintedPlan, Error> {
        let mut request = self.plan_request(self.model()?, brief);
        let (opening, mut faults) = (request.messages.len(), Vec::new());
        let id_prefix =
            if let Brief::Heal { attempt, .. } = brief { format!("heal{attempt}-") } else { String::new() };
        for attempt in 0..MAX_PLAN_ATTEMPTS {
            let reply = self.ask_model(request.clone(), attempt).await?;
            let linted = match structured::parse::<Plan>(&reply.text) {
                _ if reply.cut_off => Err(vec!["the reply was cut off; make the plan shorter".to_owned()]),
                Err(error) => Err(vec![format!("the reply is not a plan: {error}")]),
                Ok(plan) => lint(plan, &self.project, &self.scan(), &id_prefix),
            };
            faults = match linted {
                Ok(plan) => return Ok(plan),
                Err(faults) => faults,
            };
            self.emit(Event::PlanRefused { faults: faults.clone() })?;
            request.messages.truncate(opening);
            request.messages.extend((!reply.cut_off).then_some(Message::Assistant(reply.text)));
            request.messages.push(Message::User(format!(
                "That plan can't run:\n- {}\nSend the whole plan again, mended.",
                faults.join("\n- ")
            )));
        }
        Err(Error::Failed(format!("the model gave no plan that can run: {}", faults.join("; "))))
    }

    fn plan_request(&self, model: &Model, brief: &Brief) -> Request {
        let task = &self.options.task;
        let (purpose, subject, ask) = match brief {
            Brief::Task => ("plan", task.clone(), format!("Task: {task}")),
            Brief::Heal { failure, changed, repeated, .. } => {
                let again = if *repeated {
                    "\nThe last fix did not help, so try another file or another approach."
                } else {
                    ""
                };
                let done = format!("This was done: {task}\nIt changed: {}", changed.join(", "));
                (
                    "heal",
                    format!("{failure} {}", changed.join(" ")),
                    format!("{done}\n\nTask: Fix this failure.\n{failure}{again}"),
                )
            }
        };
        let files = map::ranked(&self.guard(), &subject);
        let files: Vec<_> = files
            .iter()
            .filter(|file| {
                !model.is_compact() || !file.is_asset && self.project.protection(&file.path).is_none()
            })
            .collect();
        let named: Vec<_> =
            files.iter().filter(|file| file.named).map(|file| file.path.as_str()).take(12).collect();
        let names = match brief {
            Brief::Heal { .. } if !model.is_compact() => "\nPlan the smallest fix.".to_owned(),
            _ if named.is_empty() => String::new(),
            _ => format!("\nIt names: {}", named.join(", ")),
        };

        let mut system = include_str!("planner.md").trim_end().to_owned();
        let (shown, choices) = if model.is_compact() {
            let mut budget = model.project_budget();
            let mut listed: Vec<_> =
                files.iter().map(|file| file.path.as_str()).take_while(|path| budget.admits(path)).collect();
            listed.sort_unstable();
            let choices = Choices {
                patchable: match brief {
                    Brief::Heal { repeated: true, .. } if !named.is_empty() => named,
                    // Given a choice, a small model mends the wrong file.
                    Brief::Heal { failure, .. } => {
                        let blamed = named.iter().filter_map(|path| Some((failure.find(path)?, *path))).min();
                        blamed.map(|(_, path)| vec![path]).unwrap_or(if named.is_empty() {
                            listed.clone()
                        } else {
                            named
                        })
                    }
                    Brief::Task => listed.clone(),
                },
                may_create: matches!(brief, Brief::Task),
                may_install: self.project.protection("package.json").is_none(),
            };
            (format!("Files:\n{}", listed.join("\n")), Some(choices))
        } else {
            let scan = self.scan();
            let project =
                format!("{} Its package manager is {}.", scan.description(true), scan.package_manager);
            system = format!(
                "{system}\n\n{}\n{project}{}",
                include_str!("planner-detail.md"),
                self.spec_for_prompt(model)
            );
            (self.map_with_contents(model, &files, matches!(brief, Brief::Heal { .. })), None)
        };

        let examples = include_str!("examples.md")
            .trim_end()
            .split("\n---\n")
            .zip([Message::User, Message::Assistant].into_iter().cycle());
        let mut messages = vec![Message::System(system)];
        messages.extend(examples.map(|(text, role)| role(text.to_owned())));
        let lead = if model.is_compact() { "" } else { "Those were examples. This is the real project.\n\n" };
        messages.push(Message::User(format!("{lead}{shown}\n\n{ask}{names}")));
        Request { purpose, messages, schema: Some(plan_schema(choices.as_ref())), ..Request::default() }
    }

    /// The files with their exports, then the text of those that matter most.
    fn map_with_contents(&self, model: &Model, files: &[&MappedFile], only_named: bool) -> String {
        let mut budget = model.project_budget();
        let mut for_map = budget.half();
        let mut lines: Vec<_> =
            files.iter().map(|file| file.line()).take_while(|line| for_map.admits(line)).collect();
        lines.sort_unstable();
        if lines.len() < files.len() {
            lines.push(format!("and {} more", files.len() - lines.len()));
        }
        let readable = files
            .iter()
            .filter(|file| {
                !file.is_asset && (file.named || !only_named && self.project.protection(&file.path).is_none())
            })
            .take(40);
        let texts = readable.filter_map(|file| {
            Some(fenced(&file.path, &std::fs::read_to_string(self.project.root.join(&file.path)).ok()?))
        });
        let texts: Vec<_> = texts.filter(|text| budget.admits(text)).collect();
        format!("Files, with their exports:\n{}\n\n{}", lines.join("\n"), texts.join("\n\n"))
            .trim_end()
            .to_owned()
    }
}
