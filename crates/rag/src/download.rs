//! Saving a URL as a file.

use std::io::Write;
use std::path::Path;

use frontagent_llm::limits::CONNECT_TIMEOUT;
use frontagent_llm::{root_cause, without_secrets};

use crate::limits::{DOWNLOAD_IDLE_TIMEOUT, MAX_DOWNLOAD_BYTES};
use crate::{Listener, RagError};

const MEGABYTE: u64 = 1_000_000;

pub(crate) struct Downloader {
    http: reqwest::Client,
    activity: String,
    listener: Listener,
}

#[derive(Debug, thiserror::Error)]
#[error("can't download {url}: {why}")]
pub(crate) struct DownloadFailure {
    /// The server has answered that it won't give this file.
    pub(crate) is_absent: bool,
    url: String,
    why: String,
}

impl Downloader {
    pub(crate) fn new(activity: &str, listener: &Listener) -> Result<Self, RagError> {
        let http = reqwest::Client::builder()
            .user_agent(concat!("frontagent/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(DOWNLOAD_IDLE_TIMEOUT)
            .build();
        let http = http.map_err(|error| RagError::Failed(root_cause(&error)))?;
        Ok(Self { http, activity: format!("{activity}, in MB"), listener: listener.clone() })
    }

    pub(crate) async fn save(&self, url: &str, path: &Path) -> Result<(), DownloadFailure> {
        let failure = |why: String| DownloadFailure { is_absent: false, url: without_secrets(url), why };
        let mut response = self.http.get(url).send().await.map_err(|error| failure(root_cause(&error)))?;
        let (status, total) = (response.status(), response.content_length().unwrap_or(0));
        if !status.is_success() {
            return Err(DownloadFailure {
                is_absent: matches!(status.as_u16(), 403 | 404),
                ..failure(status.to_string())
            });
        }
        let file =
            std::fs::create_dir_all(path.parent().unwrap_or(path)).and_then(|()| std::fs::File::create(path));
        let (mut file, mut done) = (file.map_err(|error| failure(error.to_string()))?, 0);
        while let Some(chunk) = response.chunk().await.map_err(|error| failure(root_cause(&error)))? {
            done += chunk.len() as u64;
            if done.max(total) > MAX_DOWNLOAD_BYTES {
                return Err(failure(format!("it is over {} GiB", MAX_DOWNLOAD_BYTES >> 30)));
            }
            file.write_all(&chunk).map_err(|error| failure(error.to_string()))?;
            self.listener.working(&self.activity, (done / MEGABYTE) as usize, (total / MEGABYTE) as usize);
        }
        Ok(())
    }
}
