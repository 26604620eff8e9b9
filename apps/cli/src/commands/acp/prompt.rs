//! An editor's prompt, as a chat's message and what comes with it.

use std::path::Path;

use agent_client_protocol::v1::schema::{ContentBlock, EmbeddedResourceResource};
use anyhow::{Context, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use frontagent_core::chat::Attachment;
use frontagent_mcp_kit::file::holds_secrets;
use url::Url;

pub(super) struct Prompt {
    pub(super) text: String,
    pub(super) attachments: Vec<Attachment>,
}

impl Prompt {
    pub(super) fn of(blocks: Vec<ContentBlock>, project: &Path) -> anyhow::Result<Self> {
        let mut prompt = Self { text: String::new(), attachments: Vec::new() };
        for block in blocks {
            match block {
                ContentBlock::Text(block) => prompt.add_words(&block.text),
                ContentBlock::Image(image) => {
                    prompt.add_image("what you attached".to_owned(), &image.data)?
                }
                ContentBlock::ResourceLink(link) => match path_in(project, &link.uri) {
                    // The chat reads it as it does any mentioned file.
                    Some(path) => prompt.add_words(&format!("@\"{path}\"")),
                    None => prompt.add_words(&link.uri),
                },
                ContentBlock::Resource(embedded) => prompt.add_resource(embedded.resource, project)?,
                _ => bail!("a message may hold text, images and files, and no sound"),
            }
        }
        prompt.text = prompt.text.trim().to_owned();
        ensure!(!prompt.text.is_empty() || !prompt.attachments.is_empty(), "the message is empty");
        if prompt.text.is_empty() {
            prompt.text = "See the image.".to_owned();
        }
        Ok(prompt)
    }

    fn add_words(&mut self, words: &str) {
        if !self.text.ends_with(char::is_whitespace) && !words.starts_with(char::is_whitespace) {
            self.text.push(' ');
        }
        self.text += words;
    }

    fn add_image(&mut self, name: String, base64: &str) -> anyhow::Result<()> {
        let bytes = BASE64_STANDARD.decode(base64).with_context(|| format!("{name} is not in base64"))?;
        self.attachments.push(Attachment::Image { name, bytes });
        Ok(())
    }

    /// Its text is the editor's, which may be unsaved, or only the selected lines.
    fn add_resource(&mut self, resource: EmbeddedResourceResource, project: &Path) -> anyhow::Result<()> {
        match resource {
            EmbeddedResourceResource::TextResourceContents(file) => {
                let (address, lines) = file.uri.split_once('#').unwrap_or((&file.uri, ""));
                let path = path_in(project, address).unwrap_or(address.to_owned());
                ensure!(!holds_secrets(&path), "{path} holds secrets, which no model may read");
                let name = if lines.is_empty() { path } else { format!("{path}#{lines}") };
                self.add_words(&name);
                self.attachments.push(Attachment::Text { name, text: file.text });
            }
            EmbeddedResourceResource::BlobResourceContents(file) => {
                let name = path_in(project, &file.uri).unwrap_or(file.uri);
                self.add_words(&name);
                self.add_image(name, &file.blob)?;
            }
            _ => bail!("the editor has sent a kind of file that FrontAgent doesn't know"),
        }
        Ok(())
    }
}

/// Returns `None` if `uri` is no file of the project.
fn path_in(project: &Path, uri: &str) -> Option<String> {
    let file = Url::parse(uri).ok()?.to_file_path().ok()?;
    let inside = file.strip_prefix(project).ok()?.to_str()?;
    Some(if inside.is_empty() { ".".to_owned() } else { inside.to_owned() })
}
