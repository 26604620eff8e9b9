//! Bounds of `mcp-web`.

use std::time::Duration;

/// Time for the browser to start.
pub(crate) const LAUNCH_TIMEOUT: Duration = Duration::from_secs(90);
/// Starts of ChromeDriver while the port that it picks is in use.
pub(crate) const MAX_DRIVER_STARTS: usize = 5;
/// Time that a page has to answer. Past it, the browser is started again.
pub(crate) const COMMAND_TIMEOUT: Duration = Duration::from_secs(25);
/// Time between checks that a page which doesn't answer has not crashed.
pub(crate) const CRASH_CHECK_INTERVAL: Duration = Duration::from_secs(2);
/// Time that a tab has to answer when it is selected in Chromium. Past it, the tab is reloaded.
pub(crate) const POPUP_TIMEOUT: Duration = Duration::from_secs(2);
/// Time for a page to load. Past it, the page is shown as it stands.
pub(crate) const PAGE_LOAD_TIMEOUT: Duration = Duration::from_secs(45);
/// Time that an action waits for its element.
pub(crate) const ELEMENT_TIMEOUT: Duration = Duration::from_secs(5);
/// Tries to click an element that moves away from the pointer.
pub(crate) const MAX_CLICK_ATTEMPTS: usize = 3;
/// Time that `browser_wait_for_selector` waits, unless `timeout` says otherwise.
pub(crate) const DEFAULT_WAIT: Duration = Duration::from_secs(10);
/// Time without a change after which a new page has settled. After an action, two frames are enough.
pub(crate) const QUIET_AFTER_LOAD: Duration = Duration::from_millis(150);
/// Time to wait for a page that never settles.
pub(crate) const MAX_SETTLE: Duration = Duration::from_secs(5);
/// Time that `verify` waits after a click, on a page whose requests never stop.
pub(crate) const RESTLESS_SETTLE: Duration = Duration::from_millis(700);
/// Times that a page is read again because it was replaced under the reading.
pub(crate) const MAX_REREADS: usize = 100;
/// Bytes of the snapshot that comes with an action on a new page.
pub(crate) const BRIEF_SNAPSHOT_BYTES: usize = 6_000;
/// Frames of a page that are read.
pub(crate) const MAX_FRAMES: usize = 20;
/// Distinct console messages kept, of errors and of the rest each. The oldest go first.
pub(crate) const MAX_CONSOLE_MESSAGES: usize = 500;
/// Bytes kept of one console message.
pub(crate) const MAX_MESSAGE_BYTES: usize = 2_000;
/// New errors that an action's result shows.
pub(crate) const MAX_NEW_ERRORS: usize = 10;
/// Requests kept. The oldest that succeeded go first.
pub(crate) const MAX_REQUESTS: usize = 2_000;
/// Bytes in a script or source map that is fetched to map a stack, and in all the maps that are kept.
pub(crate) const MAX_SOURCE_MAP_BYTES: usize = 64 * 1024 * 1024;
/// Time to fetch one.
pub(crate) const SOURCE_MAP_TIMEOUT: Duration = Duration::from_secs(3);
/// Time after which one call fetches no more of them.
pub(crate) const MAPPING_TIMEOUT: Duration = Duration::from_secs(10);
/// Source maps kept.
pub(crate) const MAX_SOURCE_MAPS: usize = 50;
/// Pixels on each side of a screenshot or the viewport. A longer page comes in tiles.
pub(crate) const MAX_SCREENSHOT_SIDE: u32 = 7_900;
/// Tiles in one screenshot.
pub(crate) const MAX_TILES: u32 = 4;
/// Time to download axe-core or chromium-bidi.
pub(crate) const FETCH_TIMEOUT: Duration = Duration::from_secs(40);
/// Time after a failed download in which audits do without it.
pub(crate) const FETCH_RETRY_PAUSE: Duration = Duration::from_secs(300);
/// Time for ChromeDriver to start a browser, before the browser is started without it.
pub(crate) const DRIVER_TIMEOUT: Duration = Duration::from_secs(25);
/// Time for a browser that has closed its pipe to say why.
pub(crate) const LAST_WORDS_TIMEOUT: Duration = Duration::from_secs(2);
/// Frames that are kept of an error's stack.
pub(crate) const MAX_STACK_FRAMES: usize = 10;
/// Time that `verify` gives a dev server to compile a page's code.
pub(crate) const CODE_LOAD_TIMEOUT: Duration = Duration::from_secs(90);
/// Time that `verify` waits for a blank page which has thrown an exception.
pub(crate) const BLANK_AFTER_ERROR: Duration = Duration::from_secs(1);
/// Time that the main part of a page may stay empty, or a large part show only a spinner, with its layout around it.
pub(crate) const EMPTY_MAIN_PATIENCE: Duration = Duration::from_secs(5);
/// Bytes in a response that is kept, in case it is an API's refusal.
pub(crate) const MAX_REFUSAL_BYTES: usize = 4096;
/// Bytes of such a refusal that are shown.
pub(crate) const SHOWN_REFUSAL_BYTES: usize = 400;
/// Bytes in a request's body that is read to tell a GraphQL query from a write.
pub(crate) const MAX_JUDGED_BODY_BYTES: usize = 1024 * 1024;
/// Time for the browser to hand over that body.
pub(crate) const BODY_TIMEOUT: Duration = Duration::from_secs(1);
