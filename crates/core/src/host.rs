//! What a caller supplies.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use frontagent_llm::Meter;
use frontagent_mcp_kit::file::RUNS_FOLDER;
use frontagent_workspace::Environment;
use tokio_util::sync::CancellationToken;

use crate::external::{ExternalTool, ToolServers};
use crate::{Approver, Event, FolderJournal, JournalStore, Launcher, LocalLauncher, Retriever, Skills};

/// Where a run happens, and who hears of it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Host {
    pub project: PathBuf,
    pub launcher: Arc<dyn Launcher>,
    pub journal: Arc<dyn JournalStore>,
    pub approver: Arc<dyn Approver>,
    pub on_event: Arc<dyn Fn(&Event) + Send + Sync>,
    /// Cancelling ends the run and all its processes. What it has written stays, and can be undone.
    pub cancel: CancellationToken,
    pub skills: Skills,
    /// Where the user keeps `SKILL.md` skills, the nearest last. The built-in ones and the project's are always found.
    pub skill_folders: Vec<PathBuf>,
    /// The team's knowledge, if there is any to search.
    pub retriever: Option<Arc<dyn Retriever>>,
    /// A folder in which the checks keep their copies of the project and their results, to be faster the next time.
    pub cache: Option<PathBuf>,
    /// The values of the variables that the steps in `frontagent.toml` name. They reach no prompt, journal or report.
    pub variables: BTreeMap<String, String>,
    /// A model's acceptance steps may send requests that write, and nobody is asked.
    pub allow_writes: bool,
    #[doc(hidden)]
    pub tool_servers: Arc<ToolServers>,
    /// The caller's own tools, for each agent that may run commands.
    #[doc(hidden)]
    pub tools: Vec<Arc<dyn ExternalTool>>,
    #[doc(hidden)]
    pub environment: Option<Arc<dyn Environment>>,
    #[doc(hidden)]
    pub meter: Option<Arc<dyn Meter>>,
    /// The notices that its listener need not hear again.
    pub(crate) told: Arc<Mutex<HashSet<String>>>,
}

impl Host {
    /// Servers from this machine, and journals in the project's `.frontagent/runs`.
    pub fn local(project: impl Into<PathBuf>, approver: Arc<dyn Approver>) -> Self {
        let project = project.into();
        Self {
            launcher: Arc::new(LocalLauncher::default()),
            journal: Arc::new(FolderJournal::new(project.join(RUNS_FOLDER))),
            project,
            approver,
            on_event: Arc::new(|_| {}),
            cancel: CancellationToken::new(),
            skills: Skills::default(),
            skill_folders: Vec::new(),
            retriever: None,
            cache: None,
            variables: BTreeMap::new(),
            allow_writes: false,
            tool_servers: Arc::default(),
            tools: Vec::new(),
            environment: None,
            meter: None,
            told: Arc::default(),
        }
    }
}
