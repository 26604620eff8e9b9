//! A user's message and its attachments, as the model is sent them.

use base64::prelude::{BASE64_STANDARD, Engine};
use frontagent_agent::limits::RESULTS_SHARE;
use frontagent_llm::Message;

use crate::config::Offered;
use crate::documents;
use crate::error::{Answer, Reason, ensure};
use crate::images::{ensure_sendable, is_image};
use crate::limits::MAX_ATTACHMENTS;
use crate::tools::page_of;
use crate::types::WorkspaceFile;
use crate::workspace::Workspace;

pub(super) async fn compose(
    workspace: &Workspace,
    offered: &Offered,
    content: &str,
    paths: Vec<String>,
) -> Answer<(Message, Vec<WorkspaceFile>)> {
    ensure(paths.len() <= MAX_ATTACHMENTS, Reason::TooManyAttachments { most: MAX_ATTACHMENTS })?;
    let (mut text, mut images, mut files) = (content.to_owned(), Vec::new(), Vec::new());
    let documents = paths.iter().filter(|path| !is_image(path)).count();
    let budget = offered.model.share_of_context(RESULTS_SHARE).share(documents);
    for path in paths {
        let (bytes, mut file) = workspace.with(move |workspace| workspace.read(&path)).await?;
        if is_image(&file.path) {
            ensure_sendable(&file.path, &bytes)?;
            text.push_str(&format!("\n\n[Attached image: {}]", file.path));
            images.push(BASE64_STANDARD.encode(bytes));
        } else {
            let document = documents::read(&file.path, &bytes).await?;
            file.unread_pages = document.unread_pages;
            let page = page_of(&document.text, 0, &budget);
            text.push_str(&format!("\n\n[Attached file: {}]\n{page}\n[End of the file]", file.path));
        }
        files.push(file);
    }
    Ok((
        if images.is_empty() { Message::User(text) } else { Message::UserWithImages { text, images } },
        files,
    ))
}
