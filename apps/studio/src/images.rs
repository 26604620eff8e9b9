//! Which pictures a model can be sent.

use imagesize::ImageType;

use crate::error::{Answer, Reason, ensure};
use crate::limits::{MAX_ATTACHED_IMAGE_BYTES, MAX_IMAGE_SIDE};

pub(crate) fn is_image(name: &str) -> bool {
    let ending = name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase());
    matches!(ending.as_deref(), Some("png" | "jpg" | "jpeg" | "gif" | "webp"))
}

pub(crate) fn media_type(bytes: &[u8]) -> Option<&'static str> {
    match imagesize::image_type(bytes).ok()? {
        ImageType::Png => Some("image/png"),
        ImageType::Jpeg => Some("image/jpeg"),
        ImageType::Gif => Some("image/gif"),
        ImageType::Webp => Some("image/webp"),
        _ => None,
    }
}

/// A provider that refuses one image refuses the rest of the conversation with it.
pub(crate) fn ensure_sendable(name: &str, bytes: &[u8]) -> Answer<()> {
    let name = name.to_owned();
    let (Some(_), Ok(size)) = (media_type(bytes), imagesize::blob_size(bytes)) else {
        return Err(Reason::NotAnImage { name }.into());
    };
    ensure(
        bytes.len() <= MAX_ATTACHED_IMAGE_BYTES && size.width.max(size.height) <= MAX_IMAGE_SIDE,
        Reason::ImageTooLarge { name, bytes: MAX_ATTACHED_IMAGE_BYTES, pixels: MAX_IMAGE_SIDE },
    )
}
