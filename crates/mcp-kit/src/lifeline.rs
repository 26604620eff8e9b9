//! How a client's successor can tell that the servers of a killed client have ended, and when they did.

use std::fs::File;
use std::io::Write;
use std::sync::Arc;
use std::time::SystemTime;

use crate::limits::HEARTBEAT;

pub(crate) const VARIABLE: &str = "FRONTAGENT_LIFELINE";

/// A shared lock on the file that the client has named, whose time is kept current.
pub(crate) struct Lifeline(Arc<File>);

impl Lifeline {
    pub(crate) fn hold() -> Option<Self> {
        let file = Arc::new(File::options().append(true).open(std::env::var_os(VARIABLE)?).ok()?);
        file.lock_shared().ok()?;
        // A byte in the file says that its time is the exact time of the end.
        drop(file.set_len(0));
        let beating = file.clone();
        std::thread::spawn(move || {
            loop {
                drop(beating.set_modified(SystemTime::now()));
                std::thread::sleep(HEARTBEAT);
            }
        });
        Some(Self(file))
    }

    /// Call once nothing that this server started is left.
    pub(crate) fn end(self) {
        drop((&*self.0).write_all(b"\n").and_then(|()| self.0.set_modified(SystemTime::now())));
    }
}
