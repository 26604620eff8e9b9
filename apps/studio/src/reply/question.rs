//! A user's message and its attachments, as the model is sent them.

use base64::prelude::{BASE64_STANDARD, Engine};
use frontagent_agent::limits::RESULTS_SHARE;
use frontagent_llm::Message;
use imagesize::ImageType;

use crate::config::Offered;
use crate::documents::text_of;
use crate::error::{Answer, Code};
use crate::limits::{MAX_ATTACHED_IMAGE_BYTES, MAX_ATTACHMENTS, MAX_IMAGE_SIDE};
use crate::tools::page_of;
use crate::types::WorkspaceFile;
use crate::workspace::Workspace;

pub(super) async fn compose(
    workspace: &Workspace,
    offered: &Offered,
    content: &str,
    paths: Vec<String>,
) -> Answer<(Message, Vec<WorkspaceFile>)> {
    Code::TooLarge.unless(
        paths.len() <= MAX_ATTACHMENTS,
        format!("a message takes up to {MAX_ATTACHMENTS} attachments"),
    )?;
    let (mut text, mut images, mut files) = (content.to_owned(), Vec::new(), Vec::new());
    let documents = paths.iter().filter(|path| !is_image(path)).count();
    let budget = offered.model.share_of_context(RESULTS_SHARE).share(documents);
    for path in paths {
        let (bytes, file) = workspace.with(move |workspace| workspace.read(&path)).await?;
        if is_image(&file.path) {
            image_problem(&file.path, &bytes)?;
            text.push_str(&format!("\n\n[Attached image: {}]", file.path));
            images.push(BASE64_STANDARD.encode(bytes));
        } else {
            let page = page_of(&text_of(&file.path, &bytes).await?, 0, &budget);
            text.push_str(&format!("\n\n[Attached file: {}]\n{page}\n[End of the file]", file.path));
        }
        files.push(file);
    }
    Ok((
        if images.is_empty() { Message::User(text) } else { Message::UserWithImages { text, images } },
        files,
    ))
}

pub(crate) fn is_image(name: &str) -> bool {
    let ending = name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase());
    matches!(ending.as_deref(), Some("png" | "jpg" | "jpeg" | "gif" | "webp"))
}

/// A provider that refuses one image refuses the rest of the conversation with it.
pub(crate) fn image_problem(name: &str, bytes: &[u8]) -> Answer<()> {
    let is_known = matches!(
        imagesize::image_type(bytes),
        Ok(ImageType::Png | ImageType::Jpeg | ImageType::Gif | ImageType::Webp)
    );
    let size = imagesize::blob_size(bytes).ok().filter(|_| is_known);
    let size = size
        .ok_or_else(|| Code::UnreadableFile.because(format!("{name} is no PNG, JPEG, GIF or WebP image")))?;
    Code::TooLarge.unless(
        bytes.len() <= MAX_ATTACHED_IMAGE_BYTES && size.width.max(size.height) <= MAX_IMAGE_SIDE,
        format!("{name} is over {MAX_ATTACHED_IMAGE_BYTES} bytes or {MAX_IMAGE_SIDE} pixels a side. Attach a smaller copy"),
    )
}
