//! A task, and what its words say about its kind.

mod cues;

use serde::{Deserialize, Serialize};

use self::cues::{Cue, Cues};
use crate::{Check, RunOptions};

/// What a skill is told of the task.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Task {
    pub text: String,
    pub kind: TaskType,
    /// As given with `--files`.
    pub files: Vec<String>,
    pub url: Option<String>,
    pub delivery: Delivery,
    is_kind_given: bool,
    cues: Cues,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TaskType {
    Create,
    Modify,
    /// Answered with files and lines. Changes nothing.
    Query,
    Debug,
    Refactor,
    Test,
}

/// How far a change goes once it has passed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Delivery {
    /// It stays in the working tree.
    #[default]
    None,
    Commit,
    PullRequest,
}

impl Task {
    pub(crate) fn of(options: &RunOptions) -> Self {
        let cues = Cues::of(if options.is_task_quoted { "" } else { &options.task });
        let has = |cue| cues.has(cue);
        let kind = match () {
            () if has(Cue::Question)
                && !has(Cue::Order)
                && options.plan.is_none()
                && !options.is_for_agents() =>
            {
                TaskType::Query
            }
            () if has(Cue::Debug) => TaskType::Debug,
            () if has(Cue::Refactor) => TaskType::Refactor,
            () if has(Cue::Test) => TaskType::Test,
            () if has(Cue::Create) => TaskType::Create,
            () => TaskType::Modify,
        };
        let asked = match () {
            () if has(Cue::PullRequest) && !has(Cue::NoPush) => Delivery::PullRequest,
            () if has(Cue::Commit) => Delivery::Commit,
            () => Delivery::None,
        };
        Self {
            text: options.task.clone(),
            kind: options.task_type.unwrap_or(kind),
            files: options.files.clone(),
            url: options.url.clone(),
            delivery: options.delivery.max(asked.min(furthest(&cues))),
            is_kind_given: options.task_type.is_some(),
            cues,
        }
    }

    /// A planner reads any language better than the cues do, but may not go where the task's words rule out.
    pub(crate) fn as_read_by_planner(&self, read: Delivery) -> Delivery {
        read.min(furthest(&self.cues))
    }

    /// Whether every page must look and read as before. A task to "move" or "rename" may well be about what is on screen.
    pub(crate) fn must_keep_pages(&self) -> bool {
        let text = self.text.to_lowercase();
        self.kind == TaskType::Refactor
            && (self.is_kind_given || text.contains("refactor") || text.contains("重构"))
    }

    /// Whether the old failures of this check are the very thing to fix.
    pub(crate) fn is_to_fix(&self, check: Check) -> bool {
        self.kind == TaskType::Debug
            && match check {
                Check::Types => self.cues.has(Cue::AboutTypes),
                Check::Build => self.cues.has(Cue::AboutBuild),
                Check::Tests => self.cues.has(Cue::AboutTests) || self.is_kind_given,
                _ => false,
            }
    }
}

/// What the words of a task say that it is.
pub fn kind_of(text: &str) -> TaskType {
    Task::of(&RunOptions::for_task(text)).kind
}

fn furthest(cues: &Cues) -> Delivery {
    match () {
        () if cues.has(Cue::NoCommit) || !cues.has(Cue::AboutGit) => Delivery::None,
        () if cues.has(Cue::NoPush) => Delivery::Commit,
        () => Delivery::PullRequest,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_task_that_is_called_a_refactor_must_keep_the_pages() {
        for (text, must) in
            [("Refactor the cart", true), ("Move the button to the left", false), ("Add a footer", false)]
        {
            assert_eq!(Task::of(&RunOptions::for_task(text)).must_keep_pages(), must, "{text}");
        }
    }

    #[test]
    fn the_kind_and_the_delivery_are_read_from_the_words() {
        use {Delivery as D, TaskType as T};
        for (text, kind, delivery) in [
            ("Where is useCart.ts used?", T::Query, D::None),
            ("how does the cart work", T::Query, D::None),
            ("购物车的状态在哪里保存？", T::Query, D::None),
            ("Can you add a footer?", T::Modify, D::None),
            ("How about a darker header?", T::Modify, D::None),
            ("Where the cart is empty, show a hint. Keep it short", T::Modify, D::None),
            ("Why is the page blank? Fix it", T::Debug, D::None),
            ("Fix the failing test and commit it", T::Debug, D::Commit),
            ("Fix the typo in the header", T::Modify, D::None),
            ("Rename Cart to Basket, then open a PR", T::Refactor, D::PullRequest),
            ("Write unit tests for formatPrice", T::Test, D::None),
            ("Add a page that lists each commit and pull request", T::Create, D::None),
            ("Create a pull request list page", T::Create, D::None),
            ("Add a footer, but don't open a PR", T::Create, D::None),
            ("Add a footer, no need to open a PR", T::Create, D::None),
            ("Add a footer. Do not make changes to CI or open a PR.", T::Create, D::None),
            ("Add a button that lets the user open a pull request", T::Create, D::None),
            ("添加页脚，不需要创建 PR", T::Create, D::None),
            ("Add a footer. I will review and commit it myself", T::Create, D::None),
            ("添加页脚，先不提交代码", T::Create, D::None),
            ("添加一个“提交更改”按钮", T::Create, D::None),
            ("Add a footer and open a PR to main", T::Create, D::PullRequest),
            ("Add a footer. Commit it but do not push", T::Create, D::Commit),
            ("Make the failing tests pass", T::Debug, D::None),
            ("The tests are failing, fix them", T::Debug, D::None),
            ("Fix the type error in Cart", T::Debug, D::None),
            ("测试失败了，请修复", T::Debug, D::None),
            ("Fix the error message wording and update its test", T::Modify, D::None),
            ("How does checkout work? Do not change anything.", T::Query, D::None),
            ("Can you explain how the cart works?", T::Query, D::None),
            ("Which functions add and remove cart items?", T::Query, D::None),
            ("这个项目用了 Redux 吗？", T::Query, D::None),
            ("购物车的状态保存在哪里", T::Query, D::None),
            ("Where the price is zero, show \"Free\"", T::Modify, D::None),
            ("What I want is a dark mode toggle", T::Modify, D::None),
            ("Is it possible to add a footer?", T::Modify, D::None),
            ("能不能加一个按钮，显示订单是否已发货？", T::Modify, D::None),
            ("Test mode banner should be yellow", T::Modify, D::None),
            ("添加一个测试环境的提示横幅", T::Create, D::None),
            ("Add unit tests", T::Test, D::None),
            ("添加一个提交按钮", T::Create, D::None),
            ("给页头加一个深色模式开关", T::Create, D::None),
            ("添加页脚并创建 PR", T::Create, D::PullRequest),
        ] {
            let task = Task::of(&RunOptions::for_task(text));
            assert_eq!((task.kind, task.delivery), (kind, delivery), "{text}");
        }
    }
}
