//! The files of the version in use.

use std::io::{Cursor, Write};

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;
use zip::write::SimpleFileOptions;

use crate::auth::OwnedProject;
use crate::builder::{self, Contents, Files, ensure_fit, ensure_plain_path};
use crate::db::StoredVersion;
use crate::error::{Answer, Code, no_such};
use crate::routes::downloads::saved_as;
use crate::routes::input::{Body, Params};
use crate::studio::Shared;
use crate::types::{CardBody, FindingList, Origin, SourceFile, SourceList, SourceText, Version};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct InProject {
    path: String,
}

/// List the files
#[utoipa::path(get, path = "/api/projects/{id}/files", responses((status = 200, body = SourceList)))]
pub(super) async fn list_sources(
    State(studio): State<Shared>,
    owned: OwnedProject,
) -> Answer<Json<SourceList>> {
    let files = studio.db.version(&owned.project.id, None).await?.files.into_iter();
    let files =
        files.map(|(path, blob)| SourceFile { path, hash: blob.hash, size: blob.size, lines: blob.lines });
    Ok(Json(SourceList { files: files.collect() }))
}

/// Download a file
#[utoipa::path(get, path = "/api/projects/{id}/file", params(InProject), responses((status = 200, content_type = "application/octet-stream")))]
pub(super) async fn source(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Params(InProject { path }): Params<InProject>,
) -> Answer<Response> {
    let blob = studio
        .db
        .version(&owned.project.id, None)
        .await?
        .files
        .remove(&path)
        .ok_or_else(|| no_such("file"))?;
    Ok(saved_as(
        path.rsplit('/').next().unwrap_or_default(),
        studio.blobs(&owned.project.id).read(&blob.hash).await?,
    ))
}

/// Save a file, as a new version
#[utoipa::path(put, path = "/api/projects/{id}/file", request_body = SourceText, responses((status = 200, body = Version)))]
pub(super) async fn save_source(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Body(edit): Body<SourceText>,
) -> Answer<Json<Version>> {
    let id = &owned.project.id;
    let StoredVersion { shown: head, mut files, thumbnail } = studio.db.version(id, None).await?;
    ensure_room_for(&edit, &files)?;
    let is_racing =
        studio.db.open_cards(id).await?.iter().any(|card| matches!(card.body, CardBody::Race { .. }));
    Code::ProjectBusy
        .unless(!is_racing, "keep one of the race's versions first, as neither would have this edit")?;
    let old = files.get(&edit.path).cloned();
    let is_as_expected =
        edit.expected_hash.is_none() || edit.expected_hash.as_ref() == old.as_ref().map(|blob| &blob.hash);
    Code::FileChanged.unless(is_as_expected, format!("{} has changed since it was opened", edit.path))?;
    files.extend(studio.blobs(id).save(Contents::from([(edit.path.clone(), edit.content.into())])).await?);
    if files.get(&edit.path) == old.as_ref() {
        return Ok(Json(head));
    }
    let shown = Version {
        parent: head.number,
        origin: Origin::Edit,
        summary: edit.path,
        failing_features: head.failing_features,
        ..Version::default()
    };
    let version = studio.db.add_version(id, StoredVersion { shown, files, thumbnail }, 0, true).await?;
    studio.project_changed(id).await.map(|()| Json(version))
}

/// What the guard finds in a file, if it held this. Nothing is saved
#[utoipa::path(post, path = "/api/projects/{id}/check", request_body = SourceText, responses((status = 200, body = FindingList)))]
pub(super) async fn check_source(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Body(edit): Body<SourceText>,
) -> Answer<Json<FindingList>> {
    let files = studio.db.version(&owned.project.id, None).await?.files;
    ensure_room_for(&edit, &files)?;
    let findings = builder::check(&studio, &owned.project.id, &files, edit.path, edit.content).await?;
    Ok(Json(FindingList { findings }))
}

fn ensure_room_for(edit: &SourceText, files: &Files) -> Answer<()> {
    ensure_plain_path(&edit.path)?;
    let others = || files.iter().filter(|(path, _)| **path != edit.path);
    let holds =
        |folder: &str, file: &str| file.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
    if let Some((other, _)) = others().find(|(other, _)| holds(other, &edit.path) || holds(&edit.path, other))
    {
        return Err(Code::BadInput.because(format!("{} can't be a file while {other} is one", edit.path)));
    }
    ensure_fit(others().count() + 1, others().map(|(_, blob)| blob.size).sum::<usize>() + edit.content.len())
}

/// A zip of an ordinary Vite project
#[utoipa::path(get, path = "/api/projects/{id}/export", responses((status = 200, content_type = "application/octet-stream")))]
pub(super) async fn export_project(
    State(studio): State<Shared>,
    OwnedProject { project, .. }: OwnedProject,
) -> Answer<Response> {
    let contents = studio.blobs(&project.id).load(&studio.db.version(&project.id, None).await?.files).await?;
    let pack = move || {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in contents {
            zip.start_file(path, SimpleFileOptions::default())?;
            zip.write_all(&bytes)?;
        }
        anyhow::Ok(zip.finish()?.into_inner())
    };
    let name = if project.title.is_empty() { "app" } else { &project.title };
    Ok(saved_as(&format!("{name}.zip"), tokio::task::spawn_blocking(pack).await??))
}
