//! Learning from a refusal what an endpoint can't do, where the catalogue doesn't say or a gateway differs.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Feature {
    /// OpenAI's Responses API, as against Chat Completions.
    Responses,
    /// Taking back the signed or encrypted thinking of earlier turns.
    Signatures,
    /// Showing a summary of the thinking.
    Summaries,
    Effort,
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

impl Feature {
    /// What giving it up costs, as the end of a sentence about the model. `None` if it costs nothing.
    fn loss(self) -> Option<&'static str> {
        Some(match self {
            Self::OldLimitName => return None,
            Self::Responses => {
                "has no Responses API at this address, so it is asked through Chat Completions"
            }
            Self::Signatures => "refused its own earlier thinking, so that is left out",
            Self::Summaries => "refused to show its thinking, so none is shown",
            Self::Effort => "refused the effort, so it thinks as it usually does",
            Self::StreamUsage => "refused to count its tokens, so the counts may be estimates",
            Self::Schema => "refused a JSON Schema, so schemas go in the prompt",
            Self::Caching => "refused the marks for caching, so each prompt costs in full",
            Self::Temperature => "refused the temperature, so that is left out",
            Self::TopP => "refused top-p, so that is left out",
            Self::TopK => "refused top-k, so that is left out",
            Self::AdaptiveThinking => "refused adaptive thinking, so it gets a budget for that",
            Self::NoEffort => "can't stop thinking, so it is asked to think little",
            Self::ThinkingOn => "refused the switch that turns thinking on, so it answers as it usually does",
            Self::ThinkingOff => {
                "refused the switch that turns thinking off, so it answers as it usually does"
            }
            Self::ReplyLimit => "refused a limit on its reply, so a long one is cut off here",
            Self::Tools => "refused native tools, so they go in the prompt, which works less well",
            Self::Images => "refused an image, so it is shown none",
        })
    }
}

const THINKING_WORDS: &[&str] = &["thinking", "reasoning"];
const LIMIT_WORDS: &[&str] = &["max_tokens", "max_completion_tokens", "max_output_tokens"];

/// The words by which a refusal names each feature. Where it names two, the first here is the cheaper loss.
const NAMES: [(Feature, &[&str]); 16] = [
    (Feature::Signatures, &["signature", "encrypted"]),
    (Feature::Summaries, &["reasoning.summary", "reasoning summar", ".display"]),
    (Feature::Effort, &["effort"]),
    (Feature::StreamUsage, &["stream_options", "include_usage"]),
    (Feature::Caching, &["cache_control", "prompt_cache_key"]),
    (Feature::Temperature, &["temperature"]),
    (Feature::TopP, &["top_p"]),
    (Feature::TopK, &["top_k"]),
    (Feature::OldLimitName, &["max_completion_tokens"]),
    (
        Feature::Schema,
        &[
            "response_format",
            "text.format",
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
    /// The hashes of tools' images that were in a request which it found too large or damaged.
    images: BTreeSet<u64>,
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

    pub(crate) fn allow_image(&self, image: &str) -> bool {
        self.images.is_empty() || !self.images.contains(&hash_of(image))
    }

    pub(crate) fn with_images<'a>(&self, images: impl Iterator<Item = &'a String>) -> Self {
        let mut more = self.clone();
        more.images.extend(images.map(|image| hash_of(image)));
        more
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.images.extend(other.images);
        self.features.extend(other.features);
        self.reply_ceiling = other.reply_ceiling.or(self.reply_ceiling);
    }

    /// All that has been given up, each as the end of a sentence about the model.
    pub(crate) fn losses(&self) -> Vec<String> {
        let mut losses: Vec<_> =
            self.features.iter().filter_map(|feature| feature.loss()).map(String::from).collect();
        if !self.images.is_empty() {
            losses.push("refused a tool's image, so it is shown only later ones".to_owned());
        }
        if let Some(tokens) = self.reply_ceiling {
            losses.push(format!("writes at most {tokens} tokens in a reply, so that is its limit"));
        }
        losses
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

fn hash_of(image: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(image)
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
