//! Stands in for the tracer in a build without the `traces` feature.

use frontagent_core::Host;

use crate::settings::Settings;

/// This build can send no trace, so there is no value of this type.
pub(crate) enum Tracer {}

pub(crate) enum Watching {}

impl Tracer {
    /// Warns a user who has named a collector, and would otherwise wait for traces in vain.
    pub(crate) fn from_settings(settings: &Settings) -> Option<Self> {
        if settings.collector.is_some() {
            eprintln!(
                "warning: no trace is sent: this build of frontagent has no traces. Install it again with \
                 `--features traces`"
            );
        }
        None
    }

    pub(crate) fn watch(self, _host: &mut Host) -> Watching {
        match self {}
    }
}
