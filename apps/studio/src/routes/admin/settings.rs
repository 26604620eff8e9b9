//! The site's name, look, prompt and switches.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use base64::prelude::{BASE64_STANDARD, Engine};
use frontagent_llm::provider::PRESETS;
use frontagent_mcp_kit::file::content_hash;
use url::Url;

use crate::auth::Admin;
use crate::cluster::Cluster;
use crate::cluster::Signal;
use crate::config::LiveConfig;
use crate::config::{BUILT_IN_PROMPT, SITE};
use crate::db::Db;
use crate::error::{Answer, Reason};
use crate::flags::Flags;
use crate::images;
use crate::launcher::Launcher;
use crate::limits::MAX_BRAND_IMAGE_BYTES;
use crate::routes::input::{Body, name, upload};
use crate::routes::site::{BrandImage, image_row};
use crate::types::{AdminSettings, SettingsChange};

/// The settings
#[utoipa::path(get, path = "/api/admin/settings", responses((status = 200, body = AdminSettings)))]
pub(super) async fn settings(
    State(config): State<Arc<LiveConfig>>,
    State(launcher): State<Arc<Launcher>>,
    _: Admin,
) -> Json<AdminSettings> {
    shown(&config, &launcher)
}

/// Change some settings, at once and for every process
#[utoipa::path(patch, path = "/api/admin/settings", request_body = SettingsChange, responses((status = 200, body = AdminSettings)))]
pub(super) async fn change_settings(
    State(db): State<Arc<Db>>,
    State(config): State<Arc<LiveConfig>>,
    State(cluster): State<Arc<Cluster>>,
    State(launcher): State<Arc<Launcher>>,
    _: Admin,
    Body(mut change): Body<SettingsChange>,
) -> Answer<Json<AdminSettings>> {
    change.name = change.name.map(|text| name(&text)).transpose()?;
    for link in [&mut change.github_url, &mut change.webhook_url].into_iter().flatten() {
        if !link.is_empty() {
            let url = Url::parse(link).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
            *link = url.ok_or(Reason::BadLink)?.into();
        }
    }
    if change.default_model.is_some() {
        config.current().model(change.default_model.as_deref())?;
    }
    let fields: serde_json::Map<_, _> = serde_json::from_value(serde_json::to_value(change)?)?;
    for (field, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
        db.set(&format!("{SITE}{field}"), value).await?;
    }
    cluster.announce(Signal::ConfigChanged).await?;
    Ok(shown(&config, &launcher))
}

/// Set the `favicon` or the `background`
#[utoipa::path(put, path = "/api/admin/images/{kind}", request_body(content_type = "application/octet-stream"), responses((status = 204)))]
pub(super) async fn set_image(
    State(db): State<Arc<Db>>,
    State(flags): State<Arc<Flags>>,
    State(cluster): State<Arc<Cluster>>,
    _: Admin,
    Path(kind): Path<String>,
    request: Request,
) -> Answer<StatusCode> {
    let row = image_row(&kind)?;
    let (bytes, _turn) = upload(request, MAX_BRAND_IMAGE_BYTES, &flags.data).await?;
    let media_type = match images::media_type(&bytes) {
        Some(media_type) => media_type,
        None if bytes.starts_with(&[0, 0, 1, 0]) => "image/x-icon",
        None if str::from_utf8(&bytes).is_ok_and(|text| text.contains("<svg")) => "image/svg+xml",
        None => return Err(Reason::NotABrandImage.into()),
    };
    db.set(&row, &BrandImage { media_type: media_type.to_owned(), base64: BASE64_STANDARD.encode(&bytes) })
        .await?;
    db.set(&format!("{SITE}{kind}"), &content_hash(&bytes)).await?;
    cluster.announce(Signal::ConfigChanged).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Remove the `favicon` or the `background`
#[utoipa::path(delete, path = "/api/admin/images/{kind}", responses((status = 204)))]
pub(super) async fn remove_image(
    State(db): State<Arc<Db>>,
    State(cluster): State<Arc<Cluster>>,
    _: Admin,
    Path(kind): Path<String>,
) -> Answer<StatusCode> {
    let row = image_row(&kind)?;
    db.unset(&format!("{SITE}{kind}")).await?;
    db.unset(&row).await?;
    cluster.announce(Signal::ConfigChanged).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) fn shown(config: &LiveConfig, launcher: &Launcher) -> Json<AdminSettings> {
    let config = config.current();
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
        user_build_limit: stored.user_build_limit,
        user_project_limit: stored.user_project_limit,
        user_disk_limit: stored.user_disk_limit,
        webhook_host: Url::parse(&stored.webhook_url).ok().and_then(|url| Some(url.host_str()?.to_owned())),
        models: config.models.iter().map(|offered| offered.entry()).collect(),
        providers: PRESETS.iter().map(|preset| preset.name.to_owned()).collect(),
        bash_problem: launcher.sandbox_problem.clone(),
    })
}
