//! Committing a run's change, and nothing of the user's, and publishing it.
//! Each step looks at what is there first, so that it can run again after a crash.

mod commit;
mod git;
mod pull_request;
mod readiness;
mod unpushed;

pub use self::commit::{Commit, Committed, commit, refuse_others_edits};
pub use self::git::Git;
pub use self::pull_request::{Opened, open_pull_request};
pub use self::readiness::{Needs, check_readiness, note_origin};
pub use self::unpushed::{push, unpushed_commits};
