//! Reading a screenshot or a mock-up for a model.

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use imagesize::ImageType;

use crate::limits::{MAX_IMAGE_BYTES, MAX_IMAGE_SIDE};

pub(crate) const BLIND: &str = "the model isn't known to see images. If it does, pass --vision on";

pub(crate) fn is_image(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ["png", "jpg", "jpeg", "gif", "webp"].iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// Returns the image in base64. The error is a sentence about `name`.
pub(crate) fn read(file: &Path, name: &str) -> Result<String, String> {
    let unreadable = |error| format!("can't read the image {name}: {error}");
    let facts = file.metadata().map_err(unreadable)?;
    if !facts.is_file() {
        return Err(no_image(name));
    }
    ensure_small(facts.len(), name)?;
    encode(&std::fs::read(file).map_err(unreadable)?, name)
}

/// Does the same for an image that is in no file.
pub(crate) fn encode(bytes: &[u8], name: &str) -> Result<String, String> {
    ensure_small(bytes.len() as u64, name)?;
    let kind = imagesize::image_type(bytes);
    if !matches!(kind, Ok(ImageType::Png | ImageType::Jpeg | ImageType::Gif | ImageType::Webp)) {
        return Err(no_image(name));
    }
    let size = imagesize::blob_size(bytes).map_err(|_| no_image(name))?;
    if size.width.max(size.height) > MAX_IMAGE_SIDE {
        return Err(format!(
            "{name} is {} by {} pixels, and a side may have {MAX_IMAGE_SIDE}. Crop it",
            size.width, size.height
        ));
    }
    Ok(BASE64_STANDARD.encode(bytes))
}

fn ensure_small(bytes: u64, name: &str) -> Result<(), String> {
    if bytes > MAX_IMAGE_BYTES as u64 {
        return Err(format!(
            "{name} has {bytes} bytes, and an image may have {MAX_IMAGE_BYTES}. Make it smaller"
        ));
    }
    Ok(())
}

fn no_image(name: &str) -> String {
    format!("{name} is not a PNG, JPEG, GIF or WebP image")
}
