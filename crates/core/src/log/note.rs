//! The lines of a journal that resuming needs and no listener does.

use std::collections::{BTreeMap, BTreeSet};

use frontagent_workspace::journal::read_lines;
use serde::{Deserialize, Serialize};

use crate::{Check, Diagnostic, Error, Event, JournalStore, RunOptions};

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub(crate) enum Note {
    /// This is the header.
    Journal {
        version: u64,
        started: String,
        options: Box<RunOptions>,
    },
    Baseline(Box<Baseline>),
    /// The open heal is about the acceptance step at this place in the list.
    FailedAcceptanceStep {
        index: usize,
    },
    /// The hash stands for all that the run had changed when a heal began.
    Fingerprint {
        hash: String,
    },
    /// The heal's plan is to take the place of these failed steps.
    Replacing {
        steps: Vec<String>,
    },
    /// The step failed, and the run goes on without it.
    Waived {
        step_id: String,
    },
    /// A role has said that the task is to mend these checks' old failures.
    MustPass {
        checks: Vec<Check>,
    },
    /// A call has moved a file or a folder, as no plan says.
    Moved {
        from: String,
        to: String,
    },
    /// The open heal has changed the project through its tools, and the model has said this of it.
    Fixed {
        summary: String,
    },
}

/// What the guard found before the first change, and what package.json said.
#[derive(Default, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Baseline {
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// A baseline of 0.1.0 has no warnings about references, so none of them can be held against the run.
    #[serde(default)]
    pub(crate) has_references: bool,
    pub(crate) packages: BTreeSet<String>,
    /// The scripts of package.json that the checks run, by name.
    pub(crate) check_scripts: BTreeMap<String, String>,
    /// The same for the other packages of a monorepo, by the path of each one's package.json.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) scripts_of_packages: BTreeMap<String, BTreeMap<String, String>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Entry {
    Event(Event),
    Note(Note),
}

/// Passes over the workspace's own lines, and over one that a crash cut short.
pub(super) fn entries(store: &dyn JournalStore, run_id: &str) -> Result<Vec<Entry>, Error> {
    Ok(read_lines(store, run_id)?.iter().filter_map(|line| serde_json::from_str(line).ok()).collect())
}
