//! Asking the model, within what it can hold.

use frontagent_llm::{Client, Reply, Request, estimate_tokens};
use frontagent_mcp_kit::locked;

use crate::limits::{COMPACT_CONTEXT_TOKENS, MAX_PROJECT_TOKENS};
use crate::session::Session;
use crate::{Error, Event, ModelSettings};

pub(crate) struct Model {
    client: Client,
    context_tokens: usize,
}

impl Model {
    pub(crate) fn new(settings: &ModelSettings) -> Result<Self, Error> {
        Ok(Self { client: Client::new(settings)?, context_tokens: settings.context_tokens })
    }

    /// A small model reads slowly and copies whatever it is shown, so it is shown little.
    pub(crate) fn is_compact(&self) -> bool {
        self.context_tokens <= COMPACT_CONTEXT_TOKENS
    }

    /// Room in a prompt for the project's map and files.
    pub(crate) fn project_budget(&self) -> Budget {
        Budget((self.context_tokens / if self.is_compact() { 8 } else { 4 }).min(MAX_PROJECT_TOKENS))
    }

    /// Room in a prompt for the spec.
    pub(crate) fn spec_budget(&self) -> Budget {
        Budget(self.context_tokens / if self.is_compact() { 16 } else { 6 })
    }
}

/// Tokens left to spend.
pub(crate) struct Budget(usize);

impl Budget {
    /// Spends what `text` costs, if there is that much.
    pub(crate) fn admits(&mut self, text: &str) -> bool {
        self.0.checked_sub(estimate_tokens(text)).map(|left| self.0 = left).is_some()
    }

    /// Takes half of what is left.
    pub(crate) fn half(&mut self) -> Self {
        self.0 /= 2;
        Self(self.0)
    }
}

impl Session {
    pub(crate) fn model(&self) -> Result<&Model, Error> {
        self.model.as_ref().ok_or(Error::NoModel)
    }

    /// `attempt` counts from 0.
    pub(crate) async fn ask_model(&self, mut request: Request, attempt: usize) -> Result<Reply, Error> {
        let model = self.model()?;
        let size = |request: &Request| {
            request.messages.iter().map(|message| estimate_tokens(message.text())).sum::<usize>()
        };
        let (prompt, context) = (size(&request), model.context_tokens);
        if prompt > context * 7 / 8 {
            return Err(Error::Failed(format!(
                "the prompt needs about {prompt} tokens and the model holds {context}. Use a larger model, or set --context-tokens if it holds more"
            )));
        }
        if model.is_compact() {
            // Left alone, a small model can ramble for minutes, and when cold it repeats its mistakes.
            request.max_tokens = u32::try_from((context - prompt).min(prompt + 512)).ok();
            request.temperature = Some(0.1 + 0.2 * attempt as f64);
        }
        let (purpose, step_id) = (request.purpose.to_owned(), request.step.clone());
        self.emit(Event::ModelRequested { purpose: purpose.clone(), step_id: step_id.clone() })?;
        let progress =
            |bytes| (self.host.on_event)(&Event::ModelProgress { step_id: step_id.clone(), bytes });
        let reply = model.client.chat(&request, progress).await?;
        *locked(&self.usage) += reply.usage;
        self.emit(Event::ModelReplied { purpose, step_id, usage: reply.usage })?;
        Ok(reply)
    }

    /// The sections of the spec that fit, for a prompt. Empty if there are none.
    pub(crate) fn spec_for_prompt(&self, model: &Model) -> String {
        let mut budget = model.spec_budget();
        let rules = self.project.spec.for_prompt(|line| budget.admits(line));
        if rules.is_empty() { rules } else { format!("\n\n{rules}") }
    }
}
