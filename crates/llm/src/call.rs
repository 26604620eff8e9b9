//! A request as one model can take it: the settings applied, and what that model has refused worked around.

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::catalogue::{self, Entry, Thinking};
use crate::fallback::{Feature, Refusals};
use crate::limits::{MAX_REPLY_BYTES, MAX_TOOL_IMAGE_BYTES};
use crate::request::BYTES_PER_TOKEN;
use crate::tuning::Tuning;
use crate::wire::{Draft, Format};
use crate::{Message, ModelSettings, Provider, Reasoning, Reply, Request, Tool, Usage, signed, tools};

const THINK: &str = "<think>";
const END_THINK: &str = "</think>";

pub(crate) struct Call<'a> {
    pub(crate) request: &'a Request,
    pub(crate) refusals: &'a Refusals,
    pub(crate) provider: Provider,
    pub(crate) model: &'a str,
    /// `None` for a model that the catalogue lacks.
    pub(crate) entry: Option<Entry>,
    pub(crate) format: Format,
    pub(crate) messages: Vec<Message>,
    /// Empty when they are in the prompt.
    pub(crate) tools: Vec<Tool>,
    pub(crate) shape: Shape<'a>,
    pub(crate) tuning: Tuning,
    /// What the reply's signatures will be bound to.
    prefix: String,
}

/// What the endpoint holds the reply to. Short of a schema, the prompt has the request's schema, if it has one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape<'a> {
    Free,
    AnyJson,
    Schema(&'a Value),
}

impl<'a> Call<'a> {
    pub(crate) fn new(request: &'a Request, settings: &'a ModelSettings, refusals: &'a Refusals) -> Self {
        let provider = settings.provider;
        let model = request.model(settings);
        let entry = catalogue::find(provider, model);
        let mut tuning = Tuning::of(request, settings, entry, refusals);

        let lacks_tools = entry.is_some_and(|entry| !entry.facts.tools);
        let tools_in_prompt = !request.tools.is_empty() && (lacks_tools || !refusals.allow(Feature::Tools));
        if tools_in_prompt && lacks_tools {
            tuning.unmet.push("has no native tools, so they go in the prompt".to_owned());
        }
        let native_tools = if tools_in_prompt { &[] } else { &request.tools[..] };
        let native_tools: Vec<_> = native_tools.iter().map(Tool::with_plain_schema).collect();
        let shape = match &request.schema {
            // A reply that is held to a schema can't spell out a call.
            Some(_) if tools_in_prompt || !refusals.allow(Feature::Schema) => Shape::Free,
            Some(_) if provider == Provider::DeepSeek => Shape::AnyJson,
            Some(schema) if entry.is_none_or(|entry| entry.facts.schema) => Shape::Schema(schema),
            _ => Shape::Free,
        };

        let mut messages = tools::paired(&request.messages);
        let sees_images = settings.sees_images(model) && refusals.allow(Feature::Images);
        if !sees_images
            && tools::leave_out_images(&mut messages, "you can't see images", |_| true)
            && refusals.allow(Feature::Images)
        {
            tuning.unmet.push(
                "isn't known to see images, so a tool's are left out. --vision on sends them".to_owned(),
            );
        }
        tools::leave_out_images(&mut messages, "the endpoint refused it", |image| {
            !refusals.allow_image(image)
        });
        let mut image_bytes = 0;
        tools::leave_out_images(&mut messages, "newer ones need the room", |image| {
            image_bytes += image.len();
            image_bytes > MAX_TOOL_IMAGE_BYTES
        });
        if native_tools.is_empty() {
            messages = tools::text::spelled_out(messages);
        }
        if tools_in_prompt {
            instruct(&mut messages, &tools::text::instructions(&request.tools));
        }
        if let (Some(wanted), Shape::Free | Shape::AnyJson) = (&request.schema, shape) {
            instruct(
                &mut messages,
                &format!("Answer with one JSON object, and nothing else. Its JSON Schema:\n{wanted}"),
            );
        }
        if !refusals.allow(Feature::Signatures) {
            signed::drop_all(&mut messages);
        }
        let is_claude = provider == Provider::Anthropic || is_named_claude(model);
        let prefix = signed::drop_stale(&mut messages, &native_tools, model, is_claude);

        let format = Format::of(settings, entry, refusals);
        Self {
            request,
            refusals,
            provider,
            model,
            entry,
            format,
            messages,
            tools: native_tools,
            shape,
            tuning,
            prefix,
        }
    }

    /// `None` for a model that can't think, or that the catalogue lacks.
    pub(crate) fn listed_thinking(&self) -> Option<&'static Thinking> {
        self.entry?.facts.thinking.as_ref()
    }

    /// OpenAI sends requests with the same key to the same cache. The key is a digest of how the conversation opens.
    pub(crate) fn cache_key(&self) -> Option<String> {
        if self.provider != Provider::OpenAi || self.entry.is_none() || !self.refusals.allow(Feature::Caching)
        {
            return None;
        }
        let mut digest = Sha256::new();
        for message in self.messages.iter().take(2) {
            digest.update(message.text());
        }
        Some(digest.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// Claude caches only what a request marks.
    pub(crate) fn marks_cache(&self) -> bool {
        let is_for_claude = match self.provider {
            Provider::Anthropic => true,
            Provider::OpenRouter => is_named_claude(self.model),
            _ => false,
        };
        is_for_claude
            && self.entry.is_none_or(|entry| entry.facts.caching)
            && self.refusals.allow(Feature::Caching)
    }

    /// Where to stop reading. That keeps the token limit at an endpoint that won't be told of it.
    pub(crate) fn max_bytes(&self) -> usize {
        let unsent = self.tuning.max_tokens.filter(|_| !self.refusals.allow(Feature::ReplyLimit));
        unsent.map_or(MAX_REPLY_BYTES, |tokens| (tokens as usize * BYTES_PER_TOKEN).min(MAX_REPLY_BYTES))
    }

    /// What an unfinished reply says after the first `told` bytes of its prose, as far as that is sure to be prose.
    pub(crate) fn prose_after<'t>(&self, text: &'t str, told: usize) -> &'t str {
        let more = without_thinking(text).get(told..).unwrap_or_default();
        match () {
            () if THINK.starts_with(text.trim_start()) => "",
            () if self.tools.len() < self.request.tools.len() => tools::text::before_calls(more),
            () => more,
        }
    }

    /// `bytes` is all that the model wrote, thinking included.
    pub(crate) fn reply(&self, draft: Draft, cut_off: bool, bytes: usize) -> Reply {
        let Draft { text, mut tool_calls, mut reasoning, counts } = draft;
        let mut text = without_thinking(&text).to_owned();
        if self.tools.len() < self.request.tools.len() {
            (text, tool_calls) = tools::text::read(&text);
        }
        if cut_off {
            (tool_calls, reasoning) = Default::default();
        }
        let prompt = || self.messages.iter().map(|message| message.tokens() as u64).sum();
        let mut usage = Usage {
            requests: 1,
            input_tokens: counts.input.unwrap_or_else(prompt),
            output_tokens: counts.output.unwrap_or(bytes.div_ceil(BYTES_PER_TOKEN) as u64),
            cache_read_tokens: counts.cache_read,
            cache_write_tokens: counts.cache_write,
            estimated: counts.input.is_none() || counts.output.is_none(),
            cost_microdollars: None,
        };
        usage.cost_microdollars = match counts.dollars {
            Some(dollars) if self.provider == Provider::OpenRouter => Some((dollars * 1e6).round() as u64),
            _ => self.entry.and_then(|entry| entry.cost(&usage)),
        };
        if reasoning != Reasoning::default() {
            reasoning.model = self.model.to_owned();
            reasoning.prefix = self.prefix.clone();
        }
        let tool_calls = tool_calls.into_iter().map(|call| call.fitted_to(&self.request.tools)).collect();
        Reply { text, tool_calls, reasoning, cut_off, usage }
    }
}

fn is_named_claude(model: &str) -> bool {
    model.to_lowercase().contains("claude")
}

/// Adds to the system prompt. Many chat templates take only one, and only at the start.
fn instruct(messages: &mut Vec<Message>, instructions: &str) {
    match messages.first_mut() {
        Some(Message::System(system)) => system.push_str(&format!("\n\n{instructions}")),
        _ => messages.insert(0, Message::System(instructions.to_owned())),
    }
}

fn without_thinking(text: &str) -> &str {
    match text.trim_start().strip_prefix(THINK) {
        Some(thought) => thought.split_once(END_THINK).map_or("", |(_, answer)| answer),
        None => text,
    }
}

/// What an unfinished reply holds between think tags, short of what may be the start of the closing one.
pub(crate) fn thinking_in(text: &str) -> &str {
    let thought = text.trim_start().strip_prefix(THINK).unwrap_or_default();
    let unclosed = || (1..END_THINK.len()).find_map(|length| thought.strip_suffix(&END_THINK[..length]));
    thought.split_once(END_THINK).map(|(thought, _)| thought).or_else(unclosed).unwrap_or(thought)
}
