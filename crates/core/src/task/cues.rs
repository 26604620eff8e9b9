//! What a task's words hint at, in English and Chinese.

use std::sync::LazyLock;

use regex::{Regex, RegexSet, SetMatches};

#[derive(Clone, Copy)]
pub(super) enum Cue {
    Question,
    /// It asks for a change, however politely.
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
    NoCommit,
    NoPush,
}

/// In the order of [`Cue`]; a cue holds if any of its patterns does.
/// `CLAUSE` is where an order can start, and `NOT` is a refusal earlier in the sentence.
const PATTERNS: [&[&str]; 14] = [
    &[
        r"[?？]\s*(do not change anything\.?)?\s*$|[吗呢]\s*$",
        r"^\s*(where|which|why|who|how|what (is|are|does|do|calls|uses))\b[^.,]*(\.\S[^.,]*)*$",
        r"^\s*(please\s+)?(explain|tell me|show me (where|how|which|what)|list all \w+ that)\b",
        r"^\s*(请?解释|为什么)|(在哪里|在哪儿|是怎么\S*的)\s*$",
    ],
    &[
        r"(\?|,|\bthen|\bplease|\b(can|could|would|will) (you|we)|\bpossible to)\s+(please\s+)?(VERB)\b",
        r"^\s*(VERB)\b|\b(how|what) about\b|\bdo it\b",
        r"修复|改成|(能不能|可不可以|可以|能否|帮我|请)\S{0,6}(加|改|删|做|写|换)",
    ],
    &[
        r"^\s*(debug|why)\b|\bmake\b.*\b(tests?|build)\b.*\b(pass|green)\b",
        r"\b(fix|repair|resolve)\b.*\b(FAULT)\b|\b(FAULT)\b.*\b(fix|repair)\b",
        r"(修复|排查|解决).*(错|崩|失败|白屏|异常|bug)|(报错|崩|失败|白屏|异常|bug).*(修|排查|解决)",
    ],
    &[r"^\s*(refactor|rename|extract|split|move)\b|重构|重命名"],
    &[
        r"^\s*(please\s+)?(add|write|create)\s+(\w+\s+){0,2}(tests?|specs?)(\s+(for|of|to|that)\b|\W*$)",
        r"(写|添加|补充)\S*测试(用例)?\W*$",
    ],
    &[r"^\s*(create|build|add|write|make an?|start)\b|创建|新建|添加|增加|做一个|^给\S{1,12}加一个"],
    &[r"\btests?\b|测试"],
    &[r"\b(type|typescript|tsc)\b.{0,3}\b(errors?|check)|\btypecheck|类型"],
    &[r"\bbuild\b|构建|编译"],
    &[r"\b(commit|push|PR|pull request|git)\b|提交|推送|合并请求"],
    &[
        r"CLAUSEcommit(\s+(it|this|that|and push|the (changes?|result|work))\b|\W*$)",
        r"[并再后，,。]\s*提交(代码|改动|更改|到 ?git)",
    ],
    &[
        r"CLAUSE(open|create|make|raise|submit|send|update)\s+(an?|the)\s+(PR|pull request)(\s+(to|for|with|when|against)\b|\s*([.!,;]|$))",
        r"[并再后，,。]\s*(创建|发起|提交?|开)(一个)?\s*(PR|pull request|合并请求)",
    ],
    &[r"NOTcommit|\bcommit\b[^.]*\bmyself\b", r"(不|别|无需|自己)[^，,。]{0,4}提交"],
    &[
        r"NOT(push|PR\b|pull request)|\b(push|PR|pull request)\b[^.]*\bmyself\b",
        r"(不|别|无需|自己)[^，,。]{0,8}(推送|PR|合并请求)",
    ],
];

static CUES: LazyLock<RegexSet> = LazyLock::new(|| {
    let expand = |patterns: &[&str]| {
        format!("(?is){}", patterns.join("|"))
            .replace("CLAUSE", r"(^|[.,;]\s+|\b(and|then)\s+)(please\s+)?")
            .replace("NOT", r"\b(don.?t|not|never|without|no|I will|I.ll)\b[^.;]*\b")
            .replace("VERB", "fix|add|change|make|update|remove|write|create|build|show the|rename|replace|move|delete|use")
            .replace("FAULT", r"bugs?|(an?|the|this|type|build|console) errors?\W*($|in\b|when\b|on\b)|errors|crash\w*|fail\w*|broken|exception|blank|the (build|tests?)")
            // Unicode's word boundaries would run a word into the Chinese beside it.
            .replace(r"\b", r"(?-u:\b)")
            .replace(r"\w", "[a-z0-9_]")
    };
    RegexSet::new(PATTERNS.map(expand)).expect("valid")
});

#[derive(Debug, Clone)]
pub(super) struct Cues(SetMatches);

impl Cues {
    /// What the task quotes is text for a page, and says nothing about the task.
    pub(super) fn of(task: &str) -> Self {
        static QUOTED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#""[^"]*"|“[^”]*”|「[^」]*」|`[^`]*`"#).expect("valid"));
        Self(CUES.matches(&QUOTED.replace_all(task, "X")))
    }

    pub(super) fn has(&self, cue: Cue) -> bool {
        self.0.matched(cue as usize)
    }
}
