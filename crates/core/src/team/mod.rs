//! The driver of a team: roles that take turns in the agent loop, each from what the earlier ones handed on.

mod brief;
mod file;
mod proof;

use std::sync::Arc;

use frontagent_agent::Stop;
use frontagent_llm::{Message, Request};
use frontagent_text::count;
use serde_json::json;

pub use self::file::from_yaml;
use crate::context::Context;
use crate::ending::Results;
use crate::execute::{FileJob, write_file};
use crate::gate::Gate;
use crate::limits::FAILURE_SHARE;
use crate::lint::lint_call;
use crate::roles::{Output, Role, Team};
use crate::tools::{Access, Handed, SeenFiles, Toolbox};
use crate::verify::{Verification, take_baseline};
use crate::{Answer, CheckOutcome, Error, Event, Step, prompt};

const PURPOSE: &str = "team";

/// A resumed run goes on with the first role that hasn't finished. `images` belong to the task.
pub(crate) async fn work(
    context: &Arc<Context>,
    team: &Team,
    images: Vec<String>,
    results: &mut Results,
) -> Result<(), Error> {
    context.project().lock(proof::team_tests(context, team));
    take_baseline(context, Gate::enter(context).await).await?;
    let mut is_proven = false;
    for (index, role) in team.roles.iter().enumerate() {
        if context.log.progress().handed.iter().any(|handed| handed.role == role.name) {
            continue;
        }
        let mut role = role.clone();
        role.hands_on.retain(|output| *output != Output::Tests || team.tests.is_empty());
        let part = Part { context, team, role: &role, may_answer: team.may_answer && index == 0 };
        let handed = part.play(images.clone(), &mut results.verification).await?;
        let text = context.secrets().hide(handed.text.trim());
        if handed.is_answer {
            results.answer = Some(Answer { text, citations: Vec::new() });
            return Ok(());
        }
        if let Some(path) = &role.saves_to {
            save(context, &role, path, &text).await?;
        }
        let tests =
            if role.hands_on(Output::Tests) { proof::new_tests(context, team).await? } else { Vec::new() };
        context.project().lock(tests.clone());
        context.log.emit(Event::RoleFinished {
            role: role.name.clone(),
            text,
            tests,
            acceptance: handed.acceptance,
        })?;
        is_proven = role.hands_on(Output::Code) && !role.hands_on(Output::Tests);
    }
    if !is_proven {
        results.verification = proof::prove(context, team, &[]).await?;
    }
    match results.verification.with(CheckOutcome::Failed) {
        Some(failed) => Err(Error::Failed(format!("a check fails: {}", failed.check.name()))),
        None => Ok(()),
    }
}

/// A role's last words are a model's text, so they pass the gate as any other.
async fn save(context: &Context, role: &Role, path: &str, text: &str) -> Result<(), Error> {
    let params = json!({ "path": path, "content": format!("{text}\n"), "overwrite": true });
    let plan =
        lint_call(context, Step { step_id: Some(role.name.clone()), ..Step::new("create_file", params) })
            .await?;
    for file in plan.files() {
        write_file(context, &FileJob::alone(file, &plan), None).await?;
    }
    Ok(())
}

/// One role's part of the work.
struct Part<'a> {
    context: &'a Arc<Context>,
    team: &'a Team,
    role: &'a Role,
    may_answer: bool,
}

impl Part<'_> {
    /// A role that hands on code gets what fails back, round after round.
    async fn play(&self, images: Vec<String>, verification: &mut Verification) -> Result<Handed, Error> {
        let Self { context, team, role, .. } = *self;
        let writes_code = role.hands_on(Output::Code);
        let (instructions, tools) = brief::setup(context, role, self.may_answer).await?;
        let access = if writes_code { Access::Edit } else { Access::EditTests };
        let toolbox = Toolbox::new(context.clone(), PURPOSE, access, SeenFiles::default());
        self.mention_missing_reads()?;
        let failing = if writes_code { proof::tests_before_code(context, team).await? } else { None };
        let assignment = brief::assignment(context, team, role, &toolbox, failing).await?;
        let mut messages = vec![Message::from_user(assignment, images)];
        let request = Request {
            step: Some(role.name.clone()),
            model: role.model.clone(),
            messages: vec![Message::System(instructions)],
            ..Request::default()
        };

        let rounds = if writes_code { team.rounds.max(1) } else { 1 };
        let mut own_steps = Vec::new();
        let mut said = String::new();
        for round in 1..=rounds {
            context.log.emit(Event::RoleStarted { role: role.name.clone(), round, rounds })?;
            let stop = toolbox.converse(&tools, request.clone(), &mut messages, &|_| {}).await?;
            let handed = self.handed_at(stop, &toolbox)?;
            if !writes_code || handed.is_answer {
                return Ok(handed);
            }
            // Its own steps stand from the first round that gives any, so that it can't drop one that fails.
            if own_steps.is_empty() && (round == 1 || proof::keeps_earlier(context, &handed.acceptance)) {
                own_steps = handed.acceptance;
            }
            said = handed.text;
            *verification = proof::prove(context, team, &own_steps).await?;
            let (failure, images) = match verification.failure() {
                Some(failure) => {
                    prompt::failure::describe(context, &failure, PURPOSE, context.budget(FAILURE_SHARE))
                }
                None if proof::has_changed_code(context, team).await? => {
                    return Ok(Handed { text: said, ..Handed::default() });
                }
                None => ("You have changed no file, so the task is not done.".to_owned(), Vec::new()),
            };
            messages
                .push(Message::from_user(format!("{failure}\nMend the cause, and hand over again."), images));
        }

        let mut ending = match verification.with(CheckOutcome::Failed) {
            Some(failed) => {
                format!("after {}, a check still fails: {}", count(rounds, "round"), failed.check.name())
            }
            None => format!("after {}, no code has changed", count(rounds, "round")),
        };
        if !said.trim().is_empty() {
            ending += &format!("\nThe {} says: {}", role.name, said.trim());
        }
        Err(Error::Failed(ending))
    }

    fn mention_missing_reads(&self) -> Result<(), Error> {
        for place in &self.role.reads {
            // The built-in roles read knowledge/, which a project needn't have.
            if place != "knowledge" && !self.context.project().root.join(place).exists() {
                self.context
                    .log
                    .notice(format!("the role `{}` reads {place}, which doesn't exist", self.role.name))?;
            }
        }
        Ok(())
    }

    fn handed_at(&self, stop: Stop, toolbox: &Toolbox) -> Result<Handed, Error> {
        let name = &self.role.name;
        let handed = toolbox.gathered().handed.take();
        match (handed, stop) {
            (_, Stop::Blocked(why)) => Err(Error::Stopped(why)),
            (Some(handed), _) => {
                // What has changed must be checked, whatever the role calls it.
                let has_changed = self.context.workspace.journal.state().has_changed();
                Ok(Handed { is_answer: handed.is_answer && self.may_answer && !has_changed, ..handed })
            }
            (None, Stop::Answered(text)) => Ok(Handed { text, ..Handed::default() }),
            // What it has written may pass all the same.
            (None, Stop::Stuck(how)) if self.role.hands_on(Output::Code) => {
                self.context.log.notice(format!("the {name} was stopped: {how}"))?;
                Ok(Handed::default())
            }
            (None, Stop::Stuck(how)) => Err(Error::Failed(format!("the {name} was stopped: {how}"))),
            (None, Stop::Ended) => Ok(Handed::default()),
        }
    }
}
