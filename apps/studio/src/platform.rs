//! What the chat and the builder both stand on. Neither knows of the other.

use std::sync::Arc;

use crate::allowance::Allowance;
use crate::cluster::Cluster;
use crate::config::LiveConfig;
use crate::db::Db;
use crate::flags::Flags;
use crate::launcher::Launcher;
use crate::shutdown::Shutdown;

pub(crate) struct Platform {
    /// Its data folder is absolute.
    pub(crate) flags: Arc<Flags>,
    pub(crate) db: Arc<Db>,
    pub(crate) config: Arc<LiveConfig>,
    pub(crate) cluster: Arc<Cluster>,
    pub(crate) allowance: Arc<Allowance>,
    pub(crate) launcher: Arc<Launcher>,
    pub(crate) shutdown: Shutdown,
}
