use axum::Json;
use axum::extract::{Path, Request, State};
use tokio::task::spawn_blocking;

use super::settings::changed;
use crate::auth::Admin;
use crate::error::Answer;
use crate::limits::MAX_UPLOAD_BYTES;
use crate::routes::input::upload;
use crate::skills::{install, remove};
use crate::studio::{Shared, Studio};
use crate::types::{Skill, SkillList};

/// List the skills
#[utoipa::path(get, path = "/api/admin/skills", responses((status = 200, body = SkillList)))]
pub(super) async fn list_skills(State(studio): State<Shared>, _: Admin) -> Json<SkillList> {
    listed(&studio)
}

/// Add every skill in a zip. One of the same name is replaced
#[utoipa::path(post, path = "/api/admin/skills", request_body(content_type = "application/zip"), responses((status = 200, body = SkillList)))]
pub(super) async fn add_skills(
    State(studio): State<Shared>,
    _: Admin,
    request: Request,
) -> Answer<Json<SkillList>> {
    let data = studio.data.clone();
    let (zip, _turn) = upload(request, MAX_UPLOAD_BYTES, &data).await?;
    spawn_blocking(move || install(&data, &zip)).await??;
    changed(&studio).await.map(|_| listed(&studio))
}

/// Remove a skill that was uploaded
#[utoipa::path(delete, path = "/api/admin/skills/{name}", responses((status = 200, body = SkillList)))]
pub(super) async fn remove_skill(
    State(studio): State<Shared>,
    _: Admin,
    Path(name): Path<String>,
) -> Answer<Json<SkillList>> {
    let data = studio.data.clone();
    spawn_blocking(move || remove(&data, &name)).await??;
    changed(&studio).await.map(|_| listed(&studio))
}

fn listed(studio: &Studio) -> Json<SkillList> {
    let config = studio.config();
    let skills = config.skills.all().map(|skill| Skill {
        name: skill.name.clone(),
        description: skill.description.clone(),
        is_built_in: skill.path().is_none(),
    });
    Json(SkillList { skills: skills.collect() })
}
