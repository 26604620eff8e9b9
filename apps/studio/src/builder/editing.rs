//! What a user does to a project by hand. Each change is a new version.

use frontagent_core::CheckOptions;

use super::Builder;
use super::files::{byte_limit, ensure_fit, ensure_plain_path};
use crate::auth::OwnedProject;
use crate::blobs::{Contents, Files};
use crate::db::StoredVersion;
use crate::error::{Answer, Reason, Thing, ensure, no_such};
use crate::images::ensure_sendable;
use crate::project_state::Transition;
use crate::types::{Finding, Origin, SourceMove, SourceText, Version};

impl Builder {
    pub(crate) async fn save_file(&self, owned: &OwnedProject, edit: SourceText) -> Answer<Version> {
        let id = &owned.project.id;
        let head = self.platform.db.version(id, None).await?;
        ensure_room_for(&edit.path, edit.content.len(), &head.files)?;
        self.platform.allowance.ensure_disk(&owned.account.id, edit.content.len()).await?;
        let mut files = head.files.clone();
        files.extend(self.blobs(id).save(Contents::from([(edit.path.clone(), edit.content.into())])).await?);
        // A save that is sent twice finds its own text there, which is no conflict.
        if files == head.files {
            return Ok(head.shown);
        }
        if let Some(expected) = &edit.expected_hash {
            let is_as_expected = head.files.get(&edit.path).is_some_and(|old| old.hash == *expected);
            ensure(is_as_expected, Reason::FileChanged { path: edit.path.clone() })?;
        }
        self.add_edit(id, head, files, edit.path).await
    }

    pub(crate) async fn move_file(
        &self,
        project: &str,
        SourceMove { from, to }: SourceMove,
    ) -> Answer<Version> {
        let head = self.platform.db.version(project, None).await?;
        let mut files = head.files.clone();
        let blob = files.remove(&from).ok_or_else(|| no_such(Thing::File))?;
        ensure(!head.files.contains_key(&to), Reason::FileExists { path: to.clone() })?;
        ensure_room_for(&to, blob.size, &files)?;
        let summary = format!("{from} → {to}");
        files.insert(to, blob);
        self.add_edit(project, head, files, summary).await
    }

    pub(crate) async fn delete_file(&self, project: &str, path: String) -> Answer<Version> {
        let head = self.platform.db.version(project, None).await?;
        let mut files = head.files.clone();
        files.remove(&path).ok_or_else(|| no_such(Thing::File))?;
        self.add_edit(project, head, files, path).await
    }

    /// Makes a new version with the files and the verdict of an older one.
    pub(crate) async fn restore(&self, project: &str, number: i64) -> Answer<Version> {
        let old = self.platform.db.version(project, Some(number)).await?;
        let mut change = self.platform.db.change_project(project, 0).await?;
        let shown = Version {
            parent: change.state().head,
            origin: Origin::Restore,
            summary: number.to_string(),
            model: None,
            tokens: 0,
            ..old.shown
        };
        let version = change.add_version(StoredVersion { shown, ..old }).await?;
        change.apply(Transition::Restore(version.number))?;
        change.commit().await?;
        self.tidy(project).await?;
        Ok(version)
    }

    /// Keeps a picture for a message to name, and returns its hash.
    pub(crate) async fn add_picture(
        &self,
        owned: &OwnedProject,
        name: &str,
        bytes: Vec<u8>,
    ) -> Answer<String> {
        ensure(self.platform.config.current().stored.attachments_allowed, Reason::AttachmentsOff)?;
        ensure_sendable(name, &bytes)?;
        self.platform.allowance.ensure_disk(&owned.account.id, bytes.len()).await?;
        let hash = self.blobs(&owned.project.id).save_one(bytes).await?;
        self.measure(&owned.project.id).await?;
        Ok(hash)
    }

    /// Returns the guard's word on a file, if it held this text.
    pub(crate) async fn check_file(&self, project: &str, edit: SourceText) -> Answer<Vec<Finding>> {
        let files = self.platform.db.version(project, None).await?.files;
        ensure_room_for(&edit.path, edit.content.len(), &files)?;
        let _turn = self.checks.acquire().await?;
        let mut contents = self.blobs(project).load(&files).await?;
        contents.insert(edit.path.clone(), edit.content.into());
        let tree = self.tree_with(contents).await?;
        // The guard reads a project without its packages too, and says less.
        if let Some(set) = tree.installed_packages(self).await {
            tree.link(&set).await?;
        }
        let mut options = CheckOptions::default();
        options.paths = vec![edit.path.into()];
        let report =
            tokio::task::spawn_blocking(move || frontagent_core::check(&tree.root, &options)).await?;
        let report = report.map_err(|error| Reason::MalformedRequest { why: error.to_string() })?;
        Ok(report.diagnostics.into_iter().map(Finding::from).collect())
    }

    async fn add_edit(
        &self,
        project: &str,
        head: StoredVersion,
        files: Files,
        summary: String,
    ) -> Answer<Version> {
        let from = head.shown.number;
        let shown = Version {
            parent: from,
            origin: Origin::Edit,
            summary,
            failing_features: head.shown.failing_features,
            ..Version::default()
        };
        let mut change = self.platform.db.change_project(project, 0).await?;
        let version = change.add_version(StoredVersion { shown, files, ..head }).await?;
        change.apply(Transition::Save { from, version: version.number })?;
        change.commit().await?;
        self.tidy(project).await?;
        Ok(version)
    }
}

fn ensure_room_for(path: &str, size: usize, files: &Files) -> Answer<()> {
    ensure_plain_path(path)?;
    let holds =
        |folder: &str, file: &str| file.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
    let mut count = 1;
    let mut bytes = size;
    for (other, blob) in files.iter().filter(|(other, _)| *other != path) {
        if holds(other, path) || holds(path, other) {
            return Err(Reason::PathClash { path: path.to_owned(), other: other.clone() }.into());
        }
        count += 1;
        bytes += blob.size;
    }
    ensure_fit(count, bytes, byte_limit(files))
}
