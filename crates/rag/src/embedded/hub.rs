//! Fetching a model from Hugging Face, once. The `hf-hub` crate would build a whole Xet client in for five plain
//! downloads, which the downloader of archives already makes.

use std::fs;
use std::path::PathBuf;

use super::network::{CONFIG, POOLING, SEQUENCE, TOKENIZER, WEIGHTS};
use crate::download::Downloader;
use crate::{Hub, Listener, RagError};

impl Hub {
    /// The folder that holds the model. It is there whole or not at all.
    pub(super) async fn fetch(&self, name: &str, listener: &Listener) -> Result<PathBuf, RagError> {
        let is_plain = |part: &str| {
            part.starts_with(|first: char| first.is_ascii_alphanumeric())
                && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
        };
        if !name.split_once('/').is_some_and(|(owner, model)| is_plain(owner) && is_plain(model)) {
            return Err(RagError::Input(format!(
                "`{name}` is no folder, and no Hugging Face name such as OWNER/MODEL"
            )));
        }
        let folder = self.downloads.join(name.replace('/', "--"));
        if folder.join(WEIGHTS).is_file() {
            return Ok(folder);
        }
        let unfinished =
            fs::create_dir_all(&self.downloads).and_then(|()| tempfile::tempdir_in(&self.downloads));
        let unfinished = unfinished.map_err(RagError::at(&self.downloads))?;
        let downloader = Downloader::new(&format!("downloading {name}"), listener)?;
        for file in [CONFIG, POOLING, SEQUENCE, TOKENIZER, WEIGHTS] {
            let url = format!("{}/{name}/resolve/main/{file}", self.url.as_str().trim_end_matches('/'));
            match downloader.save(&url, &unfinished.path().join(file)).await {
                Err(failure) if failure.is_absent && [POOLING, SEQUENCE].contains(&file) => {}
                saved => saved.map_err(|failure| {
                    RagError::Failed(format!("{failure}. HF_ENDPOINT can name a mirror"))
                })?,
            }
        }
        match fs::rename(unfinished.path(), &folder) {
            Err(error) if !folder.join(WEIGHTS).is_file() => Err(RagError::at(&folder)(error)),
            // Another process may have been quicker.
            _ => Ok(folder),
        }
    }
}
