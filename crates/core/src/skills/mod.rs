//! The three places where a Rust program can change how a run is planned and carried out.
//! The lint, the gate and the spec hold whatever a skill does.

mod actions;
mod repository;
mod tasks;
mod traits;

use std::sync::Arc;

pub use self::traits::{ActionSkill, ErrorPolicy, PhaseSkill, TaskSkill};
use crate::{Plan, Task, TaskType};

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

    /// Returns what the model is told about `task`. If its type is left to the model, that covers every type.
    pub(crate) fn guidance_for(&self, task: &Task, is_type_given: bool) -> String {
        let guidance =
            |task: &Task| self.for_task(task).map(|skill| skill.guidance(task)).unwrap_or_default();
        if is_type_given {
            return guidance(task);
        }
        let mut lines: Vec<(TaskType, String)> = Vec::new();
        for kind in tasks::BUILT_IN.map(|skill| skill.kind) {
            let text = guidance(&Task { kind, ..task.clone() });
            if !text.is_empty() && lines.iter().all(|(_, other)| *other != text) {
                lines.push((kind, text));
            }
        }
        if let [(_, only)] = &lines[..] {
            return only.clone();
        }
        let mut text = "Decide which type of task this is.".to_owned();
        for (kind, guidance) in lines {
            text += &format!("\n- {}: {guidance}", format!("{kind:?}").to_lowercase());
        }
        text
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
