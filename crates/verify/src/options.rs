//! What a caller asks for, and what it hears while it waits.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use frontagent_sdd::Spec;
use frontagent_workspace::Originals;
use url::Url;

use crate::steps::Step;
use crate::{Check, CheckResult, Shard};

#[derive(Clone, Default)]
pub struct Options {
    /// It must be canonical.
    pub root: PathBuf,
    pub spec: Arc<Spec>,
    pub package_manager: Option<String>,
    /// Where scratch copies and results are kept from one time to the next. With `None`, nothing is kept.
    pub cache: Option<PathBuf>,
    pub base: Base,
    /// Go by the base's `[app]` and spec, so that a change can't switch off its own checks.
    pub uses_base_settings: bool,
    pub placement: Placement,
    /// Visit only this share of the pages.
    pub shard: Option<Shard>,
    /// A WebDriver server whose browser is used, such as a Selenium Grid.
    pub webdriver: Option<Url>,
    /// A shorter time for each command, from a caller whose tools are known to be there and to be quick.
    /// One that is missing or too slow is then the project's fault.
    pub command_timeout: Option<Duration>,
    /// Empty for every check. `Browser` stands for all that needs a page.
    pub only: Vec<Check>,
    /// Look at every page and run every test, whether or not the change can reach them.
    pub all: bool,
    /// Fail on any difference in how a page looks or reads.
    pub same: bool,
    /// Use no stored result.
    pub fresh: bool,
    /// The checks whose old failures count too.
    pub must_pass: Vec<Check>,
    /// A project with no tests then can't be verified.
    pub needs_tests: bool,
    /// Report overflow, broken images and accessibility as `Check::Audit`, and not as a part of `Check::Browser`.
    pub audits_apart: bool,
    pub steps: Vec<Step>,
    /// The lists of steps that proved earlier features. They must still hold, unless `steps` has the feature anew.
    pub earlier_steps: Vec<Vec<Step>>,
    pub steps_may_write: bool,
    /// Requests that the steps may send all the same, such as `POST /api/cart`.
    pub allowed_writes: Vec<String>,
    /// Steps that all hold on the base then prove nothing.
    pub steps_must_be_new: bool,
    /// A page to visit in any case, and the one on which the steps start.
    pub start_path: Option<String>,
    /// A server of the caller's, or why it has none though it should.
    pub server: Option<Result<Url, String>>,
    /// The name under which [`record_base`](crate::record_base) keeps what that server showed before the change.
    pub recording: Option<String>,
    /// The values of the variables that the settings' steps name. They reach no report.
    pub variables: BTreeMap<String, String>,
}

#[derive(Clone, Default)]
pub enum Base {
    /// Every fault counts.
    #[default]
    None,
    /// `HEAD`, or the merge base of `since` with it.
    Git { since: Option<String> },
    /// The project as it is, but for these files, which someone else has changed.
    Recorded(Originals),
    /// The same, for a run's own change.
    Originals(Originals),
}

/// Where the project's own commands run. The base's always run in a scratch copy.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Placement {
    /// The build runs in a scratch copy, so that it overwrites nothing.
    #[default]
    BuildAside,
    /// The build runs in the project where that can't disturb a server, as the caller can undo what it writes.
    InPlace,
    /// The dev server runs in a scratch copy too.
    ServeAside,
    /// Every script runs in a scratch copy, as nobody could undo what it writes.
    ScriptsAside,
    /// Each runs in the project and alone, as in a remote sandbox.
    OneAtATime,
}

pub enum Progress<'a> {
    Started(Check),
    /// The check has failed, and is now run on the base to tell old failures from new.
    StartedOnBase(Check),
    FinishedOnBase(&'a CheckResult),
    Finished(&'a CheckResult),
    /// The app is served there.
    Serving(&'a Url),
    /// So many pages have been visited, of those known so far.
    Visited {
        done: usize,
        known: usize,
    },
    /// The steps of one feature have run at one width.
    FeatureTried {
        feature: &'a str,
        error: Option<&'a str>,
    },
    Notice(&'a str),
}

impl Options {
    pub fn runs(&self, check: Check) -> bool {
        self.only.is_empty() || self.only.contains(&check)
    }

    /// The first shard does all that is not split, so that no fault is told twice.
    pub fn is_later_shard(&self) -> bool {
        self.shard.is_some_and(|shard| !shard.is_first())
    }

    pub(crate) fn is_for_a_run(&self) -> bool {
        matches!(self.base, Base::None | Base::Originals(_))
    }

    /// Whether there is something to check even if no file has changed.
    pub(crate) fn asks_beyond_the_change(&self) -> bool {
        self.is_for_a_run() || self.all || !self.steps.is_empty() || self.server.is_some()
    }
}
