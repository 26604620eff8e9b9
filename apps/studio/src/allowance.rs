//! Each user's share, as the admin has set it: tokens, builds at once, projects and disk. A limit of 0 is none.

use std::sync::Arc;

use crate::config::LiveConfig;
use crate::db::Db;
use crate::error::{Answer, Reason, ensure};

pub(crate) struct Allowance {
    db: Arc<Db>,
    config: Arc<LiveConfig>,
}

impl Allowance {
    pub(crate) fn new(db: Arc<Db>, config: Arc<LiveConfig>) -> Self {
        Self { db, config }
    }

    /// Refuses unless there is room for `more`.
    pub(crate) async fn ensure_tokens(&self, user: &str, project: Option<&str>, more: i64) -> Answer<()> {
        let config = self.config.current();
        let limit = config.stored.user_token_limit;
        if limit > 0 {
            let spent = self.db.tokens_this_month(user).await?;
            ensure(spent + more <= limit, Reason::UserTokenLimit { limit })?;
        }
        let limit = config.stored.project_token_limit;
        if limit > 0
            && let Some(project) = project
        {
            let spent = self.db.project(project, None).await?.map_or(0, |project| project.tokens);
            ensure(spent + more <= limit, Reason::ProjectTokenLimit { limit })?;
        }
        Ok(())
    }

    /// `project` is the one that is about to be built, which may count as busy already.
    pub(crate) async fn ensure_build(&self, user: &str, project: Option<&str>) -> Answer<()> {
        let limit = self.config.current().stored.user_build_limit;
        let others = self.db.count_busy_projects(user, project.unwrap_or_default()).await?;
        ensure(limit == 0 || others < limit, Reason::BuildLimit { limit })
    }

    pub(crate) async fn ensure_project(&self, user: &str) -> Answer<()> {
        let limit = self.config.current().stored.user_project_limit;
        let projects = self.db.count_projects(user).await?;
        ensure(limit == 0 || projects < limit, Reason::ProjectLimit { limit })
    }

    /// Refuses unless there is room for `more` bytes, and returns how many bytes are free before those.
    pub(crate) async fn ensure_disk(&self, user: &str, more: usize) -> Answer<u64> {
        let mebibytes = self.config.current().stored.user_disk_limit;
        if mebibytes == 0 {
            return Ok(u64::MAX);
        }
        let free = (mebibytes << 20) - self.db.bytes_used(user).await?;
        ensure(free > more as i64, Reason::DiskLimit { mebibytes })?;
        Ok(free as u64)
    }
}
