//! The steps that take a change from the working tree to a pull request.

use serde_json::json;

use super::traits::PhaseSkill;
use crate::plan::REPOSITORY_PHASE;
use crate::{Delivery, Plan, Step, Task};

pub(super) struct RepositoryManagement;

impl PhaseSkill for RepositoryManagement {
    fn name(&self) -> &str {
        "phase.repository-management"
    }

    fn steps(&self, task: &Task, _: &Plan) -> Vec<Step> {
        let steps = [
            (Delivery::Commit, "git_commit", "git commit, on a branch, with only this run's changes"),
            (Delivery::PullRequest, "git_push", "git push --set-upstream, for that branch"),
            (Delivery::PullRequest, "open_pull_request", "gh pr create, or gh pr edit if one is open"),
        ];
        let step = |(_, action, description): (Delivery, &str, &str)| Step {
            phase: Some(REPOSITORY_PHASE.to_owned()),
            description: Some(description.to_owned()),
            ..Step::new(action, json!({}))
        };
        steps.into_iter().filter(|(from, ..)| task.delivery >= *from).map(step).collect()
    }
}
