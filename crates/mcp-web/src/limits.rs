//! Bounds of `mcp-web`.

use std::time::Duration;

/// Time for one browser call, starting the browser included. Past it, the browser is ended.
pub(crate) const CALL_TIMEOUT: Duration = Duration::from_secs(90);
/// Time for a page to load.
pub(crate) const PAGE_LOAD_TIMEOUT: Duration = Duration::from_secs(60);
/// Time without a request or a change to the document after which a page has settled.
pub(crate) const SETTLED_AFTER: Duration = Duration::from_millis(300);
/// Time to wait for a loaded page that never settles.
pub(crate) const MAX_SETTLE: Duration = Duration::from_secs(5);
/// Distinct console messages kept for a page, of errors and of the rest each.
pub(crate) const MAX_CONSOLE_MESSAGES: usize = 500;
/// Bytes kept of one console message.
pub(crate) const MAX_MESSAGE_BYTES: usize = 2_000;
/// Pixels on each side of a screenshot. A longer page is cut.
pub(crate) const MAX_SCREENSHOT_SIDE: f64 = 7_900.0;
