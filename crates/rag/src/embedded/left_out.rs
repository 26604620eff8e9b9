//! Stands in for `hub` and `network` in a build without the `embedded-models` feature.

use std::path::{Path, PathBuf};

use super::Purpose;
use crate::{Hub, Listener, RagError};

/// This build can load no model, so there is no value of this type.
pub(crate) enum Network {}

impl Network {
    pub(super) fn load(_folder: &Path, _purpose: Purpose) -> Result<Self, RagError> {
        Err(left_out())
    }

    pub(crate) fn embed(&self, _texts: &[String]) -> Result<Vec<Vec<f32>>, RagError> {
        match *self {}
    }

    pub(crate) fn rerank(&self, _query: &str, _documents: &[String]) -> Result<Vec<f32>, RagError> {
        match *self {}
    }
}

impl Hub {
    /// Refuses before the download, as this build could not run what it fetched.
    pub(super) async fn fetch(&self, _name: &str, _listener: &Listener) -> Result<PathBuf, RagError> {
        Err(left_out())
    }
}

fn left_out() -> RagError {
    RagError::Failed(
        "this build of frontagent has no embedded models. Name an endpoint, or install it again with \
         `--features embedded-models`"
            .to_owned(),
    )
}
