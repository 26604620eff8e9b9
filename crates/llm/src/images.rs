//! An endpoint that makes images, in the shape of OpenAI's `/images/generations`.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use crate::limits::IMAGE_TIMEOUT;
use crate::service::{Endpoint, Method, Service, ServiceError};

#[derive(Debug, Clone)]
pub struct ImageSettings {
    pub endpoint: Endpoint,
    pub model: String,
    /// Added to each request, over our own fields. A null takes one of ours away.
    pub parameters: Map<String, Value>,
}

pub struct ImageRequest {
    pub prompt: String,
    /// Only their proportion counts, as endpoints offer few sizes.
    pub width: u32,
    pub height: u32,
    /// Its background should be transparent.
    pub is_cut_out: bool,
}

/// The bytes of a PNG, JPEG or WebP, if the endpoint keeps to its word.
pub async fn generate(settings: &ImageSettings, request: &ImageRequest) -> Result<Vec<u8>, ServiceError> {
    let service = Service::new(settings.endpoint.clone())?.with_timeout(IMAGE_TIMEOUT);
    let reply = service.call(Method::POST, "/images/generations", Some(&body(settings, request))).await?;
    match (reply["data"][0]["b64_json"].as_str(), reply["data"][0]["url"].as_str()) {
        (Some(encoded), _) => {
            BASE64_STANDARD.decode(encoded).map_err(|_| service.fault("sent an image that is not base64"))
        }
        (None, Some(url)) => service.download(url).await,
        (None, None) => Err(service.fault("sent no image")),
    }
}

fn body(settings: &ImageSettings, request: &ImageRequest) -> Value {
    let is_gpt = settings.model.contains("gpt-image");
    let long = if settings.model.contains("dall-e-3") { 1792 } else { 1536 };
    let size = match request {
        ImageRequest { width, height, .. } if width * 4 > height * 5 => format!("{long}x1024"),
        ImageRequest { width, height, .. } if height * 4 > width * 5 => format!("1024x{long}"),
        _ => "1024x1024".to_owned(),
    };
    // The GPT models alone know `background`, and refuse `response_format`.
    let own = [
        ("model", json!(settings.model)),
        ("prompt", json!(request.prompt)),
        ("n", json!(1)),
        ("size", json!(size)),
        ("background", json!((is_gpt && request.is_cut_out).then_some("transparent"))),
        ("response_format", json!((!is_gpt).then_some("b64_json"))),
    ];
    let mut body: Map<_, _> = own
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .chain(settings.parameters.clone())
        .collect();
    body.retain(|_, value| !value.is_null());
    body.into()
}
