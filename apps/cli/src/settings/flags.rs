//! The flags that choose and tune the model.

use std::path::PathBuf;

use clap::Args;

#[derive(Args, Clone)]
#[command(next_help_heading = "Model")]
pub(crate) struct ModelArgs {
    /// openai, anthropic, gemini, deepseek, dashscope (qwen), openrouter or ollama
    #[arg(long, value_name = "NAME")]
    pub(super) provider: Option<String>,
    /// The model's name at that provider
    #[arg(long, value_name = "NAME")]
    pub(super) model: Option<String>,
    /// Another model for plan, code, repair, heal, judge, answer, improve, rewrite, chat, compact, team or review
    #[arg(long, value_name = "PURPOSE=NAME")]
    pub(super) model_for: Vec<String>,
    /// Any OpenAI-compatible endpoint, or with --provider anthropic any that follows Anthropic
    #[arg(long, value_name = "URL")]
    pub(super) base_url: Option<String>,
    /// Safer as FRONTAGENT_API_KEY, which other users can't see
    #[arg(long, value_name = "KEY")]
    pub(super) api_key: Option<String>,
    /// Whether the model thinks first, for every purpose or for one [default: the model's own habit]
    #[arg(long, value_name = "[PURPOSE=]on|off")]
    pub(super) thinking: Vec<String>,
    /// Whether the model is shown screenshots [default: on for models known to take images]
    #[arg(long, value_name = "on|off")]
    pub(super) vision: Option<String>,
    /// Tokens in one reply
    #[arg(long, value_name = "N")]
    pub(super) max_tokens: Option<u32>,
    /// Tokens that the model holds; at 8192 or less it gets compact prompts
    #[arg(long, value_name = "N")]
    pub(super) context_tokens: Option<usize>,
    /// Sampling temperature
    #[arg(long, value_name = "X")]
    pub(super) temperature: Option<f64>,
    /// Nucleus sampling
    #[arg(long, value_name = "X")]
    pub(super) top_p: Option<f64>,
    /// Top-k sampling, where the endpoint has it
    #[arg(long, value_name = "N")]
    pub(super) top_k: Option<u32>,
    /// Read settings from this file too. A project's .env is never read otherwise
    #[arg(long, value_name = "FILE")]
    pub(super) env_file: Option<PathBuf>,
}

impl ModelArgs {
    pub(crate) fn with_model(&self, name: &str) -> Self {
        Self { model: Some(name.to_owned()), model_for: Vec::new(), ..self.clone() }
    }
}
