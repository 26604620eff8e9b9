//! Keeping the sandbox's copy of the project and the real one alike.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Component, Path};
use std::time::SystemTime;

use anyhow::{Context, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use frontagent_mcp_kit::file::{content_hash, holds_secrets};
use frontagent_text::without_bom;
use serde_json::Value;

use super::api::Machine;
use super::process::Script;
use crate::limits::MAX_E2B_COPY_BYTES;

/// Folders that each side keeps for itself.
const APART: [&str; 4] = [".git", ".frontagent", ".cache", "node_modules"];

/// Where a file's new content waits. `tar` deletes a file before it writes it, and a dev server may ask just then.
const INCOMING: &str = ".frontagent/incoming";

/// The hash of each file in the sandbox, by path.
pub(super) type Hashes = BTreeMap<String, String>;

pub(super) struct Copies<'a> {
    pub(super) machine: &'a Machine,
    pub(super) root: &'a Path,
}

impl Copies<'_> {
    /// The files that go to the sandbox, each with what tells that it has changed.
    pub(super) fn local(&self) -> BTreeMap<String, (u64, Option<SystemTime>)> {
        let mut walk = ignore::WalkBuilder::new(self.root);
        walk.hidden(false).require_git(false).parents(false);
        walk.filter_entry(|entry| !APART.iter().any(|name| entry.file_name() == *name));
        let files = walk.build().flatten().filter_map(|entry| {
            let facts = entry.metadata().ok().filter(|facts| facts.is_file())?;
            let path = entry.path().strip_prefix(self.root).ok()?.to_str().filter(|path| is_shared(path))?;
            Some((path.to_owned(), (facts.len(), facts.modified().ok())))
        });
        files.collect()
    }

    pub(super) async fn remote(&self) -> anyhow::Result<Hashes> {
        let apart = APART.map(|name| format!("-name {name}")).join(" -o ");
        // A file may go between being found and being read.
        let source = format!("find . \\( {apart} \\) -prune -o -type f -exec sha256sum -z {{}} +; true");
        let listing = String::from_utf8_lossy(&self.run(&source, &[]).await?).into_owned();
        let files = listing.split('\0').filter_map(|line| line.split_once("  ./"));
        Ok(files.filter(|(_, path)| is_shared(path)).map(|(hash, path)| (path.into(), hash.into())).collect())
    }

    /// Returns what the sandbox then has.
    pub(super) async fn send(&self) -> anyhow::Result<Hashes> {
        let (local, mut remote) = (self.local(), self.remote().await?);
        let size: u64 = local.values().map(|(size, _)| size).sum();
        ensure!(size <= MAX_E2B_COPY_BYTES, "the project is over {} MiB", MAX_E2B_COPY_BYTES >> 20);
        let gone: Vec<_> =
            remote.extract_if(.., |path, _| !self.root.join(path).is_file()).map(|(path, _)| path).collect();
        if !gone.is_empty() {
            self.run("xargs -0 rm -f --", gone.join("\0").as_bytes()).await?;
        }
        let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
        let mut has_news = false;
        let mut replaced = Vec::new();
        // Each command that is running sends files too.
        let incoming = format!("{INCOMING}/{}", std::process::id());
        for path in local.into_keys() {
            let Ok(hash) = std::fs::read(self.root.join(&path)).map(|bytes| content_hash(&bytes)) else {
                continue;
            };
            if remote.get(&path) == Some(&hash) {
                continue;
            }
            let mut name = path.clone();
            if remote.contains_key(&path) {
                name = format!("{incoming}/{path}");
                replaced.push(path.clone());
            }
            archive.append_path_with_name(self.root.join(&path), name)?;
            remote.insert(path, hash);
            has_news = true;
        }
        if has_news {
            self.run("tar xzm --no-same-owner", &archive.into_inner()?.finish()?).await?;
        }
        if !replaced.is_empty() {
            let source = format!("xargs -0 -I % mv -f ./{incoming}/% ./%");
            self.run(&source, replaced.join("\0").as_bytes()).await?;
        }
        Ok(remote)
    }

    /// Brings back what has changed in the sandbox since it had `before`.
    pub(super) async fn fetch(&self, before: &Hashes) -> anyhow::Result<()> {
        let now = self.remote().await?;
        for path in before.keys().filter(|path| !now.contains_key(*path)) {
            let file = self.root.join(path);
            // Never through a link.
            if file.canonicalize().is_ok_and(|real| real == file) {
                std::fs::remove_file(file)?;
            }
        }
        let changed = now.iter().filter(|(path, hash)| before.get(*path) != Some(hash));
        self.unpack(changed.map(|(path, _)| path.clone()).collect()).await?;
        self.fetch_missing_packages().await
    }

    /// The guard reads packages here. Those that are here already stay, as they are built for this system.
    async fn fetch_missing_packages(&self) -> anyhow::Result<()> {
        let manifest = std::fs::read_to_string(self.root.join("package.json")).unwrap_or_default();
        let manifest: Value = serde_json::from_str(without_bom(&manifest)).unwrap_or_default();
        let mut declared = ["dependencies", "devDependencies"]
            .into_iter()
            .filter_map(|kind| manifest[kind].as_object())
            .flatten();
        if declared.all(|(name, _)| self.root.join("node_modules").join(name).exists()) {
            return Ok(());
        }
        let source = r"shopt -s nullglob; printf '%s\0' node_modules/{[!@]*,@*/*,.bin/*,.pnpm/*}";
        let listing = String::from_utf8_lossy(&self.run(source, &[]).await?).into_owned();
        let is_missing = |path: &&str| {
            path.starts_with("node_modules/") && self.root.join(path).symlink_metadata().is_err()
        };
        self.unpack(listing.split('\0').filter(is_missing).map(str::to_owned).collect()).await
    }

    /// Nothing else in the archive is taken, as a command may have replaced `tar` itself.
    async fn unpack(&self, paths: Vec<String>) -> anyhow::Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let packed = self.run("tar cz --hard-dereference --null -T -", paths.join("\0").as_bytes()).await?;
        let wanted: std::collections::HashSet<_> = paths.iter().map(Path::new).collect();
        for entry in tar::Archive::new(GzDecoder::new(&packed[..]).take(MAX_E2B_COPY_BYTES)).entries()? {
            let mut entry = entry?;
            let (path, kind) = (entry.path()?.into_owned(), entry.header().entry_type());
            let is_package =
                path.starts_with("node_modules") && path.ancestors().any(|part| wanted.contains(part));
            // A link could lead a later entry anywhere in the project.
            let is_straight = path.ancestors().all(|part| !self.root.join(part).is_symlink());
            if is_straight
                && (is_package && !kind.is_hard_link() || kind.is_file() && wanted.contains(&*path))
            {
                entry.unpack_in(self.root).with_context(|| format!("can't write {}", path.display()))?;
            }
        }
        Ok(())
    }

    async fn run(&self, source: &str, input: &[u8]) -> anyhow::Result<Vec<u8>> {
        let source =
            if input.is_empty() { source.to_owned() } else { format!("head -c {} | {source}", input.len()) };
        self.machine
            .run(Script { source: &source, folder: self.root.to_str(), ..Script::default() }, input)
            .await
    }
}

fn is_shared(path: &str) -> bool {
    let is_plain = |part: Component| matches!(part, Component::Normal(name) if !APART.iter().any(|own| name.eq_ignore_ascii_case(own)));
    Path::new(path).components().all(is_plain) && !holds_secrets(path)
}
