//! The provider, address, model and key.

use anyhow::{Context, bail};
use frontagent_llm::ollama::{self, Ollama};
use frontagent_llm::provider::{PRESETS, Preset};
use frontagent_llm::without_secrets;
use frontagent_llm::{ApiKey, ModelSettings, Provider};
use url::Url;

use crate::Sources;
use crate::sources::{Setting, Variables};

/// What the user has asked for. Any part may be missing.
pub(crate) struct Choice {
    provider: Option<Setting>,
    base_url: Option<Setting>,
    model: Option<Setting>,
    key: Option<Setting>,
    /// Nothing stronger names another endpoint or model than the config file does.
    pub(crate) follows_config: bool,
}

/// A key goes only to the endpoint that it was set beside.
pub(crate) fn choose(Sources { flags, variables, config }: &Sources) -> Choice {
    let given = |flag: &Option<String>, name: &str| {
        let source = format!("--{}", name.to_lowercase().replace('_', "-"));
        Setting::new(flag.as_deref(), &source).or_else(|| variables.get(name))
    };
    let mut choice = Choice {
        provider: given(&flags.provider, "PROVIDER"),
        base_url: given(&flags.base_url, "BASE_URL"),
        model: given(&flags.model, "MODEL"),
        key: given(&flags.api_key, "API_KEY"),
        follows_config: false,
    };
    if choice.base_url.is_none() && choice.provider.is_none() {
        let is_set = |preset: &&Preset| {
            let has = |suffix: &&str| variables.exactly(&preset.variable(suffix)).is_some();
            preset.provider != Provider::Ollama && ["API_KEY", "BASE_URL"].iter().any(has)
        };
        choice.provider = PRESETS.iter().find(is_set).and_then(|preset| Setting::new(Some(preset.name), ""));
    }
    let named = choice.provider.as_ref().and_then(|name| Preset::named(&name.value));
    let own = |suffix| variables.exactly(&named?.variable(suffix));
    choice.model = choice.model.or(own("MODEL"));
    if choice.base_url.is_none() {
        (choice.base_url, choice.key) = (own("BASE_URL"), choice.key.or(own("API_KEY")));
    }

    let [provider, base_url, model, key] = config.endpoint();
    let saved = provider.as_ref().and_then(|name| Preset::named(&name.value));
    let same_provider = choice.provider.is_none()
        || named.zip(saved).is_some_and(|(named, saved)| named.provider == saved.provider);
    let same_url = choice
        .base_url
        .as_ref()
        .is_none_or(|chosen| base_url.as_ref().is_some_and(|saved| saved.is(&chosen.value)));
    let key_would_move =
        choice.key.is_some() && choice.provider.is_some() && choice.base_url.is_none() && base_url.is_some();
    if same_provider && same_url && !key_would_move {
        let follows_config = choice.model.is_none();
        choice = Choice {
            provider,
            base_url,
            model: choice.model.or(model),
            key: choice.key.or(key),
            follows_config,
        };
    }
    choice
}

/// `None` if nothing is chosen and no Ollama answers.
pub(crate) async fn settings(choice: Choice, variables: &Variables) -> anyhow::Result<Option<ModelSettings>> {
    let url = choice.base_url.as_ref().map(Setting::http_url).transpose()?;
    let named = choice.provider.as_ref().map(preset).transpose()?;
    let model = choice.model.map(|model| model.value);
    // A provider's variables are read only where no address is given, so its key stays with it.
    let own = |preset: &Preset, suffix| variables.exactly(&preset.variable(suffix)).filter(|_| url.is_none());
    let key = |preset| {
        let fallback = own(preset, "API_KEY");
        choice.key.as_ref().or(fallback.as_ref()).map(|key| ApiKey::new(&key.value, &key.source))
    };

    let usual_ollama = ollama::origin(variables.exactly("OLLAMA_HOST").map(|host| host.value).as_deref());
    let may_be_ollama = match (named, &url) {
        (Some(named), _) if named.provider == Provider::Ollama => true,
        (Some(named), _) if named.provider != Provider::OpenAi => false,
        (_, Some(url)) => is_ollama(url, &usual_ollama),
        (named, None) => named.is_none() && choice.key.is_none(),
    };
    if may_be_ollama {
        let address = url.as_ref().map_or(usual_ollama.as_str(), Url::as_str);
        if let Some(ollama) = Ollama::at(address, key(Preset::of(Provider::Ollama)))
            && let Some(found) = ollama.settings(model.as_deref()).await
        {
            return Ok(Some(found));
        }
        if named.is_some_and(|named| named.provider == Provider::Ollama) {
            bail!(
                "no Ollama with a model answers at {}. Start it, and run `{}`",
                without_secrets(address),
                ollama_pull()
            );
        }
        if url.is_none() {
            return Ok(None);
        }
    }

    let preset = named.unwrap_or(Preset::of(Provider::OpenAi));
    let base_url = url.as_ref().map_or(preset.base_url, Url::as_str);
    // OpenAI's name and variables also stand for every endpoint that follows its format.
    let at_address = Preset::at(base_url)
        .filter(|known| preset.provider == Provider::OpenAi && known.provider != Provider::Ollama);
    let model = model
        .or(variables.exactly("OPENAI_MODEL").filter(|_| named.is_none()).map(|model| model.value))
        .or(at_address.or(named).map(|preset| preset.default_model.to_owned()))
        .with_context(|| {
            format!("which model at {}? Set --model or FRONTAGENT_MODEL", without_secrets(base_url))
        })?;
    let mut settings = ModelSettings::new(base_url, model);
    if preset.provider != Provider::OpenAi {
        settings.provider = preset.provider;
        settings.context_tokens = Preset::at(base_url).unwrap_or(preset).context_tokens;
    }
    settings.api_key = key(preset);
    if url.is_none() && settings.api_key.is_none() {
        bail!("{} needs a key. Set {}", preset.name, preset.variable("API_KEY"));
    }
    Ok(Some(settings))
}

fn preset(name: &Setting) -> anyhow::Result<&'static Preset> {
    let known = PRESETS.each_ref().map(|preset| preset.name).join(", ");
    Preset::named(&name.value)
        .ok_or_else(|| name.wrong(&format!("must be one of {known}. For any other, give only --base-url")))
}

fn is_ollama(url: &Url, usual: &str) -> bool {
    Preset::at(url.as_str()).is_some_and(|preset| preset.provider == Provider::Ollama)
        || Url::parse(usual).is_ok_and(|usual| usual.origin() == url.origin())
}

pub(crate) fn ollama_pull() -> String {
    format!("ollama pull {}", Preset::of(Provider::Ollama).default_model)
}
