//! A request as one model can take it: the settings applied, and what that model has refused worked around.

use serde_json::Value;

use crate::fallback::{Feature, Refusals};
use crate::limits::{ANTHROPIC_REPLY_TOKENS, MAX_REPLY_BYTES};
use crate::request::BYTES_PER_TOKEN;
use crate::wire::Draft;
use crate::{Message, ModelSettings, Provider, Reply, Request, Tool, Usage, purpose, tools};

const THINK: &str = "<think>";
const END_THINK: &str = "</think>";

pub(crate) struct Call<'a> {
    pub(crate) request: &'a Request,
    pub(crate) refusals: &'a Refusals,
    pub(crate) model: &'a str,
    pub(crate) messages: Vec<Message>,
    /// Empty when they are in the prompt.
    pub(crate) tools: &'a [Tool],
    /// `None` when it is in the prompt.
    pub(crate) schema: Option<&'a Value>,
    pub(crate) thinking: Option<bool>,
    pub(crate) max_tokens: Option<u32>,
    pub(crate) temperature: Option<f64>,
    pub(crate) top_p: Option<f64>,
    pub(crate) top_k: Option<u32>,
}

impl<'a> Call<'a> {
    pub(crate) fn new(request: &'a Request, settings: &'a ModelSettings, refusals: &'a Refusals) -> Self {
        let native_tools = if refusals.allow(Feature::Tools) { &request.tools[..] } else { &[] };
        let tools_in_prompt = native_tools.len() < request.tools.len();
        // A reply that is held to a schema can't spell out a call.
        let schema = request.schema.as_ref().filter(|_| refusals.allow(Feature::Schema) && !tools_in_prompt);

        let mut messages = tools::paired(&request.messages);
        if native_tools.is_empty() {
            messages = tools::text::spelled_out(messages);
        }
        if tools_in_prompt {
            instruct(&mut messages, &tools::text::instructions(&request.tools));
        }
        if let (Some(wanted), None) = (&request.schema, schema) {
            instruct(
                &mut messages,
                &format!("Answer with one JSON object, and nothing else. Its JSON Schema:\n{wanted}"),
            );
        }

        let demanded = (settings.provider == Provider::Anthropic).then_some(ANTHROPIC_REPLY_TOKENS);
        let for_all = Some(settings).filter(|_| request.purpose != purpose::REWRITE);
        let wanted_tokens = for_all.and_then(|all| all.max_tokens).or(request.max_tokens).or(demanded);
        let ceiling = refusals.reply_ceiling.filter(|_| wanted_tokens.or(request.token_cap).is_some());
        let switch = |on: &bool| refusals.allow(if *on { Feature::ThinkingOn } else { Feature::ThinkingOff });
        Self {
            request,
            refusals,
            model: request.model(settings),
            messages,
            tools: native_tools,
            schema,
            thinking: request.thinking.or(purpose::thinking(settings, request.purpose)).filter(switch),
            max_tokens: [wanted_tokens, request.token_cap, ceiling]
                .into_iter()
                .flatten()
                .min()
                .map(|tokens| tokens.max(1)),
            temperature: for_all
                .and_then(|all| all.temperature)
                .or(request.temperature)
                .filter(|_| refusals.allow(Feature::Temperature)),
            top_p: settings.top_p.filter(|_| refusals.allow(Feature::TopP)),
            top_k: settings.top_k.filter(|_| refusals.allow(Feature::TopK)),
        }
    }

    /// Where to stop reading. That keeps the token limit at an endpoint that won't be told of it.
    pub(crate) fn max_bytes(&self) -> usize {
        let unsent = self.max_tokens.filter(|_| !self.refusals.allow(Feature::ReplyLimit));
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
        let usage = Usage {
            requests: 1,
            input_tokens: counts.input.unwrap_or_else(prompt),
            output_tokens: counts.output.unwrap_or(bytes.div_ceil(BYTES_PER_TOKEN) as u64),
            cache_read_tokens: counts.cache_read,
            cache_write_tokens: counts.cache_write,
            estimated: counts.input.is_none() || counts.output.is_none(),
        };
        let tool_calls = tool_calls.into_iter().map(|call| call.fitted_to(&self.request.tools)).collect();
        Reply { text, tool_calls, reasoning, cut_off, usage }
    }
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
