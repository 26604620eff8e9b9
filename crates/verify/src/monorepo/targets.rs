//! Choosing the packages to verify, and what to ask of each.

use std::sync::Arc;

use frontagent_guard::Guard;
use frontagent_mcp_kit::monorepo::Monorepo;
use frontagent_sdd::find_spec;
use frontagent_workspace::{Change, PackageChange, PackageGraph, Scan, Tree, WorkspaceError, is_ui_file};

use super::in_package;
use crate::{Check, Options, SCRIPTS, judged_by};

const TOP: &str = "";

pub(super) struct Target {
    pub(super) options: Options,
    pub(super) part: PackageChange,
}

/// A package, with its commands.
struct Scanned<'a> {
    folder: &'a str,
    scan: Scan,
}

struct Chooser<'a> {
    options: &'a Options,
    monorepo: &'a Monorepo,
    graph: PackageGraph<'a>,
    /// It is seen from the top.
    change: &'a Change,
    /// The folder in which the user has started.
    own: &'a str,
}

pub(super) fn targets(
    options: &Options,
    monorepo: &Monorepo,
    change: &Change,
) -> Result<Vec<Target>, WorkspaceError> {
    let from_top = change.seen_from(TOP, |_| true);
    let graph = PackageGraph::new(monorepo, &from_top);
    Chooser { options, monorepo, graph, change: &from_top, own: change.tree.folder() }.choose()
}

impl<'a> Chooser<'a> {
    fn choose(&self) -> Result<Vec<Target>, WorkspaceError> {
        let mut chosen = Vec::new();
        for folder in self.graph.folders().into_iter().filter(|folder| self.is_wanted(folder)) {
            chosen.push(self.scanned(folder)?);
        }
        let visited = self.apps_to_visit(&mut chosen)?;
        let server = self.served_app(&chosen, &visited);
        let for_top = self.checks_left_to_top(&chosen)?;
        if (!for_top.is_empty() || server == Some(TOP)) && chosen.iter().all(|package| package.folder != TOP)
        {
            chosen.push(self.scanned(TOP)?);
        }

        let mut targets = Vec::new();
        for Scanned { folder, scan } in &chosen {
            let mut part = self.graph.part_for(folder);
            let mut options = self.options_for(&part)?;
            let takes_steps = server.map_or(visited.contains(folder), |served| served == *folder);
            if !takes_steps {
                options.steps.clear();
                options.start_path = None;
                options.server = None;
            }
            if *folder == TOP {
                if !for_top.is_empty() {
                    part.change = self.change.seen_from(TOP, |_| true);
                }
                options.only = self.checks_of_top(scan, takes_steps, &for_top);
            } else if !self.has_own_guard(&part) {
                options.only.retain(|check| *check != Check::Guard);
            }
            if !options.only.is_empty() {
                targets.push(Target { options, part });
            }
        }
        Ok(targets)
    }

    fn scanned(&self, folder: &'a str) -> Result<Scanned<'a>, WorkspaceError> {
        let root = self.monorepo.path_of(folder);
        let guard = Guard::new(&root, Arc::default()).within(&self.monorepo.top);
        let base = self.base_with_settings(self.change).map(|base| base.seen_from(folder));
        let scan = judged_by::scan(self.options, &root, Some(self.monorepo), &guard, base.as_ref());
        Ok(Scanned { folder, scan: scan.map_err(|error| in_package(folder, error))? })
    }

    /// Returns the base, if its settings are the ones to go by.
    fn base_with_settings<'c>(&self, change: &'c Change) -> Option<&'c Tree> {
        if self.options.uses_base_settings { change.base.as_ref() } else { None }
    }

    /// What is asked of the whole project is asked of the package that the user is in, and from the top of them all.
    fn is_in_scope(&self, folder: &str) -> bool {
        self.own == TOP || self.own == folder
    }

    fn is_wanted(&self, folder: &str) -> bool {
        let options = self.options;
        let has_base = self.change.base.is_some();
        let has_only_steps = !options.steps.is_empty() || options.server.is_some();
        let is_for_everything = options.all
            || !has_base
            || !options.must_pass.is_empty()
            || self.change.files.is_empty() && !has_only_steps;
        is_for_everything && self.is_in_scope(folder) || has_base && self.graph.is_affected(folder)
    }

    /// Returns the apps that the caller's steps, page and server may be meant for, having added them to `chosen`.
    fn apps_to_visit(&self, chosen: &mut Vec<Scanned<'a>>) -> Result<Vec<&'a str>, WorkspaceError> {
        let options = self.options;
        if options.steps.is_empty() && options.server.is_none() && options.start_path.is_none() {
            return Ok(Vec::new());
        }
        let apps = |packages: &[Scanned<'a>]| -> Vec<&'a str> {
            packages.iter().filter(|package| package.scan.has_page).map(|package| package.folder).collect()
        };
        let mut folders = if self.scanned(self.own)?.scan.has_page { vec![self.own] } else { apps(chosen) };
        if folders.is_empty() {
            let all: Result<Vec<_>, _> =
                self.graph.folders().into_iter().map(|it| self.scanned(it)).collect();
            folders = apps(&all?);
        }
        // It then says that there is no page for them.
        if folders.is_empty() {
            folders.push(self.own);
        }
        for folder in &folders {
            if chosen.iter().all(|package| package.folder != *folder) {
                chosen.push(self.scanned(folder)?);
            }
        }
        Ok(folders)
    }

    /// Returns the app that the caller's server shows. If that can't be told, it stands for the top.
    fn served_app(&self, chosen: &[Scanned<'a>], visited: &[&'a str]) -> Option<&'a str> {
        let port = self.options.server.as_ref()?.as_ref().ok().and_then(|url| url.port());
        let mut apps: Vec<_> = chosen.iter().filter(|package| visited.contains(&package.folder)).collect();
        if apps.len() > 1 {
            apps.retain(|app| Some(app.scan.dev_port) == port);
        }
        Some(if let [app] = apps[..] { app.folder } else { TOP })
    }

    /// A script at the top, such as `eslint .`, may be the only one that checks some package.
    fn checks_left_to_top(&self, chosen: &[Scanned]) -> Result<Vec<Check>, WorkspaceError> {
        let mut checks = Vec::new();
        if self.own != TOP && self.change.base.is_none() {
            return Ok(checks);
        }
        let top = self.scanned(TOP)?.scan;
        for check in SCRIPTS {
            // The build of an app at the top is that app's own.
            let is_for_packages =
                check.command_in(&top).is_some() && !(check == Check::Build && top.has_page);
            if is_for_packages && chosen.iter().any(|package| check.command_in(&package.scan).is_none()) {
                checks.push(check);
            }
        }
        if self.own == TOP && !self.options.spec.is_empty() {
            checks.push(Check::Guard);
        }
        Ok(checks)
    }

    fn checks_of_top(&self, scan: &Scan, takes_steps: bool, left_to_it: &[Check]) -> Vec<Check> {
        let is_wanted = self.is_wanted(TOP);
        let is_own_ui = |file: &String| is_ui_file(file) && self.monorepo.package_of(file).is_none();
        let has_changed_ui = self.change.base.is_some() && self.change.files.iter().any(is_own_ui);
        let mut checks = self.asked_checks();
        checks.retain(|check| match check {
            Check::Browser => takes_steps || is_wanted && (scan.has_page || has_changed_ui),
            _ => is_wanted || left_to_it.contains(check),
        });
        checks
    }

    /// A spec at the top may lower a rule, so the top's guard then judges each package that has no spec of its own.
    fn has_own_guard(&self, part: &PackageChange) -> bool {
        self.own != TOP || self.options.spec.is_empty() || find_spec(&part.root).is_some()
    }

    fn asked_checks(&self) -> Vec<Check> {
        let all = [Check::Guard].into_iter().chain(SCRIPTS).chain([Check::Browser]);
        all.filter(|check| self.options.runs(*check)).collect()
    }

    fn options_for(&self, part: &PackageChange) -> Result<Options, WorkspaceError> {
        let mut options =
            Options { root: part.root.clone(), only: self.asked_checks(), ..self.options.clone() };
        // One package with tests is enough, which only the merged report can tell.
        options.needs_tests = false;
        if part.folder != self.own {
            options.spec = Arc::new(judged_by::spec_of(&part.root, self.base_with_settings(&part.change))?);
            options.recording = None;
        }
        if !self.is_in_scope(&part.folder) {
            options.all = false;
            options.must_pass.clear();
        }
        Ok(options)
    }
}
