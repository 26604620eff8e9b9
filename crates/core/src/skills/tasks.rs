//! One skill for each type of task.

use super::traits::TaskSkill;
use crate::{Task, TaskType};

pub(super) struct ByType {
    name: &'static str,
    pub(super) kind: TaskType,
    guidance: &'static str,
}

pub(super) const BUILT_IN: [ByType; 6] = [
    ByType { name: "task.create", kind: TaskType::Create, guidance: include_str!("create.md") },
    ByType { name: "task.modify", kind: TaskType::Modify, guidance: include_str!("modify.md") },
    ByType { name: "task.query", kind: TaskType::Query, guidance: include_str!("query.md") },
    ByType { name: "task.debug", kind: TaskType::Debug, guidance: include_str!("debug.md") },
    ByType { name: "task.refactor", kind: TaskType::Refactor, guidance: include_str!("refactor.md") },
    ByType { name: "task.test", kind: TaskType::Test, guidance: include_str!("test.md") },
];

impl TaskSkill for ByType {
    fn name(&self) -> &str {
        self.name
    }

    fn handles(&self, task: &Task) -> bool {
        task.kind == self.kind
    }

    fn guidance(&self, _: &Task) -> String {
        self.guidance.trim_end().to_owned()
    }
}
