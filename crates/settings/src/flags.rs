//! The flags that choose and tune the model.

use std::path::{Path, PathBuf};

use clap::Args;

#[derive(Args, Clone)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// openai, anthropic, gemini, deepseek, dashscope (qwen), openrouter or ollama
    #[arg(long, value_name = "NAME")]
    pub(crate) provider: Option<String>,
    /// The model's name at that provider
    #[arg(long, value_name = "NAME")]
    pub(crate) model: Option<String>,
    /// Another model for plan, code, repair, heal, judge, answer, improve, rewrite, chat, compact, team or review
    #[arg(long, value_name = "PURPOSE=NAME")]
    pub(crate) model_for: Vec<String>,
    /// Any OpenAI-compatible endpoint, or with --provider anthropic any that follows Anthropic
    #[arg(long, value_name = "URL")]
    pub(crate) base_url: Option<String>,
    /// Safer as FRONTAGENT_API_KEY, which other users can't see
    #[arg(long, value_name = "KEY")]
    pub(crate) api_key: Option<String>,
    /// Another header for each request. Safer as FRONTAGENT_CUSTOM_HEADERS, with one a line
    #[arg(long, value_name = "NAME: VALUE")]
    pub(crate) header: Vec<String>,
    /// How hard the model thinks: minimal, low, medium, high, xhigh or max [default: the model's own habit]
    #[arg(long, value_name = "LEVEL")]
    pub(crate) effort: Option<String>,
    /// Whether the model thinks first, for every purpose or for one [default: the model's own habit]
    #[arg(long, value_name = "[PURPOSE=]on|off")]
    pub(crate) thinking: Vec<String>,
    /// Whether the model is shown screenshots [default: on for models known to take images]
    #[arg(long, value_name = "on|off")]
    pub(crate) vision: Option<String>,
    /// Tokens in one reply
    #[arg(long, value_name = "N")]
    pub(crate) max_tokens: Option<u32>,
    /// Tokens that the model holds; at 8192 or less it gets compact prompts
    #[arg(long, value_name = "N")]
    pub(crate) context_tokens: Option<usize>,
    /// Sampling temperature
    #[arg(long, value_name = "X")]
    pub(crate) temperature: Option<f64>,
    /// Nucleus sampling
    #[arg(long, value_name = "X")]
    pub(crate) top_p: Option<f64>,
    /// Top-k sampling, where the endpoint has it
    #[arg(long, value_name = "N")]
    pub(crate) top_k: Option<u32>,
    /// Read settings from this file too. A project's .env is never read otherwise
    #[arg(long, value_name = "FILE")]
    pub(crate) env_file: Option<PathBuf>,
}

impl ModelArgs {
    pub fn env_file(&self) -> Option<&Path> {
        self.env_file.as_deref()
    }

    pub fn with_model(&self, name: &str) -> Self {
        Self { model: Some(name.to_owned()), model_for: Vec::new(), ..self.clone() }
    }
}
