//! How a client's successor can tell that the servers of a killed client have ended, and when they did.

use std::fs::File;
use std::time::SystemTime;

use crate::limits::HEARTBEAT;

pub(crate) const VARIABLE: &str = "FRONTAGENT_LIFELINE";

/// Locks the file that the client has named, and keeps its time current until this process ends.
pub(crate) fn hold() {
    let file = std::env::var_os(VARIABLE).and_then(|path| File::options().append(true).open(path).ok());
    if let Some(file) = file.filter(|file| file.lock_shared().is_ok()) {
        std::thread::spawn(move || {
            loop {
                drop(file.set_modified(SystemTime::now()));
                std::thread::sleep(HEARTBEAT);
            }
        });
    }
}
