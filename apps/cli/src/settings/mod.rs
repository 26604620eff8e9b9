//! Which model to use: flags, then variables, then the user's config file, then a running Ollama.

mod sources;

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use frontagent_core::{ApiKey, LocalLauncher, ModelSettings};
use frontagent_llm::ollama;
use url::Url;

use self::sources::{ConfigFile, Setting, Variables, config_path};
use crate::args::ModelArgs;

struct Provider {
    name: &'static str,
    base_url: &'static str,
    default_model: &'static str,
}

const PROVIDERS: [Provider; 4] = [
    Provider { name: "openai", base_url: "https://api.openai.com/v1", default_model: "gpt-5" },
    Provider {
        name: "anthropic",
        base_url: "https://api.anthropic.com/v1",
        default_model: "claude-sonnet-4-5",
    },
    Provider {
        name: "gemini",
        base_url: "https://generativelanguage.googleapis.com/v1beta/openai",
        default_model: "gemini-flash-latest",
    },
    Provider { name: "deepseek", base_url: "https://api.deepseek.com/v1", default_model: "deepseek-chat" },
];

impl Provider {
    /// Its own variable, such as `OPENAI_API_KEY`.
    fn variable(&self, variables: &Variables, suffix: &str) -> Option<Setting> {
        variables.exactly(&format!("{}_{suffix}", self.name.to_uppercase()))
    }
}

pub(crate) struct Settings {
    pub(crate) model: Option<ModelSettings>,
    pub(crate) on_ollama: bool,
    pub(crate) max_recovery_attempts: Option<usize>,
    /// Keeps keys from the servers, and so from every command.
    pub(crate) launcher: LocalLauncher,
}

/// What the user has asked for. Any part may be missing.
struct Choice {
    provider: Option<Setting>,
    base_url: Option<Setting>,
    model: Option<Setting>,
    key: Option<Setting>,
}

pub(crate) async fn resolve(project: &Path, args: &ModelArgs) -> anyhow::Result<Settings> {
    let variables = Variables::load(args.env_file.as_ref().map(|file| project.join(file)))?;
    let config = ConfigFile::load()?;
    let (mut model, on_ollama) = endpoint(choose(args, &variables, &config), &variables).await?;
    if let Some(model) = &mut model {
        model.max_tokens = args.max_tokens.or(variables.number("MAX_TOKENS")?).or(config.max_tokens);
        model.temperature = args.temperature.or(variables.number("TEMPERATURE")?).or(config.temperature);
        (model.top_p, model.top_k) = (args.top_p, args.top_k);
        let context = args.context_tokens.or(variables.number("CONTEXT_TOKENS")?).or(config.context_tokens);
        model.context_tokens = context.unwrap_or(model.context_tokens);
        model.idle_timeout =
            variables.number("LLM_TIMEOUT_MS")?.map_or(model.idle_timeout, Duration::from_millis);
        model.retries = variables.number("LLM_TIMEOUT_RETRIES")?.unwrap_or(model.retries);
    }
    let mut launcher = LocalLauncher::default();
    launcher.withheld_variables = key_variables(model.as_ref().and_then(|model| model.api_key.as_ref()));
    Ok(Settings {
        model,
        on_ollama,
        max_recovery_attempts: variables.number("MAX_RECOVERY_ATTEMPTS")?,
        launcher,
    })
}

/// A key goes only to the endpoint that it was set beside.
fn choose(args: &ModelArgs, variables: &Variables, config: &ConfigFile) -> Choice {
    let given = |flag: &Option<String>, name: &str| {
        let source = format!("--{}", name.to_lowercase().replace('_', "-"));
        Setting::new(flag.as_deref(), &source).or_else(|| variables.get(name))
    };
    let mut choice = Choice {
        provider: given(&args.provider, "PROVIDER"),
        base_url: given(&args.base_url, "BASE_URL"),
        model: given(&args.model, "MODEL"),
        key: given(&args.api_key, "API_KEY"),
    };
    if choice.base_url.is_none() && choice.provider.is_none() {
        let is_set = |provider: &&Provider| {
            ["API_KEY", "BASE_URL"].iter().any(|suffix| provider.variable(variables, suffix).is_some())
        };
        choice.provider =
            PROVIDERS.iter().find(is_set).and_then(|provider| Setting::new(Some(provider.name), ""));
    }
    let named = PROVIDERS
        .iter()
        .find(|provider| choice.provider.as_ref().is_some_and(|chosen| chosen.is(provider.name)));
    let own = |suffix| named.and_then(|provider| provider.variable(variables, suffix));
    choice.model = choice.model.or(own("MODEL"));
    if choice.base_url.is_none() {
        (choice.base_url, choice.key) = (own("BASE_URL"), choice.key.or(own("API_KEY")));
    }

    let [provider, base_url, model, key] = config.endpoint();
    let agrees = |chosen: &Option<Setting>, saved: &Option<Setting>| {
        chosen.as_ref().is_none_or(|chosen| saved.as_ref().is_some_and(|saved| saved.is(&chosen.value)))
    };
    let key_would_move =
        choice.key.is_some() && choice.provider.is_some() && choice.base_url.is_none() && base_url.is_some();
    if agrees(&choice.provider, &provider) && agrees(&choice.base_url, &base_url) && !key_would_move {
        choice = Choice { provider, base_url, model: choice.model.or(model), key: choice.key.or(key) };
    }
    choice
}

/// The settings, and whether they are an Ollama's.
async fn endpoint(choice: Choice, variables: &Variables) -> anyhow::Result<(Option<ModelSettings>, bool)> {
    let Choice { provider, base_url, model, key } = choice;
    let url = base_url.as_ref().map(http_url).transpose()?;
    let model = model.map(|model| model.value);
    let wants_ollama = provider.as_ref().is_some_and(|name| name.is("ollama"));
    if wants_ollama
        || url.as_ref().map_or(provider.is_none() && key.is_none(), |url| url.port() == Some(11434))
    {
        let host = variables.exactly("OLLAMA_HOST");
        let origin = url.as_ref().map_or_else(
            || ollama::origin(host.as_ref().map(|host| host.value.as_str())),
            |url| url.origin().ascii_serialization(),
        );
        let found = ollama::discover(&origin, model.as_deref()).await;
        ensure!(
            found.is_some() || !wants_ollama,
            "no Ollama with a model answers at {origin}. Start it, and run `ollama pull qwen2.5-coder:7b`"
        );
        if found.is_some() || url.is_none() {
            return Ok((found, true));
        }
    }
    let preset = match &provider {
        None => url.is_none().then_some(&PROVIDERS[0]),
        Some(name) => match PROVIDERS.iter().find(|provider| name.is(provider.name)) {
            None => bail!(
                "{} is `{}`. Use openai, anthropic, gemini, deepseek or ollama, or give only --base-url",
                name.source,
                name.value
            ),
            found => found,
        },
    };
    let key = key.or_else(|| preset.filter(|_| url.is_none())?.variable(variables, "API_KEY"));
    if let (Some(preset), None, None) = (preset, &url, &key) {
        bail!("{} needs a key. Set {}_API_KEY", preset.name, preset.name.to_uppercase());
    }
    let base_url =
        url.map(String::from).or(preset.map(|preset| preset.base_url.to_owned())).unwrap_or_default();
    let model =
        model.or(variables.exactly("OPENAI_MODEL").filter(|_| preset.is_none()).map(|model| model.value));
    let model = model.or(preset.map(|preset| preset.default_model.to_owned()));
    let mut settings = ModelSettings::new(
        &base_url,
        model.with_context(|| format!("which model at {base_url}? Set --model or FRONTAGENT_MODEL"))?,
    );
    settings.api_key = key.map(|key| ApiKey::new(key.value, key.source));
    Ok((Some(settings), false))
}

fn http_url(setting: &Setting) -> anyhow::Result<Url> {
    let url = Url::parse(&setting.value).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.with_context(|| {
        format!(
            "{} is `{}`, and must be a URL such as http://localhost:8080/v1",
            setting.source, setting.value
        )
    })
}

/// The variables that hold a model's key, by their name or by their value.
fn key_variables(key: Option<&ApiKey>) -> Vec<String> {
    let by_name = PROVIDERS.iter().map(|provider| format!("{}_API_KEY", provider.name.to_uppercase()));
    let secret = key.map(ApiKey::expose).filter(|secret| secret.len() >= 16);
    let by_value = std::env::vars_os()
        .filter(|(_, value)| secret.is_some_and(|secret| value.to_string_lossy().contains(secret)));
    let by_value = by_value.filter_map(|(name, _)| name.into_string().ok());
    by_name.chain(["FRONTAGENT_API_KEY", "API_KEY"].map(String::from)).chain(by_value).collect()
}

pub(crate) fn no_model_help() -> String {
    let file = config_path().map_or_else(|| "the config file".to_owned(), |path| path.display().to_string());
    format!(
        "no model is configured. Any one of these gives you one:
  - set OPENAI_API_KEY, ANTHROPIC_API_KEY, GEMINI_API_KEY or DEEPSEEK_API_KEY
  - start Ollama (ollama.com) and run `ollama pull qwen2.5-coder:7b`
  - pass --base-url, --model and --api-key for any OpenAI-compatible endpoint
To keep a choice, put base_url, model and api_key in {file}"
    )
}
