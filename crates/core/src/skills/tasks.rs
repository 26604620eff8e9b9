//! One skill for each type of task.

use super::TaskSkill;
use crate::{Task, TaskType};

pub(super) struct ByType(&'static str, TaskType, &'static str);

pub(super) const BUILT_IN: [ByType; 6] = [
    ByType("task.create", TaskType::Create, include_str!("create.md")),
    ByType("task.modify", TaskType::Modify, include_str!("modify.md")),
    ByType("task.query", TaskType::Query, include_str!("query.md")),
    ByType("task.debug", TaskType::Debug, include_str!("debug.md")),
    ByType("task.refactor", TaskType::Refactor, include_str!("refactor.md")),
    ByType("task.test", TaskType::Test, include_str!("test.md")),
];

impl TaskSkill for ByType {
    fn name(&self) -> &str {
        self.0
    }

    fn handles(&self, task: &Task) -> bool {
        task.kind == self.1
    }

    fn guidance(&self, _: &Task) -> String {
        self.2.trim_end().to_owned()
    }
}
