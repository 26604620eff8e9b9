//! The provider, address, model and key.

use anyhow::{Context, bail};
use frontagent_llm::ollama::{self, Ollama};
use frontagent_llm::provider::{PRESETS, Preset};
use frontagent_llm::{ApiKey, ModelSettings, Provider, catalogue, without_secrets};
use url::Url;

use crate::sources::{ConfigFile, Setting, Variables};
use crate::{Sources, credentials};

/// What the user has asked for. Any part may be missing.
#[derive(Default)]
pub(crate) struct Choice {
    provider: Option<Setting>,
    base_url: Option<Setting>,
    model: Option<Setting>,
    key: Option<Setting>,
    /// A plain `API_KEY` is often the app's own, so it is used only where there is no other.
    plain_key: Option<Setting>,
    /// The saved headers of the config file, if its endpoint is the chosen one.
    headers: Vec<(String, ApiKey)>,
    /// Nothing stronger names another endpoint or model than the config file does.
    pub(crate) follows_config: bool,
    /// The plain variable that names another endpoint than a provider's own variables, and has lost to them.
    pub(crate) overruled: Option<String>,
}

/// A key goes only to the endpoint that it was set beside.
pub(crate) fn choose(sources: &Sources) -> Choice {
    let Sources { flags, variables, .. } = sources;
    let given = |flag: &Option<String>, name: &str| {
        let source = format!("--{}", name.to_lowercase().replace('_', "-"));
        Setting::new(flag.as_deref(), &source).or_else(|| variables.exactly(&format!("FRONTAGENT_{name}")))
    };
    let mut choice = Choice {
        provider: given(&flags.provider, "PROVIDER"),
        base_url: given(&flags.base_url, "BASE_URL"),
        model: given(&flags.model, "MODEL"),
        key: given(&flags.api_key, "API_KEY"),
        ..Choice::default()
    };
    choice.add_variables(variables);
    choice.add_config(sources);
    choice
}

impl Choice {
    /// A provider's own variables fill what is still open, and then the plain ones, which an app may have set.
    fn add_variables(&mut self, variables: &Variables) {
        let mut plain_url = variables.exactly("BASE_URL");
        // A key that was given for FrontAgent belongs with that address, unless a provider has an address of its own.
        let has_own_url =
            PRESETS.iter().any(|preset| variables.exactly(&preset.variable("BASE_URL")).is_some());
        if self.key.is_some() && self.base_url.is_none() && !has_own_url {
            self.base_url = plain_url.take();
        }
        if self.provider.is_none() {
            self.provider = self.provider_in(variables);
        }
        let named = self.provider.as_ref().and_then(|name| Preset::named(&name.value));
        if self.base_url.is_none() {
            match named.filter(|preset| credentials::is_set_up(preset, variables)) {
                Some(preset) => {
                    self.base_url = variables.exactly(&preset.variable("BASE_URL"));
                    self.key = self.key.take().or(credentials::own_key(preset, variables));
                    self.overruled = self.overruled.take().or(plain_url.map(|url| url.source));
                }
                None => self.base_url = plain_url,
            }
        }
        let own_model = named.and_then(|preset| variables.exactly(&preset.variable("MODEL")));
        self.model = self.model.take().or(own_model);
        // The plain model and key belong to the plain endpoint.
        if self.overruled.is_none() {
            self.model = self.model.take().or(variables.exactly("MODEL"));
            self.plain_key = variables.exactly("API_KEY");
        }
    }

    /// A plain `PROVIDER` chooses among those that are set up, and counts by itself only if none is.
    fn provider_in(&mut self, variables: &Variables) -> Option<Setting> {
        let plain = variables.exactly("PROVIDER");
        let is_set_up = |preset: &Preset| credentials::is_set_up(preset, variables);
        let first = PRESETS.iter().find(|preset| preset.provider != Provider::Ollama && is_set_up(preset));
        let Some(first) = first.filter(|_| self.base_url.is_none()) else { return plain };
        if let Some(plain) = plain {
            if Preset::named(&plain.value)
                .is_some_and(|named| named.provider == Provider::Ollama || is_set_up(named))
            {
                return Some(plain);
            }
            self.overruled = Some(plain.source);
        }
        Setting::new(Some(first.name), "")
    }

    fn add_config(&mut self, Sources { config, .. }: &Sources) {
        let [provider, base_url, model, key] = config.endpoint();
        let preset = |name: &Option<Setting>| name.as_ref().and_then(|name| Preset::named(&name.value));
        // A file that names no endpoint goes with whichever is chosen, if its model is one of that provider's.
        let is_served = |model: &Setting| {
            preset(&self.provider).is_some_and(|chosen| {
                catalogue::find(chosen.provider, &model.value)
                    .is_some_and(|entry| entry.maker == chosen.provider)
            })
        };
        if provider.is_none() && base_url.is_none() && key.is_none() && model.as_ref().is_none_or(is_served) {
            self.follows_config = self.model.is_none()
                && (model.is_some() || self.provider.is_none() && self.base_url.is_none());
            self.model = self.model.take().or(model);
            return self.add_headers(config);
        }
        let same_provider = self.provider.is_none()
            || preset(&self.provider).zip(preset(&provider)).is_some_and(|(a, b)| a.provider == b.provider);
        let same_url = self
            .base_url
            .as_ref()
            .is_none_or(|chosen| base_url.as_ref().is_some_and(|saved| saved.is(&chosen.value)));
        let key_would_move =
            self.key.is_some() && self.provider.is_some() && self.base_url.is_none() && base_url.is_some();
        if !same_provider || !same_url || key_would_move {
            return;
        }
        self.follows_config = self.model.is_none();
        self.provider = provider;
        self.base_url = self.base_url.take().or(base_url);
        self.model = self.model.take().or(model);
        self.key = self.key.take().or(key);
        self.add_headers(config);
    }

    fn add_headers(&mut self, config: &ConfigFile) {
        for (name, value) in &config.headers {
            self.headers.push((name.clone(), ApiKey::new(value, "headers in config.toml")));
        }
    }
}

/// `None` if nothing is chosen and no Ollama answers.
pub(crate) async fn settings(choice: Choice, variables: &Variables) -> anyhow::Result<Option<ModelSettings>> {
    let url = choice.base_url.as_ref().map(Setting::http_url).transpose()?;
    let mut named = choice.provider.as_ref().map(preset).transpose()?;
    let model = choice.model.map(|model| model.value);
    // A provider's variables are read only where no address is given, so its key stays with it.
    let key = |preset| {
        let own = if url.is_none() { credentials::own_key(preset, variables) } else { None };
        choice.key.as_ref().or(own.as_ref()).or(choice.plain_key.as_ref()).map(credentials::api_key)
    };

    let usual_ollama = ollama::origin(variables.exactly("OLLAMA_HOST").map(|host| host.value).as_deref());
    let may_be_ollama = match (named, &url) {
        (Some(named), _) if named.provider == Provider::Ollama => true,
        (Some(named), _) if named.provider != Provider::OpenAi => false,
        (_, Some(url)) => is_ollama(url, &usual_ollama),
        (named, None) => named.is_none() && choice.key.is_none() && choice.plain_key.is_none(),
    };
    if may_be_ollama {
        let address = url.as_ref().map_or(usual_ollama.as_str(), Url::as_str);
        if let Some(ollama) = Ollama::at(address, key(Preset::of(Provider::Ollama)))
            && let Some(mut found) = ollama.settings(model.as_deref()).await
        {
            found.headers = choice.headers;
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
            if variables.exactly(credentials::GOOGLE_KEY).is_none() {
                return Ok(None);
            }
            named = Some(Preset::of(Provider::Gemini));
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
    }
    settings.api_key = key(preset);
    if url.is_none() && settings.api_key.is_none() {
        bail!("{} needs a key. Set {}", preset.name, preset.variable("API_KEY"));
    }
    settings.headers = choice.headers;
    if choice.base_url.is_none_or(|url| url.source == preset.variable("BASE_URL")) {
        credentials::add_own_headers(preset, variables, &mut settings)?;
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
