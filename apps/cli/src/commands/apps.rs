//! What `doctor` and `info` say of each app in a project.

use std::path::Path;

use frontagent_mcp_kit::monorepo::Monorepo;
use frontagent_workspace::{SETTINGS_FILE, Scan};

pub(super) struct App {
    /// Its folder, which is empty for the one that the user is in.
    pub(super) folder: String,
    pub(super) scan: Option<Scan>,
    /// Why it can't be checked in full.
    pub(super) problems: Vec<String>,
}

/// Returns the project itself, and in a monorepo each other package that has a page or a problem.
pub(super) fn apps_of(root: &Path) -> anyhow::Result<Vec<App>> {
    let monorepo = Monorepo::around(root);
    let own = Scan::of_package(root, monorepo.as_ref(), None)?;
    let mut apps = vec![App::of(root, String::new(), own)];
    let Some(monorepo) = monorepo else { return Ok(apps) };
    for (folder, scan) in Scan::of_other_packages(root, &monorepo, None) {
        let app = match scan {
            Ok(scan) => App::of(root, folder, scan),
            Err(error) => App { folder, scan: None, problems: vec![error.to_string()] },
        };
        if app.has_page() || !app.problems.is_empty() {
            apps.push(app);
        }
    }
    Ok(apps)
}

impl App {
    fn of(root: &Path, folder: String, scan: Scan) -> Self {
        let mut problems = Vec::new();
        for unstartable in scan.unstartable_commands(&root.join(&folder)) {
            problems.push(format!("{unstartable}. `{}` may mend that", scan.install));
        }
        if scan.lacks_dev_command() {
            problems
                .push(format!("no command serves its page. Set `dev` under `[app]` in its {SETTINGS_FILE}"));
        }
        Self { folder, scan: Some(scan), problems }
    }

    pub(super) fn has_page(&self) -> bool {
        self.scan.as_ref().is_some_and(|scan| scan.has_page)
    }

    /// Returns a line for what it is, one for its checks, and one for each problem.
    pub(super) fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(scan) = &self.scan {
            let stack = if scan.stack.is_empty() { "no framework".to_owned() } else { scan.stack.join(", ") };
            lines.push(match &scan.dev {
                Some(dev) => format!("{stack}; served by `{dev}`, likely at port {}", scan.dev_port),
                None if scan.is_library => format!("{stack}; a library, with no page"),
                None if scan.has_page => stack,
                None => format!("{stack}; no page was found"),
            });
            let checks = [&scan.type_check, &scan.lint, &scan.build, &scan.test];
            let checks: Vec<_> = checks.into_iter().flatten().map(|command| format!("`{command}`")).collect();
            if !checks.is_empty() {
                lines.push(format!("checked by {}", checks.join(", ")));
            }
            if !scan.is_installed {
                lines.push(format!("its packages aren't installed, so a run first does `{}`", scan.install));
            } else if self.problems.is_empty() && !scan.check_commands().is_empty() {
                lines.push("each of these commands can start".to_owned());
            }
        }
        lines.extend_from_slice(&self.problems);
        if !self.folder.is_empty() {
            lines[0] = format!("{}: {}", self.folder, lines[0]);
        }
        lines
    }
}
