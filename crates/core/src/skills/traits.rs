//! The three kinds of skill.

use crate::{Plan, Step, Task};

/// Plans one kind of task.
pub trait TaskSkill: Send + Sync {
    fn name(&self) -> &str;
    fn handles(&self, task: &Task) -> bool;

    /// What the model is told about such tasks.
    fn guidance(&self, _task: &Task) -> String {
        String::new()
    }

    /// A whole plan, so that the model is asked for none.
    fn plan(&self, _task: &Task) -> Option<Plan> {
        None
    }
}

/// Adds the steps of a phase to each plan.
pub trait PhaseSkill: Send + Sync {
    fn name(&self) -> &str;
    /// Steps in the phase `repository` wait until the change has passed every check.
    fn steps(&self, task: &Task, plan: &Plan) -> Vec<Step>;
}

/// Has a say in each step of one action.
pub trait ActionSkill: Send + Sync {
    fn name(&self) -> &str;
    /// Such as `create_file`.
    fn action(&self) -> &str;

    /// Rules for the step's arguments. The error goes back to the planner.
    fn check(&self, _step: &Step) -> Result<(), String> {
        Ok(())
    }

    /// The whole file, so that the model is not asked for it. It may be called more than once for a step.
    fn generate(&self, _step: &Step) -> Option<String> {
        None
    }

    /// What the model is told as it writes the step's file.
    fn guidance(&self, _step: &Step) -> String {
        String::new()
    }

    fn on_error(&self, _step: &Step, _error: &str) -> ErrorPolicy {
        ErrorPolicy::Heal
    }
}

/// What follows when a step fails.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorPolicy {
    /// The failure goes to the planner for recovery steps.
    Heal,
    /// The run goes on as if the step were done.
    Skip,
    /// The run fails, once the steps that don't wait for this one have run.
    Stop,
}
