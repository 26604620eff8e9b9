//! Which model to use: flags, then variables, then the user's config file, then a running Ollama.
//! Internal: this API may change in any release.

mod credentials;
mod endpoint;
mod flags;
mod purposes;
mod sources;
mod tuning;

use std::path::Path;

use anyhow::ensure;
use frontagent_llm::ollama::Ollama;
use frontagent_llm::provider::PRESETS;
use frontagent_llm::{ModelSettings, Provider, without_secrets};

pub use self::credentials::{model_variables, secret_variables};
pub use self::flags::ModelArgs;
pub use self::sources::{
    ConfigFile, Setting, Switch, Variables, beside_config, config_path, parse_toml, read_if_there,
};

/// Holds the key of an image endpoint. Even a build without games must keep it from commands.
pub const IMAGE_KEY_VARIABLE: &str = "FRONTAGENT_IMAGE_API_KEY";

pub struct Sources<'a> {
    flags: &'a ModelArgs,
    pub variables: Variables,
    pub config: ConfigFile,
}

impl<'a> Sources<'a> {
    /// An `--env-file` is looked for in `folder`.
    pub fn load(folder: &Path, flags: &'a ModelArgs) -> anyhow::Result<Self> {
        let variables = Variables::load(flags.env_file.as_ref().map(|file| folder.join(file)))?;
        Ok(Self { flags, variables, config: ConfigFile::load()? })
    }

    /// Without the wait for Ollama to load it.
    pub async fn model(&self) -> anyhow::Result<Option<ModelSettings>> {
        let choice = endpoint::choose(self);
        let config_names_models = choice.follows_config;
        let Some(mut model) = endpoint::settings(choice, &self.variables).await? else { return Ok(None) };
        purposes::apply(self, config_names_models, &mut model)?;
        tuning::apply(self, &mut model)?;
        credentials::add_given_headers(self, &mut model)?;
        Ok(Some(model))
    }

    /// What to tell a user whose variables name two endpoints.
    pub fn warning(&self) -> Option<String> {
        let name = endpoint::choose(self).overruled?;
        Some(format!(
            "{name} is passed over, as a provider's own variables are set too. If it is meant for FrontAgent, name it \
             FRONTAGENT_{name}"
        ))
    }

    /// With the context size and the vision that Ollama tells, if it runs there.
    pub async fn ready_model(&self) -> anyhow::Result<Option<ModelSettings>> {
        let mut model = self.model().await?;
        if let Some(model) = model.as_mut().filter(|model| model.provider == Provider::Ollama) {
            fit_to_ollama(model, tuning::context_tokens(self)?).await?;
        }
        Ok(model)
    }
}

async fn fit_to_ollama(model: &mut ModelSettings, wanted: Option<usize>) -> anyhow::Result<()> {
    let Some(ollama) = Ollama::at(&model.base_url, model.api_key.clone()) else { return Ok(()) };
    if let Some(real) = ollama.measure(model).await {
        model.context_tokens = wanted.unwrap_or(real);
        ensure!(
            model.context_tokens <= real,
            "the context is set to {} tokens, but Ollama holds {real} and would cut longer prompts silently. \
             Lower --context-tokens, or restart Ollama with a higher OLLAMA_CONTEXT_LENGTH",
            model.context_tokens
        );
    }
    Ok(())
}

/// Such as "small at https://host/v1, with large for plan".
pub fn describe(model: &ModelSettings) -> String {
    let others: String =
        model.model_for.iter().map(|(purpose, name)| format!(", {name} for {purpose}")).collect();
    format!("{} at {}{}", model.model, without_secrets(&model.base_url), others.replacen(", ", ", with ", 1))
}

pub fn no_model_help() -> String {
    let file = config_path().map_or_else(|| "the config file".to_owned(), |path| path.display().to_string());
    let hosted = PRESETS.iter().filter(|preset| preset.provider != Provider::Ollama);
    let keys: Vec<_> = hosted.map(|preset| preset.variable("API_KEY")).collect();
    format!(
        "no model is configured. Any one of these gives you one:
  - set one of {}
  - start Ollama (ollama.com) and run `{}`
  - pass --base-url, --model and --api-key for any OpenAI-compatible endpoint
To keep a choice, put base_url, model and api_key in {file}",
        keys.join(", "),
        endpoint::ollama_pull(),
    )
}
