//! The commands of a project in an Nx workspace, which often has no scripts of its own.

use std::path::Path;

use frontagent_mcp_kit::monorepo::json_in;
use serde_json::Value;

use crate::exec;
use crate::shell::quoted;

/// A daemon would outlive the check, and a cached result would be another folder's.
const VARIABLES: &str = "NX_DAEMON=false NX_TUI=false NX_SKIP_NX_CACHE=true";

pub(crate) struct NxProject {
    /// Its `project.json`, or the `nx` field of its package.json.
    settings: Value,
    name: String,
    file_names: Vec<String>,
    has_tests_in_vite_config: bool,
    exec: String,
}

impl NxProject {
    pub(crate) fn of(root: &Path, top: &Path, package_manager: &str) -> Option<Self> {
        if root == top || !top.join("nx.json").is_file() {
            return None;
        }
        let manifest = json_in(&root.join("package.json"));
        let mut settings = json_in(&root.join("project.json"));
        if settings.is_null() {
            settings = manifest["nx"].clone();
        }
        let folder = root.file_name()?.to_str();
        let entries = root.read_dir().ok()?.flatten();
        let vite_configs =
            ["ts", "mts", "js", "mjs"].map(|ending| root.join(format!("vite.config.{ending}")));
        Some(Self {
            name: settings["name"].as_str().or(manifest["name"].as_str()).or(folder)?.to_owned(),
            file_names: entries.filter_map(|entry| entry.file_name().into_string().ok()).collect(),
            has_tests_in_vite_config: vite_configs
                .iter()
                .any(|config| std::fs::read_to_string(config).is_ok_and(|text| text.contains("test:"))),
            // Yarn offers a package only the programs that it declares itself.
            exec: exec(if package_manager == "yarn" { "npm" } else { package_manager }),
            settings,
        })
    }

    pub(crate) fn is_library(&self) -> bool {
        self.settings["projectType"] == "library"
    }

    pub(crate) fn is_application(&self) -> bool {
        self.settings["projectType"] == "application"
    }

    pub(crate) fn dev(&self) -> Option<String> {
        self.command(&["dev", "serve"], &[("next", "next dev"), ("nuxt", "nuxt dev"), ("vite", "vite")])
    }

    pub(crate) fn build(&self) -> Option<String> {
        let page = self.file_names.iter().any(|name| name == "index.html");
        let tools = [("next", "next build"), ("nuxt", "nuxt build"), ("vite", "vite build")];
        // A library may have a Vite config only for its tests.
        self.command(&["build"], if page { &tools } else { &tools[..2] })
    }

    pub(crate) fn lint(&self) -> Option<String> {
        self.command(&["lint"], &[("eslint", "eslint .")])
    }

    pub(crate) fn tests(&self) -> Option<String> {
        let tools = [("vitest", "vitest run"), ("jest", "jest"), ("vite", "vitest run")];
        let command =
            self.command(&["test"], if self.has_tests_in_vite_config { &tools } else { &tools[..2] })?;
        Some(format!("CI=true {command}"))
    }

    /// A declared target goes through Nx. One that Nx would infer from a tool's config runs that tool, as Nx does.
    fn command(&self, targets: &[&str], tools: &[(&str, &str)]) -> Option<String> {
        for target in targets {
            let declared = &self.settings["targets"][target];
            if declared["executor"].is_string() || declared["command"].is_string() {
                let task = quoted(&format!("{}:{target}", self.name));
                return Some(format!("{VARIABLES} {} nx run {task}", self.exec));
            }
        }
        let has_config =
            |tool: &str| self.file_names.iter().any(|name| name.starts_with(&format!("{tool}.config.")));
        let (_, line) = tools.iter().find(|(tool, _)| has_config(tool))?;
        Some(format!("{} {line}", self.exec))
    }
}
