//! Games.

use std::time::Duration;

/// Bytes in a brief, a persona or a change.
pub(crate) const MAX_BRIEF_BYTES: usize = 20_000;
/// Repairs of one tool in one round, unless `MAX_LOCAL_REPAIR_ITERATIONS` says otherwise.
pub(crate) const DEFAULT_LOCAL_REPAIRS: usize = 8;
/// Further rounds of a design, and again of a playtest, unless `MAX_AGENT_REPAIR_ITERATIONS` says otherwise.
pub(crate) const DEFAULT_GLOBAL_REPAIRS: usize = 5;
/// Time for one command's whole work, unless `--deadline` says otherwise.
pub(crate) const DEFAULT_DEADLINE: Duration = Duration::from_secs(3_600);
/// Time for a model to check edges, score a design or judge images, unless `--check-timeout` says otherwise.
pub(crate) const DEFAULT_CHECK_TIMEOUT: Duration = Duration::from_secs(180);
/// Requests for such a verdict, the first included, while the reply can't be read.
pub(crate) const MAX_VERDICT_ATTEMPTS: usize = 2;
/// Faults in one repair's checklist.
pub(crate) const MAX_CHECKLIST_FAULTS: usize = 40;
/// Bytes of an unreadable reply that its repair is shown.
pub(crate) const MAX_SHOWN_REPLY_BYTES: usize = 8_000;
/// Tokens in a small model's reply.
pub(crate) const MAX_COMPACT_REPLY_TOKENS: usize = 2_000;
/// Bytes in one of a pack's JSON or SVG files.
pub(crate) const MAX_TEXT_BYTES: usize = 1024 * 1024;
/// Bytes in one of its PNG files.
pub(crate) const MAX_IMAGE_BYTES: usize = 32 * 1024 * 1024;
/// Items in any one list of a pack.
pub(crate) const MAX_ITEMS: usize = 400;
/// Bytes in an id, or in a text's key.
pub(crate) const MAX_ID_BYTES: usize = 80;
/// Pixels in a side of the game.
pub(crate) const MAX_GAME_SIDE: u32 = 1_920;
/// Lights in a scene.
pub(crate) const MAX_LIGHTS: usize = 8;
/// Images in a manifest.
pub(crate) const MAX_IMAGES: usize = 48;
/// Pixels in a side of an image that is no background.
pub(crate) const MAX_SPRITE_SIDE: u32 = 280;
/// Pixels in a side of the atlas, or of an image file.
pub(crate) const MAX_PICTURE_SIDE: u32 = 4_096;
/// Seconds in a sound.
pub(crate) const MAX_SOUND_SECONDS: f64 = 3.0;
/// Requests for one image to one source, the first included.
pub(crate) const MAX_IMAGE_ATTEMPTS: usize = 3;
/// Images that a model compares for style in one request.
pub(crate) const IMAGES_JUDGED_AT_ONCE: usize = 16;
/// Inputs and screenshots in one playtest.
pub(crate) const MAX_MOVES: usize = 500;
/// Frames of the stack of an error that a playtest meets.
pub(crate) const MAX_FRAMES: usize = 4;
