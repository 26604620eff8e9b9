//! The live line on stderr, which is wiped when it is dropped.

use std::ops::Deref;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use nix::sys::termios::{LocalFlags, SetArg, tcgetattr, tcsetattr};
use nix::unistd::{getpgrp, tcgetpgrp};

pub(super) struct Spinner {
    bar: ProgressBar,
    echoed_controls: bool,
}

impl Spinner {
    pub(super) fn start() -> Self {
        // An echoed `^C` would move the cursor down, and the line above it would never be wiped.
        let echoed_controls = echo_controls(false).unwrap_or_default();
        let bar = ProgressBar::new_spinner().with_style(spinning());
        bar.enable_steady_tick(Duration::from_millis(120));
        Self { bar, echoed_controls }
    }
}

impl Deref for Spinner {
    type Target = ProgressBar;

    fn deref(&self) -> &ProgressBar {
        &self.bar
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        if self.echoed_controls {
            echo_controls(true);
        }
    }
}

pub(super) fn spinning() -> ProgressStyle {
    ProgressStyle::with_template("{elapsed:>10.dim} {spinner:.cyan} {wide_msg}").expect("valid")
}

/// Whether they were echoed before. A background job that set this would be stopped, so it doesn't.
fn echo_controls(wanted: bool) -> Option<bool> {
    let terminal = std::io::stderr();
    tcgetpgrp(&terminal).ok().filter(|foreground| *foreground == getpgrp())?;
    let mut settings = tcgetattr(&terminal).ok()?;
    let before = settings.local_flags.contains(LocalFlags::ECHOCTL);
    settings.local_flags.set(LocalFlags::ECHOCTL, wanted);
    tcsetattr(&terminal, SetArg::TCSANOW, &settings).ok().map(|()| before)
}
