//! An npm registry on loopback, with one package.

use std::process::Command;
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::IntoResponse;
use axum::{Json, Router};
use serde_json::json;

use crate::loopback::Loopback;
use crate::{Cli, Project, node_folder};

/// It has `shout` 1.0.0, which exports a function of that name.
pub struct Registry {
    server: Loopback,
    downloads: Arc<Mutex<usize>>,
    cache: tempfile::TempDir,
}

impl Registry {
    pub fn start() -> Self {
        Self::with_scripts(json!({}))
    }

    pub fn with_install_script(script: &str) -> Self {
        Self::with_scripts(json!({ "postinstall": script }))
    }

    pub fn origin(&self) -> &str {
        &self.server.origin
    }

    fn with_scripts(scripts: serde_json::Value) -> Self {
        let manifest = json!({ "name": "shout", "version": "1.0.0", "type": "module", "main": "index.js", "scripts": scripts });
        let source = Project::with(&[
            ("package/package.json", &manifest.to_string()),
            ("package/index.js", "export const shout = (text) => text.toUpperCase()\n"),
        ]);
        let pack = Command::new("sh")
            .args(["-c", "tar czf packed package && sha1sum packed"])
            .current_dir(source.root())
            .output();
        let shasum = String::from_utf8(pack.unwrap().stdout[..40].to_vec()).unwrap();
        let tarball = std::fs::read(source.path("packed")).unwrap();
        let downloads = Arc::new(Mutex::new(0));
        let counted = downloads.clone();
        let answer = async move |uri: Uri, headers: HeaderMap| match uri.path() {
            "/shout" => {
                let mut version = manifest.clone();
                version["dist"] = json!({ "shasum": shasum, "tarball": format!("http://{}/shout/-/shout-1.0.0.tgz", headers["host"].to_str().unwrap()) });
                Json(json!({ "name": "shout", "dist-tags": { "latest": "1.0.0" }, "versions": { "1.0.0": version } })).into_response()
            }
            "/shout/-/shout-1.0.0.tgz" => {
                *counted.lock().unwrap() += 1;
                tarball.clone().into_response()
            }
            _ => (StatusCode::NOT_FOUND, Json(json!({ "error": "Not found" }))).into_response(),
        };
        Self {
            server: Loopback::serve(Router::new().fallback(answer)),
            downloads,
            cache: tempfile::tempdir().unwrap(),
        }
    }

    /// Puts npm, pnpm, Yarn and Bun at the run's disposal, each with this registry and an empty cache.
    pub fn serving(&self, cli: Cli) -> Cli {
        let path = format!(
            "{}:{}",
            std::env::var("PATH").unwrap(),
            node_folder().join("node_modules/.bin").display()
        );
        let registries = ["npm_config_registry", "YARN_REGISTRY", "BUN_CONFIG_REGISTRY"];
        let cli = registries.iter().fold(cli, |cli, name| cli.env(name, &self.server.origin));
        cli.env("PATH", path)
            .env("HOME", self.cache.path())
            .env("NO_PROXY", "127.0.0.1")
            .env("npm_config_audit", "false")
    }

    pub fn downloads(&self) -> usize {
        *self.downloads.lock().unwrap()
    }
}
