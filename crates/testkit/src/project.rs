//! Projects in scratch folders.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;
use tempfile::TempDir;

use crate::{Cli, processes};

const MAPPER: &str = "node_modules/chromium-bidi/out/Default/gen/src/mapperTab.js";

/// A project, with room beside it for what must stay outside it.
pub struct Project {
    _scratch: TempDir,
    root: PathBuf,
}

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = tempfile::Builder::new().prefix("fa-").tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("app");
        fs::create_dir(&root).unwrap();
        let project = Self { _scratch: scratch, root };
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// A project that declares these packages, and has installed none.
    pub fn declaring(packages: &[&str]) -> Self {
        let mut manifest = json!({ "dependencies": {} });
        for name in packages {
            manifest["dependencies"][name] = json!("1");
        }
        Self::with(&[("package.json", &manifest.to_string())])
    }

    /// Puts a package in `node_modules`. `fields` go into its package.json.
    pub fn install(&self, name: &str, fields: &str, files: &[(&str, &str)]) {
        let comma = if fields.is_empty() { "" } else { "," };
        let manifest = format!(r#"{{ "name": "{name}", "version": "1.0.0"{comma}{fields} }}"#);
        self.write(&format!("node_modules/{name}/package.json"), manifest);
        for (file, text) in files {
            self.write(&format!("node_modules/{name}/{file}"), text);
        }
    }

    /// The shop's real packages and configs, with none of its spec's rules.
    pub fn shop_without_spec() -> Self {
        let project = Self::shop();
        fs::remove_file(project.path("sdd.yaml")).unwrap();
        project
    }

    /// A copy of `examples/shop`, whose packages are links to those installed there.
    pub fn shop() -> Self {
        let (project, shop) = (Self::with(&[]), Self::shop_source());
        for entry in fs::read_dir(&shop).unwrap().flatten() {
            if !["node_modules", "dist", ".frontagent"].iter().any(|name| entry.file_name() == *name) {
                assert!(
                    Command::new("cp")
                        .arg("-R")
                        .arg(entry.path())
                        .arg(&project.root)
                        .status()
                        .unwrap()
                        .success()
                );
            }
        }
        project.link_packages(".", &shop);
        project
    }

    /// Gives its `folder` a link to each package that is installed in `source`.
    pub fn link_packages(&self, folder: &str, source: &Path) {
        let links = self.path(folder).join("node_modules");
        fs::create_dir_all(&links).unwrap();
        let packages = fs::read_dir(source.join("node_modules"));
        let packages = packages.unwrap_or_else(|_| panic!("run `npm ci` in {}", source.display()));
        for entry in packages.flatten() {
            let name = entry.file_name().into_string().unwrap();
            // The other hidden folders are caches, which tests must not share.
            if name == ".bin" || !name.starts_with('.') {
                symlink(entry.path(), links.join(name)).unwrap();
            }
        }
    }

    /// A copy of `examples/webhook`, packages and all, as a sandbox may hide the original.
    pub fn webhook() -> Self {
        let (project, source) = (Self::with(&[]), Self::shop_source().with_file_name("webhook"));
        assert!(source.join("node_modules").is_dir(), "run `npm ci` in examples/webhook");
        assert!(project.command("cp").arg("-RP").arg(source.join(".")).arg(".").status().unwrap().success());
        project
    }

    /// Gives the project the packages of [`crate::node_folder`].
    pub fn link_test_packages(&self) {
        symlink(crate::node_folder().join("node_modules"), self.path("node_modules")).unwrap();
    }

    /// Installs one of those packages under `name`.
    pub fn link_test_package(&self, package: &str, name: &str) {
        fs::create_dir_all(self.path("node_modules")).unwrap();
        let source = crate::node_folder().join("node_modules").join(package);
        symlink(source, self.path("node_modules").join(name)).unwrap();
    }

    fn shop_source() -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/shop").canonicalize().unwrap()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn write_program(&self, path: &str, script: &str) {
        self.write(path, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn link(&self, path: &str, target: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        symlink(target, self.path(path)).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("can't read {path}: {error}"))
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).symlink_metadata().is_ok()
    }

    /// The mode and bytes of every file, link and folder, but for packages, build output and our own state.
    pub fn contents(&self) -> BTreeMap<PathBuf, (u32, Vec<u8>)> {
        Self::contents_of(&self.root)
    }

    pub fn contents_of(root: &Path) -> BTreeMap<PathBuf, (u32, Vec<u8>)> {
        let (mut contents, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap().flatten() {
                if ["node_modules", "dist", ".frontagent"].iter().any(|name| entry.file_name() == *name) {
                    continue;
                }
                let (path, metadata) = (entry.path(), entry.metadata().unwrap());
                let link = path.read_link().map(|target| target.into_os_string().into_encoded_bytes());
                let bytes = link.or_else(|_| fs::read(&path)).unwrap_or_default();
                folders.extend(metadata.is_dir().then(|| path.clone()));
                contents.insert(
                    path.strip_prefix(root).unwrap().to_owned(),
                    (metadata.permissions().mode(), bytes),
                );
            }
        }
        contents
    }

    /// The command lines of the living processes that were started for this project.
    pub fn processes(&self) -> Vec<String> {
        processes::tied_to(self.root.parent().unwrap())
    }

    /// A command that starts here, with none of the developer's settings.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        let inherited =
            ["PATH", "HOME", "XDG_CACHE_HOME", "CHROME_PATH", "CHROMEDRIVER_PATH", "FIREFOX_PATH"];
        let for_npm = ["NODE_EXTRA_CA_CERTS", "HTTPS_PROXY", "npm_config_registry"];
        let inherited =
            inherited.into_iter().chain(for_npm).filter_map(|name| Some((name, std::env::var_os(name)?)));
        let beside = self.root.parent().unwrap();
        command.current_dir(&self.root).env_clear().envs(inherited);
        command.env("TMPDIR", beside).env("XDG_CONFIG_HOME", beside.join("config"));
        command.env("CHROMIUM_BIDI_PATH", crate::node_folder().join(MAPPER));
        command.env("FRONTAGENT_VERIFY_CACHE", beside.join("verify-cache"));
        // The other tests keep the cores busy, so a second browser would only add the cost of its start.
        command.env("FRONTAGENT_VERIFY_BROWSERS", "1");
        command.env("npm_config_update_notifier", "false");
        // Tests install the same packages again and again, so npm need not ask the registry what it has cached.
        command.env("npm_config_prefer_offline", "true");
        command
    }

    /// What `git LINE` prints. A shell reads the line.
    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        let output = self.command("sh").args(["-c", &format!("git {line}")]).output().unwrap();
        assert!(output.status.success(), "git {line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
    }

    /// Commits all but its packages, on `main` if it was no repository.
    pub fn commit(&self) {
        self.write(".gitignore", "node_modules\n");
        self.git(
            "init -q -b main && git config user.name Tester && git config user.email tester@example.com",
        );
        self.git("config commit.gpgsign false && git add -A && git commit -qm Start");
    }

    pub fn frontagent(&self, args: &[&str]) -> Cli {
        Cli::new(self, args)
    }
}
