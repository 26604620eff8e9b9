//! Mending a package.json that was saved broken. Core can't open a project until that is done.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Job;
use super::interview::Question;
use crate::blobs::{Contents, Files};
use crate::builder::packages::{MANIFEST, parse_manifest};
use crate::config::Offered;
use crate::error::Answer;

#[derive(Deserialize, JsonSchema)]
struct Mended {
    content: String,
}

impl Job {
    /// Returns `files` as they are if their package.json can be read.
    pub(super) async fn with_readable_manifest(&self, offered: &Offered, files: &Files) -> Answer<Files> {
        let mut files = files.clone();
        let Some(blob) = files.get(MANIFEST) else { return Ok(files) };
        let blobs = self.builder.blobs(&self.project.id);
        let bytes = blobs.read(&blob.hash).await?;
        let Err(fault) = parse_manifest(&bytes) else { return Ok(files) };

        let text = format!("{}\n\n{}", fault.error, String::from_utf8_lossy(&bytes));
        let question =
            Question { purpose: "heal", instructions: include_str!("manifest.md"), text, pictures: &[] };
        let read = |Mended { content }| match parse_manifest(content.as_bytes()) {
            Ok(_) => Ok(content),
            Err(fault) => Err(fault.error),
        };
        let content = self.ask(offered, question, read).await?;
        files.extend(blobs.save(Contents::from([(MANIFEST.to_owned(), content.into())])).await?);
        Ok(files)
    }
}
