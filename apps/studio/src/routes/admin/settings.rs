//! The site's name, look, prompt and switches.

use axum::Json;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use base64::prelude::{BASE64_STANDARD, Engine};
use frontagent_llm::provider::PRESETS;
use frontagent_mcp_kit::file::content_hash;
use imagesize::ImageType;
use url::Url;

use crate::auth::Admin;
use crate::cluster::Signal;
use crate::config::{BUILT_IN_PROMPT, SITE};
use crate::error::{Answer, Code};
use crate::limits::MAX_BRAND_IMAGE_BYTES;
use crate::routes::input::{Body, name, upload};
use crate::routes::site::{BrandImage, image_row};
use crate::studio::{Shared, Studio};
use crate::types::{AdminSettings, SettingsChange};

/// The settings
#[utoipa::path(get, path = "/api/admin/settings", responses((status = 200, body = AdminSettings)))]
pub(super) async fn settings(State(studio): State<Shared>, _: Admin) -> Json<AdminSettings> {
    shown(&studio)
}

/// Change some settings, at once and for every process
#[utoipa::path(patch, path = "/api/admin/settings", request_body = SettingsChange, responses((status = 200, body = AdminSettings)))]
pub(super) async fn change_settings(
    State(studio): State<Shared>,
    _: Admin,
    Body(mut change): Body<SettingsChange>,
) -> Answer<Json<AdminSettings>> {
    change.name = change.name.map(|text| name("the name", &text)).transpose()?;
    for (what, link) in
        [("the GitHub link", &mut change.github_url), ("the webhook", &mut change.webhook_url)]
    {
        if let Some(link) = link.as_mut().filter(|link| !link.is_empty()) {
            let url = Url::parse(link).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
            *link =
                url.ok_or_else(|| Code::BadInput.because(format!("{what} must start with https://")))?.into();
        }
    }
    if change.default_model.is_some() {
        studio.config().model(change.default_model.as_deref())?;
    }
    let fields: serde_json::Map<_, _> = serde_json::from_value(serde_json::to_value(change)?)?;
    for (field, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
        studio.db.set(&format!("{SITE}{field}"), value).await?;
    }
    changed(&studio).await
}

/// Set the `favicon` or the `background`
#[utoipa::path(put, path = "/api/admin/images/{kind}", request_body(content_type = "application/octet-stream"), responses((status = 204)))]
pub(super) async fn set_image(
    State(studio): State<Shared>,
    _: Admin,
    Path(kind): Path<String>,
    request: Request,
) -> Answer<StatusCode> {
    let row = image_row(&kind)?;
    let (bytes, _turn) = upload(request, MAX_BRAND_IMAGE_BYTES, &studio.data).await?;
    let media_type = match imagesize::image_type(&bytes) {
        Ok(ImageType::Png) => "image/png",
        Ok(ImageType::Jpeg) => "image/jpeg",
        Ok(ImageType::Gif) => "image/gif",
        Ok(ImageType::Webp) => "image/webp",
        _ if bytes.starts_with(&[0, 0, 1, 0]) => "image/x-icon",
        _ if str::from_utf8(&bytes).is_ok_and(|text| text.contains("<svg")) => "image/svg+xml",
        _ => return Err(Code::UnreadableFile.because("that is no PNG, JPEG, GIF, WebP, ICO or SVG image")),
    };
    studio
        .db
        .set(&row, &BrandImage { media_type: media_type.to_owned(), base64: BASE64_STANDARD.encode(&bytes) })
        .await?;
    studio.db.set(&format!("{SITE}{kind}"), &content_hash(&bytes)).await?;
    changed(&studio).await.map(|_| StatusCode::NO_CONTENT)
}

/// Remove the `favicon` or the `background`
#[utoipa::path(delete, path = "/api/admin/images/{kind}", responses((status = 204)))]
pub(super) async fn remove_image(
    State(studio): State<Shared>,
    _: Admin,
    Path(kind): Path<String>,
) -> Answer<StatusCode> {
    let row = image_row(&kind)?;
    studio.db.unset(&format!("{SITE}{kind}")).await?;
    studio.db.unset(&row).await?;
    changed(&studio).await.map(|_| StatusCode::NO_CONTENT)
}

pub(super) async fn changed(studio: &Studio) -> Answer<Json<AdminSettings>> {
    studio.announce(Signal::ConfigChanged).await?;
    Ok(shown(studio))
}

fn shown(studio: &Studio) -> Json<AdminSettings> {
    let config = studio.config();
    let stored = &config.stored;
    Json(AdminSettings {
        name: stored.name.clone(),
        github_url: stored.github_url.clone(),
        system_prompt: stored.system_prompt.clone(),
        built_in_prompt: BUILT_IN_PROMPT.trim().to_owned(),
        registration_open: stored.registration_open,
        pins_allowed: stored.pins_allowed,
        attachments_allowed: stored.attachments_allowed,
        user_token_limit: stored.user_token_limit,
        project_token_limit: stored.project_token_limit,
        webhook_host: Url::parse(&stored.webhook_url).ok().and_then(|url| Some(url.host_str()?.to_owned())),
        models: config.models.iter().map(|offered| offered.entry()).collect(),
        providers: PRESETS.iter().map(|preset| preset.name.to_owned()).collect(),
        bash_problem: studio.launcher.sandbox_problem.clone(),
    })
}
