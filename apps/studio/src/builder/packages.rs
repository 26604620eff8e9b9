//! Installed packages. Each set of dependencies is installed once, and every project that names it links to it.
//!
//! An install is the only command with a network. It runs in a folder that holds nothing of a project's
//! but the names and ranges, and runs none of a package's code.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Context;
use frontagent_mcp_kit::client::Servers;
use frontagent_mcp_kit::file::content_hash;
use frontagent_text::without_bom;
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use super::Builder;
use super::publish::run_to_end;
use super::tree::Tree;
use crate::confined::{gone, remove_folder};
use crate::error::{Answer, AppCommand, Reason, ensure};
use crate::limits::{APP_MIB, INSTALL_TIMEOUT, MAX_DEPENDENCIES, MAX_PACKAGE_SETS};

pub(super) const MANIFEST: &str = "package.json";
pub(super) const LOCKFILE: &str = "package-lock.json";
const SETS: &str = "sets";
const LATEST: &str = "latest";
const INSTALL: &str = "npm_config_allow_remote=none npm install --ignore-scripts --git=false \
    --no-audit --no-fund --omit-lockfile-registry-resolved --no-update-notifier \
    --loglevel=error --prefer-offline --cache=.cache";
/// What leads npm to the team's registry.
const FOR_NPM: [&str; 5] =
    ["npm_config_registry", "NPM_CONFIG_REGISTRY", "NODE_EXTRA_CA_CERTS", "HTTPS_PROXY", "NO_PROXY"];

/// Each package's range, by its name.
type Wanted = BTreeMap<String, String>;

pub(super) struct Packages {
    folder: PathBuf,
    /// Real, and shown to every sandbox.
    pub(super) sets: PathBuf,
}

impl Packages {
    pub(super) fn open(data: &Path) -> anyhow::Result<Self> {
        let folder = data.join("packages");
        let made = fs::create_dir_all(folder.join(SETS)).and_then(|()| folder.canonicalize());
        let folder = made.with_context(|| format!("can't use {}", folder.display()))?;
        Ok(Self { sets: folder.join(SETS), folder })
    }

    fn set_for(&self, wanted: &Wanted) -> PathBuf {
        self.sets.join(set_name(wanted))
    }

    /// Its `node_modules`, if the set is installed. It then counts as used.
    fn find(&self, wanted: &Wanted) -> Option<PathBuf> {
        let set = self.set_for(wanted);
        drop(File::open(&set).ok()?.set_modified(SystemTime::now()));
        Some(set.join("node_modules"))
    }

    fn drop_least_used(&self) -> std::io::Result<()> {
        let sets = self.sets.read_dir()?.flatten();
        let mut sets: Vec<_> =
            sets.filter_map(|set| Some((set.metadata().ok()?.modified().ok()?, set.path()))).collect();
        sets.sort();
        for (_, set) in sets.into_iter().rev().skip(MAX_PACKAGE_SETS) {
            if File::open(set.join("node_modules")).is_ok_and(|in_use| in_use.try_lock().is_err()) {
                continue;
            }
            // Half a set must never be found.
            let doomed = self.folder.join(".old");
            remove_folder(&doomed)
                .and_then(|()| fs::rename(set, &doomed))
                .and_then(|()| remove_folder(&doomed))?;
        }
        Ok(())
    }
}

impl Tree {
    /// Adds `specs`, each `name` or `name@range`, to package.json, and links all that it names.
    pub(super) async fn install(self: &Arc<Self>, builder: &Arc<Builder>, specs: &[String]) -> Answer<()> {
        let mut manifest = self.manifest().await?;
        let (mut wanted, mut added) = (wanted_by(&manifest)?, Vec::new());
        for spec in specs {
            let (name, range) =
                spec.rsplit_once('@').filter(|(name, _)| !name.is_empty()).unwrap_or((spec, ""));
            if !range.is_empty() || !wanted.contains_key(name) {
                wanted.insert(name.to_owned(), if range.is_empty() { LATEST } else { range }.to_owned());
                added.push(name.to_owned());
            }
        }
        let (wanted, packages) = ensure_set(builder, wanted, added.clone()).await?;
        for name in &added {
            let kind = if manifest["devDependencies"].get(name).is_some() {
                "devDependencies"
            } else {
                "dependencies"
            };
            manifest[kind][name] = json!(wanted[name]);
        }
        if !added.is_empty() {
            self.write(MANIFEST.to_owned(), format!("{manifest:#}\n").into()).await?;
        }
        self.link(&packages).await
    }

    /// Never waits for an install.
    pub(super) async fn installed_packages(self: &Arc<Self>, builder: &Builder) -> Option<PathBuf> {
        builder.packages.find(&wanted_by(&self.manifest().await.ok()?).ok()?)
    }

    /// Returns the name of the set that it runs on, and the set's lockfile.
    pub(super) async fn lockfile(self: &Arc<Self>, builder: &Builder) -> Option<(String, Vec<u8>)> {
        let set = set_name_of(&self.manifest().await.ok()?).ok()?;
        let bytes = tokio::fs::read(builder.packages.sets.join(&set).join(LOCKFILE)).await.ok()?;
        Some((set, bytes))
    }

    async fn manifest(self: &Arc<Self>) -> Answer<Value> {
        let missing = || Reason::BadManifest { why: "the project has none".to_owned() };
        parse_manifest(&self.read(MANIFEST).await.ok_or_else(missing)?)
    }
}

pub(super) fn parse_manifest(bytes: &[u8]) -> Answer<Value> {
    let fields = serde_json::from_str(without_bom(&String::from_utf8_lossy(bytes)));
    Ok(Value::Object(fields.map_err(|error| Reason::BadManifest { why: error.to_string() })?))
}

pub(super) fn set_name_of(manifest: &Value) -> Answer<String> {
    Ok(set_name(&wanted_by(manifest)?))
}

/// The command counts too, as it decides what a set holds.
fn set_name(wanted: &Wanted) -> String {
    content_hash(json!([INSTALL, wanted]).to_string().as_bytes())[..20].to_owned()
}

/// Installs the packages first, if they are not there.
pub(super) async fn lockfile_of(builder: &Arc<Builder>, manifest: &Value) -> Answer<Vec<u8>> {
    let (_, packages) = ensure_set(builder, wanted_by(manifest)?, Vec::new()).await?;
    Ok(tokio::fs::read(packages.with_file_name(LOCKFILE)).await?)
}

/// The script that audits a page. A project's own copy could be a link to any file of the server.
pub(super) async fn axe_core(builder: &Arc<Builder>) -> Answer<PathBuf> {
    let (_, packages) =
        ensure_set(builder, Wanted::from([("axe-core".into(), "^4".into())]), Vec::new()).await?;
    Ok(packages.join("axe-core/axe.min.js"))
}

fn wanted_by(manifest: &Value) -> Answer<Wanted> {
    let mut wanted = Wanted::new();
    for kind in ["dependencies", "devDependencies"] {
        let listed: Option<Wanted> = serde_json::from_value(manifest[kind].clone())
            .map_err(|error| Reason::BadManifest { why: format!("{kind}: {error}") })?;
        wanted.extend(listed.unwrap_or_default());
    }
    Ok(wanted)
}

/// A URL, a path or a repository would have npm reach, or run, what the project chose.
fn is_of_registry(name: &str, range: &str) -> bool {
    let is_word = |word: &str, others: &str| {
        !word.starts_with('.') && word.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c))
    };
    let parts =
        name.strip_prefix('@').and_then(|scoped| scoped.split_once('/')).map_or([name; 2], Into::into);
    let is_archive =
        [".tgz", ".tar", ".gz"].iter().any(|ending| range.trim().to_lowercase().ends_with(ending));
    parts.iter().all(|part| !part.is_empty() && is_word(part, "._-"))
        && is_word(range.trim(), ".^~<>=|* +-")
        && !is_archive
}

/// Returns `wanted`, in which each of `added` that asked for the latest has the range that it came to, and its packages.
async fn ensure_set(builder: &Arc<Builder>, wanted: Wanted, added: Vec<String>) -> Answer<(Wanted, PathBuf)> {
    if let Some(packages) = builder.packages.find(&wanted) {
        return Ok((wanted, packages));
    }
    builder.ensure_sandbox()?;
    ensure(wanted.len() <= MAX_DEPENDENCIES, Reason::TooManyPackages { most: MAX_DEPENDENCIES })?;
    if let Some((name, range)) = wanted.iter().find(|(name, range)| !is_of_registry(name, range)) {
        return Err(Reason::ForeignPackage { name: name.clone(), range: range.clone() }.into());
    }
    // Others may be waiting for it, so it goes on if this caller leaves.
    tokio::spawn(install(builder.clone(), wanted, added)).await?
}

async fn install(builder: Arc<Builder>, mut wanted: Wanted, added: Vec<String>) -> Answer<(Wanted, PathBuf)> {
    let packages = &builder.packages;
    // One at a time, among all processes.
    let turn = File::create(packages.folder.join(".lock"))?;
    while let Err(fs::TryLockError::WouldBlock) = turn.try_lock() {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    if let Some(found) = packages.find(&wanted) {
        return Ok((wanted, found));
    }
    // npm's cache stays here from one install to the next.
    let work = packages.folder.join(".work");
    let modules = work.join("node_modules");
    let (stale, set) = (modules.clone(), work.join("set"));
    spawn_blocking(move || remove_folder(&stale)).await??;
    remove_folder(&set)?;
    gone(fs::remove_file(work.join(LOCKFILE)))?;
    fs::create_dir_all(&modules)?;
    fs::write(work.join(MANIFEST), json!({ "private": true, "dependencies": wanted }).to_string())?;

    let mut walls = builder.platform.launcher.walls(APP_MIB);
    walls.shell_arguments.push("--network=on".to_owned());
    walls.pass_on(&FOR_NPM);
    run_to_end(Servers::new(&work, Arc::new(walls)), INSTALL, AppCommand::Install, INSTALL_TIMEOUT).await?;

    for (name, range) in wanted.iter_mut().filter(|(name, range)| added.contains(name) && *range == LATEST) {
        let installed: Value = serde_json::from_slice(&fs::read(modules.join(name).join(MANIFEST))?)?;
        *range = format!("^{}", installed["version"].as_str().unwrap_or_default());
    }
    if packages.find(&wanted).is_none() {
        fs::create_dir(&set)?;
        fs::rename(modules, set.join("node_modules"))?;
        fs::rename(work.join(LOCKFILE), set.join(LOCKFILE))?;
        fs::rename(set, packages.set_for(&wanted))?;
    }
    let (found, tidy) = (packages.set_for(&wanted).join("node_modules"), builder.clone());
    spawn_blocking(move || tidy.packages.drop_least_used()).await??;
    Ok((wanted, found))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_and_ranges_reach_npm() {
        for (name, range) in
            [("react", "^19.3.1"), ("@lucide/vue", ">=1 <2 || 3.x"), ("chart.js", "latest"), ("a", "")]
        {
            assert!(is_of_registry(name, range), "{name} {range}");
        }
        for range in [
            "http://example.test/a",
            "file:..",
            "../a",
            " .",
            "user/repo",
            "git@host:a",
            "a.tgz",
            "npm:b@1",
            "~/a",
        ] {
            assert!(!is_of_registry("a", range), "{range}");
        }
        for name in ["", "../a", "@a/../b", "a/b", ".bin", "@a", "a b"] {
            assert!(!is_of_registry(name, "1"), "{name}");
        }
    }
}
