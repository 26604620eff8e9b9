//! Where traces go.

use std::collections::HashMap;

use anyhow::Context;
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;

use frontagent_settings::Variables;

const HEADER_VARIABLES: [&str; 2] = ["OTEL_EXPORTER_OTLP_TRACES_HEADERS", "OTEL_EXPORTER_OTLP_HEADERS"];
pub(super) const SECRET_VARIABLES: [&str; 4] =
    ["LANGFUSE_PUBLIC_KEY", "LANGFUSE_SECRET_KEY", HEADER_VARIABLES[0], HEADER_VARIABLES[1]];
const LANGFUSE_CLOUD: &str = "https://cloud.langfuse.com";

/// An OTLP/HTTP endpoint for traces.
#[derive(Clone)]
#[cfg_attr(
    not(all(feature = "traces", feature = "games")),
    expect(dead_code, reason = "only traces read these fields, and only games have scores")
)]
pub(crate) struct Collector {
    pub(crate) url: String,
    pub(crate) headers: HashMap<String, String>,
    pub(crate) service: String,
    /// Langfuse takes scores too.
    pub(crate) scores_url: Option<String>,
}

impl Collector {
    pub(super) fn named_in(variables: &Variables) -> Option<anyhow::Result<Self>> {
        let says = |name, word| variables.exactly(name).is_some_and(|setting| setting.is(word));
        if says("OTEL_SDK_DISABLED", "true") || says("OTEL_TRACES_EXPORTER", "none") {
            return None;
        }
        Self::standard(variables).or_else(|| Self::langfuse(variables))
    }

    fn standard(variables: &Variables) -> Option<anyhow::Result<Self>> {
        let url = match variables.exactly("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") {
            Some(whole) => whole.http_url().map(String::from),
            None => variables
                .exactly("OTEL_EXPORTER_OTLP_ENDPOINT")?
                .http_url()
                .map(|root| under(root.as_str(), "v1/traces")),
        };
        let list = HEADER_VARIABLES.iter().find_map(|name| variables.exactly(name)).map(|list| list.value);
        let headers = list.iter().flat_map(|list| list.split(',')).filter_map(|pair| pair.split_once('='));
        let decoded = |text: &str| percent_decode_str(text.trim()).decode_utf8_lossy().into_owned();
        let headers = headers.map(|(name, value)| (decoded(name), decoded(value))).collect();
        Some(url.map(|url| Self { url, headers, service: service(variables), scores_url: None }))
    }

    fn langfuse(variables: &Variables) -> Option<anyhow::Result<Self>> {
        let secret = variables.exactly("LANGFUSE_SECRET_KEY")?;
        let collector = || {
            let public =
                variables.exactly("LANGFUSE_PUBLIC_KEY").context("LANGFUSE_PUBLIC_KEY is not set")?;
            let host = variables.exactly("LANGFUSE_BASE_URL").or_else(|| variables.exactly("LANGFUSE_HOST"));
            let host = host.map(|host| host.http_url()).transpose()?;
            let api = under(host.as_ref().map_or(LANGFUSE_CLOUD, |host| host.as_str()), "api/public");
            let (url, scores_url) = (under(&api, "otel/v1/traces"), Some(under(&api, "scores")));
            let login = BASE64_STANDARD.encode(format!("{}:{}", public.value, secret.value));
            let headers = HashMap::from([
                ("authorization".to_owned(), format!("Basic {login}")),
                // Without it, Langfuse shows a trace only after some minutes.
                ("x-langfuse-ingestion-version".to_owned(), "4".to_owned()),
            ]);
            Ok(Self { url, headers, service: service(variables), scores_url })
        };
        Some(collector())
    }
}

fn under(root: &str, path: &str) -> String {
    format!("{}/{path}", root.trim_end_matches('/'))
}

fn service(variables: &Variables) -> String {
    variables.exactly("OTEL_SERVICE_NAME").map_or_else(|| "frontagent".to_owned(), |name| name.value)
}
