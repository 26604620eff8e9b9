//! The three places where a Rust program can change how a run is planned and carried out.
//! The lint, the gate and the spec hold whatever a skill does.

mod actions;
mod repository;
mod tasks;

use std::sync::Arc;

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

/// The built-in skills, and any registered after them. Where several fit, the last registered wins,
/// and one with the name of an earlier one takes its place.
#[derive(Clone)]
pub struct Skills {
    tasks: Vec<Arc<dyn TaskSkill>>,
    phases: Vec<Arc<dyn PhaseSkill>>,
    actions: Vec<Arc<dyn ActionSkill>>,
}

impl Default for Skills {
    fn default() -> Self {
        let mut skills = Self { tasks: Vec::new(), phases: Vec::new(), actions: Vec::new() };
        tasks::BUILT_IN.into_iter().for_each(|skill| skills.register_task(skill));
        skills.register_phase(repository::RepositoryManagement);
        actions::BUILT_IN.into_iter().for_each(|skill| skills.register_action(skill));
        skills
    }
}

impl Skills {
    pub fn register_task(&mut self, skill: impl TaskSkill + 'static) {
        self.tasks.retain(|old| old.name() != skill.name());
        self.tasks.push(Arc::new(skill));
    }

    pub fn register_phase(&mut self, skill: impl PhaseSkill + 'static) {
        self.phases.retain(|old| old.name() != skill.name());
        self.phases.push(Arc::new(skill));
    }

    pub fn register_action(&mut self, skill: impl ActionSkill + 'static) {
        self.actions.retain(|old| old.name() != skill.name());
        self.actions.push(Arc::new(skill));
    }

    /// Those of tasks, of phases, then of actions, each in the order registered.
    pub fn names(&self) -> Vec<&str> {
        let tasks = self.tasks.iter().map(|skill| skill.name());
        let phases = self.phases.iter().map(|skill| skill.name());
        tasks.chain(phases).chain(self.actions.iter().map(|skill| skill.name())).collect()
    }

    pub(crate) fn for_task(&self, task: &Task) -> Option<&dyn TaskSkill> {
        self.tasks.iter().rfind(|skill| skill.handles(task)).map(AsRef::as_ref)
    }

    pub(crate) fn for_action(&self, action: &str) -> Option<&dyn ActionSkill> {
        self.actions.iter().rfind(|skill| skill.action() == action).map(AsRef::as_ref)
    }

    /// A saved plan may hold a phase's steps already.
    pub(crate) fn add_phases(&self, task: &Task, plan: &mut Plan) {
        for skill in &self.phases {
            let mut steps = skill.steps(task, plan);
            steps.retain(|new| {
                plan.steps.iter().all(|old| (&old.action, old.target()) != (&new.action, new.target()))
            });
            plan.steps.extend(steps);
        }
    }
}
