//! The models that users may choose: the one of the server's variables, and the admin's.

use std::collections::BTreeMap;
use std::sync::Arc;

use frontagent_llm::provider::{PRESETS, Preset};
use frontagent_llm::{ApiKey, Client, ModelSettings, Provider, without_secrets};

use crate::db::Db;
use crate::error::{Answer, Reason, ensure};
use crate::types::{ModelChange, ModelEntry};

/// What the names of their rows start with.
pub(crate) const MODELS: &str = "model.";
const MIN_CONTEXT_TOKENS: usize = 1_024;

pub(crate) struct Offered {
    pub(crate) name: String,
    pub(crate) settings: ModelSettings,
    pub(crate) model: Client,
    pub(crate) is_from_environment: bool,
}

pub(super) async fn offered(
    db: &Db,
    environment: Option<&ModelSettings>,
) -> anyhow::Result<Vec<Arc<Offered>>> {
    let saved: BTreeMap<String, ModelChange> = db.settings(MODELS).await?;
    let mut all = Vec::new();
    if let Some(settings) = environment.filter(|settings| !saved.contains_key(&settings.model)).cloned() {
        let (name, model) = (settings.model.clone(), Client::new(&settings, log)?);
        all.push(Arc::new(Offered { name, settings, model, is_from_environment: true }));
    }
    for (name, change) in saved {
        match Offered::new(&name, &change) {
            Ok(offered) => all.push(Arc::new(offered)),
            Err(refusal) => tracing::warn!("the model {name} is left out: {}", refusal.error),
        }
    }
    Ok(all)
}

/// What a model can't do is for the admin, who chose it.
fn log(notice: &str) {
    tracing::warn!("{notice}");
}

impl Offered {
    pub(crate) fn new(name: &str, change: &ModelChange) -> Answer<Self> {
        let preset = Preset::named(change.provider.trim()).ok_or_else(|| {
            let known = PRESETS.each_ref().map(|preset| preset.name).join(", ");
            Reason::UnknownProvider { known }
        })?;
        ensure(!change.model.trim().is_empty(), Reason::ModelNameMissing)?;
        ensure(
            change.context_tokens.is_none_or(|tokens| (MIN_CONTEXT_TOKENS..1 << 30).contains(&tokens)),
            Reason::BadContextSize { least: MIN_CONTEXT_TOKENS },
        )?;
        let filled = |text: &Option<String>| {
            text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
        };
        let base_url = filled(&change.base_url).unwrap_or_else(|| preset.base_url.to_owned());
        let mut settings = ModelSettings::new(base_url, change.model.trim());
        // OpenAI's name also stands for every endpoint that follows its format.
        if preset.provider != Provider::OpenAi {
            settings.provider = preset.provider;
        }
        settings.context_tokens = change.context_tokens.unwrap_or(settings.listed_context_tokens());
        settings.vision = change.sees_images;
        settings.api_key =
            filled(&change.api_key).map(|key| ApiKey::new(key, format!("the key of the model {name}")));
        let model = Client::new(&settings, log)
            .map_err(|error| Reason::BadModelSettings { why: error.to_string() })?;
        Ok(Self { name: name.to_owned(), settings, model, is_from_environment: false })
    }

    pub(crate) fn sees_images(&self) -> bool {
        self.model.sees_images("chat")
    }

    pub(crate) fn entry(&self) -> ModelEntry {
        ModelEntry {
            name: self.name.clone(),
            provider: Preset::of(self.settings.provider).name.to_owned(),
            base_url: without_secrets(&self.settings.base_url),
            model: self.settings.model.clone(),
            has_key: self.settings.api_key.is_some(),
            context_tokens: self.settings.context_tokens,
            sees_images: self.settings.vision.unwrap_or_else(|| self.sees_images()),
            is_sight_set: self.settings.vision.is_some(),
            is_from_environment: self.is_from_environment,
        }
    }

    /// `change` with the secrets that the admin was never shown, if it leaves the endpoint where it is.
    pub(crate) fn completed(&self, change: ModelChange) -> Answer<ModelChange> {
        let (old, new) = (&self.settings, Self::new(&self.name, &change)?.settings);
        if without_secrets(&old.base_url) != without_secrets(&new.base_url) {
            return Ok(change);
        }
        let is_as_shown = new.base_url == without_secrets(&old.base_url);
        Ok(ModelChange {
            api_key: change.api_key.or(old.api_key.as_ref().map(|key| key.expose().to_owned())),
            base_url: if is_as_shown { Some(old.base_url.clone()) } else { change.base_url },
            ..change
        })
    }
}
