//! A project as a zip of an ordinary Vite project.

use std::io::{Cursor, Write};
use std::sync::Arc;

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use super::Builder;
use super::packages::{self, LOCKFILE, MANIFEST};
use crate::db::StoredVersion;
use crate::error::Answer;

impl Builder {
    pub(crate) async fn export(self: &Arc<Self>, project: &str) -> Answer<Vec<u8>> {
        let head = self.platform.db.version(project, None).await?;
        let mut contents = self.blobs(project).load(&head.files).await?;
        // Packages that can't be installed were never tried, and the files must still get out.
        if let Some(manifest) = contents.get(MANIFEST)
            && let Ok(manifest) = packages::parse_manifest(manifest)
            && let Ok(lockfile) = self.lockfile_for(project, &head, &manifest).await
        {
            contents.insert(LOCKFILE.to_owned(), format!("{lockfile:#}\n").into());
        }
        let pack = move || {
            let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
            for (path, bytes) in contents {
                zip.start_file(path, SimpleFileOptions::default())?;
                zip.write_all(&bytes)?;
            }
            anyhow::Ok(zip.finish()?.into_inner())
        };
        Ok(tokio::task::spawn_blocking(pack).await??)
    }

    /// It is the one that QA tried, or after an edit of the packages the one that the preview runs on.
    async fn lockfile_for(
        self: &Arc<Self>,
        project: &str,
        head: &StoredVersion,
        manifest: &Value,
    ) -> Answer<Value> {
        let set = packages::set_name_of(manifest)?;
        let bytes = match &head.evidence.lockfile {
            Some(tried) if tried.set == set => self.blobs(project).read(&tried.hash).await?,
            _ => packages::lockfile_of(self, manifest).await?,
        };
        let mut lockfile: Value = serde_json::from_slice(&bytes)?;
        // A set is shared among projects, so its lockfile names none.
        let mut root = json!({});
        for key in ["name", "version", "dependencies", "devDependencies"] {
            if let Some(value) = manifest.get(key) {
                root[key] = value.clone();
            }
        }
        lockfile["name"] = manifest.get("name").cloned().unwrap_or(json!("app"));
        lockfile["packages"][""] = root;
        Ok(lockfile)
    }
}
