//! Learning from a refusal what a model can't do.

use std::collections::BTreeSet;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Feature {
    StreamUsage,
    Schema,
    Caching,
    Temperature,
    TopP,
    TopK,
    /// The name `max_tokens`, as against `max_completion_tokens`.
    OldLimitName,
    /// Claude choosing how long to think, as against a budget.
    AdaptiveThinking,
    /// An effort of `none`, as against `low`.
    NoEffort,
    ThinkingOn,
    ThinkingOff,
    ReplyLimit,
    Tools,
    Images,
}

const THINKING_WORDS: &[&str] = &["thinking", "reasoning"];
const LIMIT_WORDS: &[&str] = &["max_tokens", "max_completion_tokens"];

/// The words by which a refusal names each feature. Where it names two, the first here is the cheaper loss.
const NAMES: [(Feature, &[&str]); 13] = [
    (Feature::StreamUsage, &["stream_options", "include_usage"]),
    (Feature::Caching, &["cache_control"]),
    (Feature::Temperature, &["temperature"]),
    (Feature::TopP, &["top_p"]),
    (Feature::TopK, &["top_k"]),
    (Feature::OldLimitName, &["max_completion_tokens"]),
    (
        Feature::Schema,
        &[
            "response_format",
            "schema",
            "output_config",
            "output format",
            "structured output",
            "json mode",
            "grammar",
        ],
    ),
    (Feature::AdaptiveThinking, &["adaptive", "thinking.type"]),
    (Feature::NoEffort, &["'none'", "\"none\"", "budget 0", "be disabled"]),
    (Feature::ThinkingOn, THINKING_WORDS),
    (Feature::ThinkingOff, THINKING_WORDS),
    (Feature::ReplyLimit, LIMIT_WORDS),
    (Feature::Tools, &["tool", "function"]),
];

/// What one model has refused.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Refusals {
    features: BTreeSet<Feature>,
    /// The most tokens that it writes in one reply.
    pub(crate) reply_ceiling: Option<u32>,
}

impl Refusals {
    pub(crate) fn allow(&self, feature: Feature) -> bool {
        !self.features.contains(&feature)
    }

    pub(crate) fn with(&self, feature: Feature) -> Self {
        let mut more = self.clone();
        more.features.insert(feature);
        more
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.features.extend(other.features);
        self.reply_ceiling = other.reply_ceiling.or(self.reply_ceiling);
    }

    /// The ways to give in to `complaint`, best first. Each adds one refusal, so giving in comes to an end.
    pub(crate) fn concessions(&self, complaint: &str, asked_tokens: Option<u32>) -> Vec<Self> {
        let ceiling =
            asked_tokens.filter(|_| self.reply_ceiling.is_none()).and_then(|asked| ceiling(complaint, asked));
        let lowered = ceiling.map(|tokens| Self { reply_ceiling: Some(tokens), ..self.clone() });
        let named =
            NAMES.iter().filter(|(feature, words)| self.allow(*feature) && mentions(complaint, words));
        lowered.into_iter().chain(named.map(|(feature, _)| self.with(*feature))).collect()
    }
}

/// The limit in a complaint such as "max_tokens: 32000 > 8192".
fn ceiling(complaint: &str, asked: u32) -> Option<u32> {
    // Figures about the context hold for one prompt only.
    if !mentions(complaint, LIMIT_WORDS) || complaint.contains("context") {
        return None;
    }
    let figures =
        complaint.split(|letter: char| !letter.is_ascii_alphanumeric()).filter_map(|word| word.parse().ok());
    figures.filter(|figure| (1024..asked).contains(figure)).max()
}

pub(crate) fn blames_images(complaint: &str) -> bool {
    mentions(complaint, &["image", "vision", "multimodal", "multi-modal", "content must be a string"])
}

/// Then another image may do.
pub(crate) fn blames_this_image(complaint: &str) -> bool {
    let size = ["exceed", "too large", "too many", "too small", "dimension"];
    let damage = [
        "corrupt",
        "decod",
        "process image",
        "process input image",
        "valid image",
        "unsupported image",
        "image is valid",
    ];
    mentions(complaint, &size) || mentions(complaint, &damage)
}

fn mentions(complaint: &str, words: &[&str]) -> bool {
    words.iter().any(|word| complaint.contains(word))
}
