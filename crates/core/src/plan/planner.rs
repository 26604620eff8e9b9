//! Asking for a plan until one passes the lint.

use frontagent_llm::{Message, Reply, structured};
use serde_json::Value;

use super::lint::{Fault, Origin};
use super::look::wanted_looks;
use super::{Brief, LintedPlan, Plan, features, schema, with_usual_keys};
use crate::limits::{MAX_LOOK_ROUNDS, MAX_PLAN_ATTEMPTS};
use crate::session::Session;
use crate::{Delivery, Error, Event};

/// A plan from the model, with what it said beside it.
pub(crate) struct Drafted {
    pub(crate) plan: LintedPlan,
    /// `None` if it didn't say.
    pub(crate) delivery: Option<Delivery>,
    /// The failed steps that a heal makes needless.
    pub(crate) replaces: Vec<String>,
}

impl Session {
    /// The given plan or the model's, with the steps of each phase skill, in the order in which it will run.
    pub(crate) async fn make_plan(&self) -> Result<Plan, Error> {
        let mut task = self.task.clone();
        let mut plan = match self.options.plan.clone() {
            Some(given) => given,
            None if self.options.team.is_some() => {
                Plan::new(task.text.lines().next().unwrap_or_default(), Vec::new())
            }
            None => {
                let drafted = self.request_plan(&Brief::Task).await?;
                if let Some(read) = drafted.delivery {
                    task.delivery = self.options.delivery.max(task.as_read_by_planner(read));
                }
                drafted.plan.plan
            }
        };
        self.host.skills.add_phases(&task, &mut plan);
        let linted = self.lint_again(plan)?;
        let invented =
            if self.options.plan.is_some() { self.invented_by(&linted).await? } else { Vec::new() };
        if invented.is_empty() { Ok(linted.in_run_order()) } else { Err(unrunnable(&invented)) }
    }

    /// A small model writes no acceptance steps.
    pub(super) fn features_to_try(&self) -> &[String] {
        if self.model.as_ref().is_some_and(|model| model.is_compact()) { &[] } else { &self.options.features }
    }

    /// For a plan that no model will mend: the user's own, or one from the journal.
    pub(crate) fn lint_again(&self, plan: Plan) -> Result<LintedPlan, Error> {
        self.lint(plan, &Origin::Given)
            .map_err(|faults| unrunnable(&faults.into_iter().map(Fault::into_text).collect::<Vec<_>>()))
    }

    pub(crate) async fn request_plan(&self, brief: &Brief<'_>) -> Result<Drafted, Error> {
        let model = self.model()?;
        let mut request = self.plan_request(model, brief)?;
        let (mut opening, mut attempts, mut rounds) = (request.messages.len(), 0, 0);
        loop {
            let reply = self.ask_model(request.clone(), attempts).await?;
            request.messages.truncate(opening);
            let json = json_of(&reply);
            let has_steps = |json: &&Value| json["steps"].as_array().is_some_and(|steps| !steps.is_empty());
            let looks =
                json.as_ref().ok().filter(|json| !has_steps(json)).map(wanted_looks).unwrap_or_default();
            if !looks.is_empty() && rounds < MAX_LOOK_ROUNDS {
                rounds += 1;
                let seen = self.look_around(model, &looks, rounds == MAX_LOOK_ROUNDS).await?;
                request.messages.extend([Message::Assistant(reply.text), Message::User(seen)]);
                opening = request.messages.len();
                continue;
            }
            let faults = match json {
                _ if !looks.is_empty() => {
                    vec!["there is no more looking; plan with what you have seen".to_owned()]
                }
                Err(fault) => vec![fault],
                Ok(json) => match self.accept(json, brief).await? {
                    Ok(drafted) => return Ok(drafted),
                    Err(faults) => faults,
                },
            };
            self.emit(Event::PlanRefused { faults: faults.clone() })?;
            attempts += 1;
            if attempts == MAX_PLAN_ATTEMPTS {
                return Err(Error::Failed(format!(
                    "the model gave no plan that can run: {}",
                    faults.join("; ")
                )));
            }
            request.messages.extend((!reply.cut_off).then_some(Message::Assistant(reply.text)));
            request.messages.push(Message::User(format!(
                "That plan can't run:\n- {}\nSend the whole plan again, mended.",
                faults.join("\n- ")
            )));
        }
    }

    /// The inner error holds the faults for the model to mend.
    async fn accept(&self, json: Value, brief: &Brief<'_>) -> Result<Result<Drafted, Vec<String>>, Error> {
        let delivery = serde_json::from_value(json["repository"].clone()).unwrap_or_default();
        let replaces = serde_json::from_value(json["replaces"].clone()).unwrap_or_default();
        let plan = match serde_path_to_error::deserialize::<_, Plan>(json) {
            Ok(plan) => Plan { template: None, ..plan },
            Err(error) => return Ok(Err(vec![format!("the reply is not a plan: {error}")])),
        };
        if matches!(brief, Brief::Heal(_))
            && plan.steps.is_empty()
            && plan.acceptance.is_empty()
            && !plan.summary.is_empty()
        {
            return Err(Error::Stopped(format!(
                "the model sees nothing to fix in the code: {}",
                plan.summary
            )));
        }
        let origin = match brief {
            Brief::Task => Origin::Model,
            Brief::Heal(heal) => Origin::Heal(heal),
        };
        match self.lint(plan, &origin) {
            Ok(plan) => {
                let mut faults = self.invented_by(&plan).await?;
                if matches!(brief, Brief::Task) && !self.features_to_try().is_empty() {
                    faults.extend(features::untried(self.features_to_try(), &plan.acceptance));
                }
                Ok(if faults.is_empty() { Ok(Drafted { plan, delivery, replaces }) } else { Err(faults) })
            }
            Err(faults) => {
                let mendable = faults.into_iter().map(|fault| match fault {
                    Fault::ForPlanner(text) => Ok(text),
                    Fault::ForUser(text) => Err(Error::Stopped(text)),
                });
                Ok(Err(mendable.collect::<Result<_, _>>()?))
            }
        }
    }
}

fn json_of(reply: &Reply) -> Result<Value, String> {
    if reply.cut_off {
        return Err("the reply was cut off; make the plan shorter".to_owned());
    }
    let json =
        structured::parse_value(&reply.text).map_err(|error| format!("the reply is not a plan: {error}"))?;
    Ok(with_usual_keys(structured::normalised(
        with_usual_keys(json),
        &schema::plan_schema(false, false, true),
    )))
}

fn unrunnable(faults: &[String]) -> Error {
    Error::Input(format!("the plan can't run:\n{}", faults.join("\n")))
}
