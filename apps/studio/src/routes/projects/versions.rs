use std::collections::BTreeSet;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use frontagent_text::unified_diff;

use crate::auth::OwnedProject;
use crate::blobs::{Files, text_in};
use crate::builder::Builder;
use crate::db::Db;
use crate::db::{Picture, StoredVersion};
use crate::error::{Answer, Thing};
use crate::routes::input::number;
use crate::types::{ChangedFile, ChangedScreen, Changes, Version, VersionList};

/// List the versions
#[utoipa::path(get, path = "/api/projects/{id}/versions", responses((status = 200, body = VersionList)))]
pub(super) async fn list_versions(
    State(db): State<Arc<Db>>,
    owned: OwnedProject,
) -> Answer<Json<VersionList>> {
    Ok(Json(VersionList { versions: db.versions(&owned.project.id).await? }))
}

/// How a version differs from the one that it was made from
#[utoipa::path(get, path = "/api/projects/{id}/versions/{number}/diff", responses((status = 200, body = Changes)))]
pub(super) async fn changes(
    State(db): State<Arc<Db>>,
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Path((_, which)): Path<(String, String)>,
) -> Answer<Json<Changes>> {
    let id = &owned.project.id;
    let new = db.version(id, Some(number(Thing::Version, &which)?)).await?;
    let parent = match new.shown.parent {
        0 => StoredVersion::default(),
        number => db.version(id, Some(number)).await?,
    };
    let screens = changed_screens(&parent.evidence.pictures, &new.evidence.pictures);
    let old = parent.files;
    let only_in = |files: &Files, others: &Files| -> Files {
        files
            .iter()
            .filter(|(path, blob)| others.get(*path) != Some(blob))
            .map(|(path, blob)| (path.clone(), blob.clone()))
            .collect()
    };
    let blobs = builder.blobs(id);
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
    Ok(Json(Changes { files: tokio::task::spawn_blocking(compare).await?, screens }))
}

fn changed_screens(before: &[Picture], after: &[Picture]) -> Vec<ChangedScreen> {
    let mut screens = Vec::new();
    for Picture { scene, width, hash } in after {
        let old = before.iter().find(|old| old.scene == *scene && old.width == *width);
        let before = old.map(|old| old.hash.clone());
        if before.as_ref() != Some(hash) {
            screens.push(ChangedScreen { scene: scene.clone(), width: *width, before, after: hash.clone() });
        }
    }
    screens
}

/// Roll back, by making a new version with the files of this one
#[utoipa::path(post, path = "/api/projects/{id}/versions/{number}/restore", responses((status = 200, body = Version)))]
pub(super) async fn restore(
    State(builder): State<Arc<Builder>>,
    owned: OwnedProject,
    Path((_, which)): Path<(String, String)>,
) -> Answer<Json<Version>> {
    Ok(Json(builder.restore(&owned.project.id, number(Thing::Version, &which)?).await?))
}
