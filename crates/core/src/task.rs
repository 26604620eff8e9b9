//! A task, and what its words say about its kind.

use std::sync::LazyLock;

use regex::RegexSet;
use serde::{Deserialize, Serialize};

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

#[derive(Clone, Copy)]
enum Cue {
    Question,
    Order,
    Debug,
    Refactor,
    Test,
    Create,
    AboutTests,
    AboutTypes,
    AboutBuild,
    AboutGit,
    Commit,
    PullRequest,
    NoGit,
}

/// In the order of [`Cue`].
static CUES: LazyLock<RegexSet> = LazyLock::new(|| {
    let cues = [
        r"^\s*(where|what|which|why|who|how|is|are|does)\b[^.]*(\.\S[^.]*)*\??\s*$|^\s*(explain|tell me)\b|^\s*(请?解释|为什么)|(哪|什么|怎么|如何|是否)[^。]*[?？]\s*$",
        r"(\?|\band|\bthen|\bplease)\s+(fix|add|change|make|update|remove|write)\b|\b(how|what) about\b|修复|帮我|改成",
        r"^\s*(debug|why)\b|\b(fix|repair|resolve)\b.*\b(bug|errors?|crash\w*|fail\w*|broken|exception|blank|build|tests?)\b|(修复|排查|解决).*(错|崩|失败|白屏|异常|bug)",
        r"^\s*(refactor|rename|extract|split|move)\b|重构|重命名",
        r"^\s*(add|write|create)\s+(\w+\s+){0,3}(tests?|specs?)\s+(for|of|to|that)\b|^\s*test\b|(写|添加|补充).*测试",
        r"^\s*(create|build|add|write|make an?|start)\b|创建|新建|添加|增加|做一个",
        r"\btests?\b|测试",
        r"\b(type|typescript|tsc)\b.{0,3}\b(errors?|check)|\btypecheck|类型",
        r"\bbuild\b|构建|编译",
        r"\b(commit|push|PR|pull request|git)\b|提交|推送|合并请求",
        r"(\band|\bthen|[.,;])\s+commit(\s+(it|this|that|the (changes?|result|work))\b|\s*[.!]?\s*$)|提交(代码|改动|更改|到 ?git)",
        r"\b(open|create|raise|submit|send|update)\s+(an?|the)\s+(PR|pull request)(\s+(for|with|when|against)\b|\s*[.!,;]|\s*$)|(创建|发起|提交?|开)(一个)?\s*(PR|pull request|合并请求)",
        r"\b(don.?t|do not|never|without|no)\s+(\w+\s+){0,2}(commit\w*|push\w*|PR|pull request)\b|(不要|别|无需|不用)\s*(提交代码|推送|(创建|发起|提交?|开)?\s*PR)",
    ];
    RegexSet::new(cues.map(|cue| format!("(?is){cue}"))).expect("valid")
});

impl Task {
    pub(crate) fn of(options: &RunOptions) -> Self {
        let cues = CUES.matches(&options.task);
        let has = |cue: Cue| cues.matched(cue as usize);
        let kind = match () {
            () if has(Cue::Question) && !has(Cue::Order) && options.plan.is_none() => TaskType::Query,
            () if has(Cue::Debug) => TaskType::Debug,
            () if has(Cue::Refactor) => TaskType::Refactor,
            () if has(Cue::Test) => TaskType::Test,
            () if has(Cue::Create) => TaskType::Create,
            () => TaskType::Modify,
        };
        let asked = match () {
            () if has(Cue::NoGit) => Delivery::None,
            () if has(Cue::PullRequest) => Delivery::PullRequest,
            () if has(Cue::Commit) => Delivery::Commit,
            () => Delivery::None,
        };
        Self {
            text: options.task.clone(),
            kind: options.task_type.unwrap_or(kind),
            files: options.files.clone(),
            url: options.url.clone(),
            delivery: options.delivery.max(asked),
            is_kind_given: options.task_type.is_some(),
        }
    }

    /// The planner may read a wish to commit or push in a task only if this holds.
    pub(crate) fn speaks_of_git(&self) -> bool {
        self.has(Cue::AboutGit) && !self.has(Cue::NoGit)
    }

    /// Whether the old failures of this check are the very thing to fix.
    pub(crate) fn is_to_fix(&self, check: Check) -> bool {
        self.kind == TaskType::Debug
            && match check {
                Check::Types => self.has(Cue::AboutTypes),
                Check::Build => self.has(Cue::AboutBuild),
                Check::Tests => self.has(Cue::AboutTests) || self.is_kind_given,
                _ => false,
            }
    }

    fn has(&self, cue: Cue) -> bool {
        CUES.matches(&self.text).matched(cue as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
            ("添加一个提交按钮", T::Create, D::None),
            ("添加页脚并创建 PR", T::Create, D::PullRequest),
        ] {
            let task = Task::of(&RunOptions::for_task(text));
            assert_eq!((task.kind, task.delivery), (kind, delivery), "{text}");
        }
    }
}
