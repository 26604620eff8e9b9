use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Request, State};
use tokio::task::spawn_blocking;

use crate::auth::Admin;
use crate::cluster::Cluster;
use crate::cluster::Signal;
use crate::config::LiveConfig;
use crate::error::Answer;
use crate::flags::Flags;
use crate::limits::MAX_UPLOAD_BYTES;
use crate::routes::input::upload;
use crate::skills::{install, remove};
use crate::types::{Skill, SkillList};

/// List the skills
#[utoipa::path(get, path = "/api/admin/skills", responses((status = 200, body = SkillList)))]
pub(super) async fn list_skills(State(config): State<Arc<LiveConfig>>, _: Admin) -> Json<SkillList> {
    listed(&config)
}

/// Add every skill in a zip. One of the same name is replaced
#[utoipa::path(post, path = "/api/admin/skills", request_body(content_type = "application/zip"), responses((status = 200, body = SkillList)))]
pub(super) async fn add_skills(
    State(config): State<Arc<LiveConfig>>,
    State(flags): State<Arc<Flags>>,
    State(cluster): State<Arc<Cluster>>,
    _: Admin,
    request: Request,
) -> Answer<Json<SkillList>> {
    let data = flags.data.clone();
    let (zip, _turn) = upload(request, MAX_UPLOAD_BYTES, &data).await?;
    spawn_blocking(move || install(&data, &zip)).await??;
    cluster.announce(Signal::ConfigChanged).await?;
    Ok(listed(&config))
}

/// Remove a skill that was uploaded
#[utoipa::path(delete, path = "/api/admin/skills/{name}", responses((status = 200, body = SkillList)))]
pub(super) async fn remove_skill(
    State(config): State<Arc<LiveConfig>>,
    State(flags): State<Arc<Flags>>,
    State(cluster): State<Arc<Cluster>>,
    _: Admin,
    Path(name): Path<String>,
) -> Answer<Json<SkillList>> {
    let data = flags.data.clone();
    spawn_blocking(move || remove(&data, &name)).await??;
    cluster.announce(Signal::ConfigChanged).await?;
    Ok(listed(&config))
}

fn listed(config: &LiveConfig) -> Json<SkillList> {
    let config = config.current();
    let skills = config.skills.all().map(|skill| Skill {
        name: skill.name.clone(),
        description: skill.description.clone(),
        is_built_in: skill.path().is_none(),
    });
    Json(SkillList { skills: skills.collect() })
}
