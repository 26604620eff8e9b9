//! The flags and variables that make up the pipeline's [`Settings`].

use std::time::Duration;

use anyhow::{anyhow, bail};
use clap::Args;
use frontagent_llm::images::ImageSettings;
use frontagent_llm::service::Endpoint;
use frontagent_llm::{ApiKey, ModelSettings, Provider};
use frontagent_settings::{IMAGE_KEY_VARIABLE, Setting, Switch, Variables};
use url::Url;

use crate::{Settings, Thinking};

/// Each has a variable too, such as `FRONTAGENT_IMAGE_MODEL` or `FRONTAGENT_GAME_DEADLINE`.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Games")]
pub struct GameArgs {
    /// Stop after this long, keeping what is done [default: 3600]
    #[arg(long, value_name = "SECONDS")]
    deadline: Option<String>,
    /// Go by the rules alone if the model's check takes longer [default: 180]
    #[arg(long, value_name = "SECONDS")]
    check_timeout: Option<String>,
    /// Make images with this model, and not as SVG with the chat model
    #[arg(long, value_name = "NAME")]
    image_model: Option<String>,
    /// Its OpenAI-compatible endpoint [default: the chat model's]
    #[arg(long, value_name = "URL")]
    image_base_url: Option<String>,
    /// A JSON object to add to each request for an image, such as a LoRA's name
    #[arg(long, value_name = "JSON")]
    image_params: Option<String>,
}

impl GameArgs {
    pub fn settings(&self, variables: &Variables, chat: Option<&ModelSettings>) -> anyhow::Result<Settings> {
        let mut settings = Settings {
            thinking: thinking(variables)?,
            images: self.images(variables, chat)?,
            ..Settings::default()
        };
        for (limit, name) in [
            (&mut settings.local_repairs, "MAX_LOCAL_REPAIR_ITERATIONS"),
            (&mut settings.global_repairs, "MAX_AGENT_REPAIR_ITERATIONS"),
        ] {
            *limit = variables.get(name).map_or(Ok(*limit), |given| given.within(0..=100))?;
        }
        for (time, given) in [
            (&mut settings.deadline, given(variables, &self.deadline, "--deadline", "GAME_DEADLINE")),
            (
                &mut settings.check_timeout,
                given(variables, &self.check_timeout, "--check-timeout", "GAME_CHECK_TIMEOUT"),
            ),
        ] {
            *time = given.map_or(Ok(*time), |given| given.within(1..=604_800).map(Duration::from_secs))?;
        }
        Ok(settings)
    }

    fn images(
        &self,
        variables: &Variables,
        chat: Option<&ModelSettings>,
    ) -> anyhow::Result<Option<ImageSettings>> {
        let url = given(variables, &self.image_base_url, "--image-base-url", "IMAGE_BASE_URL");
        let parameters = given(variables, &self.image_params, "--image-params", "IMAGE_PARAMS");
        let Some(model) = given(variables, &self.image_model, "--image-model", "IMAGE_MODEL") else {
            return url
                .or(parameters)
                .map_or(Ok(None), |given| Err(anyhow!("{} needs --image-model", given.source)));
        };
        let chat = chat
            .filter(|chat| chat.provider == Provider::OpenAi)
            .and_then(|chat| Some((Url::parse(&chat.base_url).ok()?, &chat.api_key)));
        let url = match (url, &chat) {
            (Some(url), _) => url.http_url()?,
            (None, Some((url, _))) => url.clone(),
            (None, None) => bail!(
                "{} needs --image-base-url, as the chat model is at no OpenAI-compatible endpoint",
                model.source
            ),
        };
        let key = variables.exactly(IMAGE_KEY_VARIABLE).map(|key| ApiKey::new(key.value, key.source));
        // The chat key goes to no other server.
        let key = key.or_else(|| chat.filter(|(chat, _)| chat.origin() == url.origin())?.1.clone());
        let parameters = parameters.map(|given| {
            serde_json::from_str(&given.value)
                .map_err(|error| anyhow!("{} must be a JSON object: {error}", given.source))
        });
        let parameters = parameters.transpose()?.unwrap_or_default();
        Ok(Some(ImageSettings { endpoint: Endpoint { url, key }, model: model.value, parameters }))
    }
}

/// A front-end project may have an `IMAGE_BASE_URL` of its own, so only the prefixed variable counts.
fn given(variables: &Variables, value: &Option<String>, flag: &str, name: &str) -> Option<Setting> {
    Setting::new(value.as_deref(), flag).or_else(|| variables.exactly(&format!("FRONTAGENT_{name}")))
}

fn thinking(variables: &Variables) -> anyhow::Result<Thinking> {
    let switch = variables.get("QWEN_ENABLE_THINKING");
    let switch = switch
        .map(|given| given.value.parse().map(|Switch(is_on)| is_on).map_err(|rule| given.wrong(rule)))
        .transpose()?;
    match (switch, variables.get("QWEN_THINKING_STAGES")) {
        (None | Some(true), Some(stages)) => {
            Thinking::only_in(&stages.value).map_err(|why| anyhow!("{} {why}", stages.source))
        }
        (switch, _) => Ok(switch.map_or(Thinking::AsSet, Thinking::Everywhere)),
    }
}
