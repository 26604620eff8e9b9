use std::collections::BTreeSet;

use axum::Json;
use axum::extract::{Path, State};
use frontagent_text::unified_diff;

use crate::auth::OwnedProject;
use crate::builder::{Files, text_in};
use crate::db::StoredVersion;
use crate::error::Answer;
use crate::routes::input::number;
use crate::studio::Shared;
use crate::types::{ChangedFile, Changes, Origin, Version, VersionList};

/// List the versions
#[utoipa::path(get, path = "/api/projects/{id}/versions", responses((status = 200, body = VersionList)))]
pub(super) async fn list_versions(
    State(studio): State<Shared>,
    owned: OwnedProject,
) -> Answer<Json<VersionList>> {
    Ok(Json(VersionList { versions: studio.db.versions(&owned.project.id).await? }))
}

/// How a version differs from the one that it was made from
#[utoipa::path(get, path = "/api/projects/{id}/versions/{number}/diff", responses((status = 200, body = Changes)))]
pub(super) async fn changes(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Path((_, which)): Path<(String, String)>,
) -> Answer<Json<Changes>> {
    let id = &owned.project.id;
    let new = studio.db.version(id, Some(number("version", &which)?)).await?;
    let old = if new.shown.parent == 0 {
        Files::new()
    } else {
        studio.db.version(id, Some(new.shown.parent)).await?.files
    };
    let only_in = |files: &Files, others: &Files| -> Files {
        files
            .iter()
            .filter(|(path, blob)| others.get(*path) != Some(blob))
            .map(|(path, blob)| (path.clone(), blob.clone()))
            .collect()
    };
    let blobs = studio.blobs(id);
    let (old, new) =
        (blobs.load(&only_in(&old, &new.files)).await?, blobs.load(&only_in(&new.files, &old)).await?);
    let compare = move || {
        let file = |path: &String| {
            let [before, after] =
                [&old, &new].map(|side| side.get(path).map_or(Some(""), |bytes| text_in(bytes)));
            let diff = before.zip(after).map(|(before, after)| unified_diff(before, after, 3));
            ChangedFile {
                path: path.clone(),
                is_new: !old.contains_key(path),
                is_removed: !new.contains_key(path),
                diff,
            }
        };
        BTreeSet::from_iter(old.keys().chain(new.keys())).into_iter().map(file).collect()
    };
    Ok(Json(Changes { files: tokio::task::spawn_blocking(compare).await? }))
}

/// Roll back, by making a new version with the files of this one
#[utoipa::path(post, path = "/api/projects/{id}/versions/{number}/restore", responses((status = 200, body = Version)))]
pub(super) async fn restore(
    State(studio): State<Shared>,
    owned: OwnedProject,
    Path((_, which)): Path<(String, String)>,
) -> Answer<Json<Version>> {
    let id = &owned.project.id;
    let old = studio.db.version(id, Some(number("version", &which)?)).await?;
    let (parent, summary) = (owned.project.head, old.shown.number.to_string());
    let shown = Version { parent, origin: Origin::Restore, summary, model: None, tokens: 0, ..old.shown };
    let version = studio.db.add_version(id, StoredVersion { shown, ..old }, 0, true).await?;
    studio.project_changed(id).await.map(|()| Json(version))
}
