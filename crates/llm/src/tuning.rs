//! Thinking, sampling and the reply's length, as one model can take them.

use crate::catalogue::{Entry, Facts};
use crate::fallback::{Feature, Refusals};
use crate::limits::ANTHROPIC_REPLY_TOKENS;
use crate::{Effort, ModelSettings, Provider, Request, purpose};

/// What is sent. A setting that is `None` is left to the model.
#[derive(Default)]
pub(crate) struct Tuning {
    pub(crate) thinking: Option<bool>,
    pub(crate) effort: Option<Effort>,
    pub(crate) max_tokens: Option<u32>,
    pub(crate) temperature: Option<f64>,
    pub(crate) top_p: Option<f64>,
    pub(crate) top_k: Option<u32>,
    /// What the user has set and the model can't do, each as the end of a sentence about the model.
    pub(crate) unmet: Vec<String>,
}

impl Tuning {
    pub(crate) fn of(
        request: &Request,
        settings: &ModelSettings,
        entry: Option<Entry>,
        refusals: &Refusals,
    ) -> Self {
        let mut tuning = Self::wanted(request, settings);
        if let Some(entry) = entry {
            // The rewriting of a query switches thinking off by itself, which is no wish of the user's.
            tuning.fit_thinking(entry.facts, request.purpose != purpose::REWRITE);
            tuning.fit_sampling(entry, settings);
        }
        if settings.provider == Provider::OpenRouter && tuning.effort > Some(Effort::Xhigh) {
            tuning.effort = Some(Effort::Xhigh);
            tuning.unmet.push("has no effort above `xhigh` at OpenRouter, so it gets that".to_owned());
        }
        let listed_limit = entry.and_then(|entry| entry.facts.reply);
        if let Some(limit) = listed_limit.filter(|limit| settings.max_tokens > Some(*limit)) {
            tuning.unmet.push(format!("writes at most {limit} tokens in a reply, so that is its limit"));
        }
        if settings.provider == Provider::Anthropic {
            tuning.max_tokens = tuning.max_tokens.or(listed_limit).or(Some(ANTHROPIC_REPLY_TOKENS));
        }
        let asked = [tuning.max_tokens, request.token_cap].into_iter().flatten().min();
        let ceiling = refusals.reply_ceiling.or(listed_limit).unwrap_or(u32::MAX);
        tuning.max_tokens = asked.map(|tokens| tokens.min(ceiling).max(1));
        tuning.leave_out(refusals);
        tuning
    }

    fn wanted(request: &Request, settings: &ModelSettings) -> Self {
        let mut wanted = Self {
            thinking: request.thinking.or(purpose::thinking(settings, request.purpose)),
            max_tokens: request.max_tokens,
            temperature: request.temperature,
            top_p: settings.top_p,
            top_k: settings.top_k,
            ..Self::default()
        };
        if request.purpose != purpose::REWRITE {
            wanted.max_tokens = settings.max_tokens.or(request.max_tokens);
            wanted.temperature = settings.temperature.or(request.temperature);
        }
        if wanted.thinking != Some(false) {
            wanted.effort = settings.effort;
        }
        wanted
    }

    fn fit_thinking(&mut self, facts: &Facts, is_the_users: bool) {
        let Some(thinking) = &facts.thinking else {
            if self.thinking == Some(true) || self.effort.is_some() {
                self.unmet.push("can't think before it answers".to_owned());
            }
            self.thinking = None;
            self.effort = None;
            return;
        };
        if let Some(wanted) = self.effort {
            self.thinking = Some(true);
            self.effort = wanted.nearest_of(&thinking.efforts);
            match self.effort {
                Some(effort) if effort == wanted => {}
                Some(effort) => self.unmet.push(format!("has no effort `{wanted}`, so it gets `{effort}`")),
                None => self.unmet.push("takes no effort, so it thinks as it usually does".to_owned()),
            }
        }
        if self.thinking == Some(false) && !thinking.can_stop {
            self.thinking = None;
            self.effort = Effort::Low.nearest_of(&thinking.efforts);
            if is_the_users {
                self.unmet.push("can't stop thinking, so it is asked to think little".to_owned());
            }
        }
    }

    fn fit_sampling(&mut self, entry: Entry, settings: &ModelSettings) {
        let thinks_by_default = entry.facts.thinking.as_ref().is_some_and(|thinking| thinking.by_default);
        let thinks = self.thinking.unwrap_or(thinks_by_default);
        let is_fixed_by_thinking = thinks && matches!(entry.maker, Provider::OpenAi | Provider::Anthropic);
        if entry.facts.fixed_sampling || is_fixed_by_thinking {
            self.temperature = None;
            self.top_p = None;
            self.top_k = None;
            if settings.temperature.or(settings.top_p).is_some() || settings.top_k.is_some() {
                let when = if entry.facts.fixed_sampling { "" } else { " while it thinks" };
                self.unmet.push(format!("takes no sampling settings{when}, so yours are left out"));
            }
        } else if entry.maker == Provider::OpenAi && self.top_k.take().is_some() {
            self.unmet.push("takes no top-k, so that is left out".to_owned());
        }
    }

    fn leave_out(&mut self, refusals: &Refusals) {
        let is_refused = |feature| !refusals.allow(feature);
        self.thinking.take_if(|on| is_refused(if *on { Feature::ThinkingOn } else { Feature::ThinkingOff }));
        self.effort.take_if(|_| is_refused(Feature::Effort));
        self.temperature.take_if(|_| is_refused(Feature::Temperature));
        self.top_p.take_if(|_| is_refused(Feature::TopP));
        self.top_k.take_if(|_| is_refused(Feature::TopK));
    }
}
