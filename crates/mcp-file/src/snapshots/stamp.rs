//! Telling that a file hasn't changed without reading it.

use std::time::{Duration, SystemTime};

use cap_std::fs::Metadata;
use frontagent_mcp_kit::platform::version_of;

/// The coarsest clock of a file system in use ticks this often.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// The size and the inode are cut to 32 bits, as they are in git's index.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    pub(super) size: u32,
    pub(super) inode: u32,
    /// Both times count from 1970. No program can set `changed` back.
    pub(super) changed: Duration,
    pub(super) modified: Duration,
}

impl Stamp {
    pub(super) fn of(file: &Metadata) -> Self {
        let (inode, seconds, nanoseconds) = version_of(file);
        let modified = file.modified().map(|time| since_1970(time.into_std()));
        Self {
            size: file.len() as u32,
            inode: inode as u32,
            changed: Duration::new(seconds.unsigned_abs(), nanoseconds as u32),
            modified: modified.unwrap_or_default(),
        }
    }

    /// A file that was written just now could change again within one tick, and keep its stamp.
    pub(super) fn is_settled(&self) -> bool {
        self.changed + CLOCK_TICK < since_1970(SystemTime::now())
    }
}

pub(super) fn since_1970(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}
