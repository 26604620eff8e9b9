//! Bounds of `verify`.

use std::time::Duration;

/// Time for a dev server or a preview to start.
pub const SERVER_TIMEOUT: Duration = Duration::from_secs(90);
/// Problems that one check lists.
pub const MAX_PROBLEMS: usize = 100;
/// Changed files that are named to a linter or a test runner. With more, it runs on the whole project.
pub const MAX_NAMED_FILES: usize = 200;
/// Steps in one list.
pub const MAX_STEPS: usize = 100;
/// Time that a step waits for what it needs.
pub const STEP_PATIENCE: Duration = Duration::from_secs(5);
/// The same on the base, where most steps are expected to fail.
pub const BASE_STEP_PATIENCE: Duration = Duration::from_millis(700);
/// Dialogs that are answered after one step.
pub const MAX_DIALOGS: usize = 10;
/// Screenshots of one list of steps, at each width.
pub const MAX_SCENES: usize = 5;
/// Time that a page may stay blank, or show only a spinner, once its code has loaded.
pub const LOADING_PATIENCE: Duration = Duration::from_secs(20);
/// Pages that are visited. The others are listed as not seen.
pub const MAX_PAGES: usize = 1_000;
/// Pages that are visited of one route with a parameter, unless `routes` names more.
pub const MAX_EXAMPLES: usize = 2;
/// Other pages that are searched for a link to such a route.
pub const MAX_SCOUTED_PAGES: usize = 20;
/// Links to no known route that are followed to see whether they lead anywhere.
pub const MAX_TESTED_LINKS: usize = 30;
/// Tabs, menus, dialogs and disclosures that are opened on one page at one width, and as many again in its layout.
pub const MAX_OPENERS: usize = 16;
/// Times that a page which never comes to rest may send one request.
pub const MAX_REPEATED_REQUESTS: usize = 15;
/// Visits to each side of a page in which a difference that no changed line explains must show before `--same` fails on it.
pub const SAME_ROUNDS: u32 = 5;
/// Differences that are put into words for one page.
pub const MAX_TOLD_CHANGES: usize = 12;
/// Browsers that visit pages side by side. By default there are no more than the machine has cores.
pub const MAX_BROWSERS: usize = 4;
