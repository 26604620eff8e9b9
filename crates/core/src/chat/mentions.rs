//! What a message brings with it: each file, folder or picture that it names as `@path`, and what the caller has attached.

use std::path::PathBuf;
use std::sync::LazyLock;

use frontagent_agent::limits::RESULTS_SHARE;
use frontagent_llm::{Message, estimate_tokens};
use frontagent_mcp_kit::file::holds_secrets;
use frontagent_workspace::Project;
use regex::Regex;

use crate::context::Context;
use crate::limits::MAX_IMAGES;
use crate::prompt::skills;
use crate::prompt::text::{fenced, paragraphs};
use crate::tools::{Toolbox, listing, show_file};
use crate::{Error, Event, images};

/// It goes with the user's next message.
pub enum Attachment {
    /// Such as the selected lines in an editor. `name` says where it is from.
    Text {
        name: String,
        text: String,
    },
    Image {
        name: String,
        bytes: Vec<u8>,
    },
}

impl Attachment {
    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text { .. })
    }

    /// Returns those that are text, as paragraphs to end a task with.
    pub fn texts_of(attachments: &[Self]) -> String {
        let mut texts = String::new();
        for attachment in attachments {
            if let Self::Text { name, text } = attachment {
                texts += &format!("\n\n{name}:\n{text}");
            }
        }
        texts
    }
}

#[derive(PartialEq)]
enum Mention {
    /// A file or a folder of the project.
    Path(String),
    /// A picture may be anywhere, as a screenshot seldom lies in the project.
    Image(PathBuf),
}

/// Returns the user's message, after what it mentions and the skills that it triggers.
pub(super) fn message(
    context: &Context,
    toolbox: &Toolbox,
    attachments: &[Attachment],
) -> Result<Message, Error> {
    let mentions = mentions(context)?;
    let mut budget = context.budget(RESULTS_SHARE);
    let mut parts = vec![skills::in_use(context, false)];
    let mut pictures = Vec::new();
    for attachment in attachments {
        match attachment {
            Attachment::Text { name, text } => {
                let mut share = budget.share(attachments.len() + mentions.len());
                let text = share.cut(text);
                share.spend(estimate_tokens(&text));
                budget.regain(share);
                parts.push(fenced(name, &text));
            }
            Attachment::Image { name, bytes } => {
                ensure_room(context, name, pictures.len())?;
                pictures.push(images::encode(bytes, name).map_err(Error::Input)?);
            }
        }
    }
    for (index, mention) in mentions.iter().enumerate() {
        let path = match mention {
            Mention::Path(path) => path,
            Mention::Image(file) => {
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                ensure_room(context, &name, pictures.len())?;
                pictures.push(images::read(file, &name).map_err(Error::Input)?);
                continue;
            }
        };
        let mut share = budget.share(mentions.len() - index);
        let (how, found) = if context.project().root.join(path).is_dir() {
            ("list", listing(context, path, &mut share))
        } else {
            ("read", show_file(toolbox, path, 1, &mut share))
        };
        budget.regain(share);
        context.log.emit(Event::Looked {
            how: how.to_owned(),
            target: path.clone(),
            found: found.is_some(),
        })?;
        let why_not =
            if holds_secrets(path) { "holds secrets, which no model may read" } else { "can't be shown" };
        parts.push(found.unwrap_or_else(|| format!("{path} {why_not}.")));
    }
    parts.push(context.options.task.clone());
    Ok(Message::from_user(paragraphs(parts), pictures))
}

/// `earlier` is the number of images that the message has already.
fn ensure_room(context: &Context, name: &str, earlier: usize) -> Result<(), Error> {
    if !context.sees_images("chat") {
        return Err(Error::Input(format!("{name} is an image, and {}", images::BLIND)));
    }
    if earlier == MAX_IMAGES {
        return Err(Error::Input(format!("a message may have {MAX_IMAGES} images")));
    }
    Ok(())
}

/// A name that is no path, such as `@types/node`, is only text.
fn mentions(context: &Context) -> Result<Vec<Mention>, Error> {
    static MENTION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(?:^|[^A-Za-z0-9_])@(?:"([^"]+)"|(\S+))"#).expect("valid"));
    let mut mentions = Vec::new();
    for found in MENTION.captures_iter(&context.options.task) {
        let written = found.get(1).or(found.get(2)).map_or("", |path| path.as_str());
        let looks_like_file = written.contains('/') && written.trim_end_matches('.').contains('.')
            || images::is_image(written.as_ref());
        match longest_path_in(context.project(), written) {
            Some(mention) if !mentions.contains(&mention) => mentions.push(mention),
            None if looks_like_file => {
                context.log.notice(format!("@{written} is no file of this project"))?
            }
            _ => {}
        }
    }
    Ok(mentions)
}

/// Punctuation, or unspaced text, may follow the path.
fn longest_path_in(project: &Project, written: &str) -> Option<Mention> {
    for end in (1..=written.len()).rev().filter(|end| written.is_char_boundary(*end)) {
        let (given, rest) = written.split_at(end);
        if rest.starts_with(|c: char| c.is_ascii_alphanumeric() || "/-_".contains(c)) {
            continue;
        }
        let file = project.root.join(given);
        if images::is_image(&file) && file.is_file() {
            return Some(Mention::Image(file));
        }
        if let Ok(path) = project.path(given)
            && project.absolute(&path).exists()
        {
            return Some(Mention::Path(path.to_string()));
        }
    }
    None
}
