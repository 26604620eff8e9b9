//! The order of a plan's steps, as a DAG.

use frontagent_workspace::ProjectPath;

use super::work::{FileWork, Work};
use crate::Step;

/// Writing and installing share a stage, and so overlap.
const STAGES: [&[&str]; 6] =
    [&["analyze"], &["create", "install"], &["verify"], &["start"], &["browser"], &["repository"]];

/// For each step, every step that must finish before it. The error is a fault for the planner.
pub(super) fn prerequisites(steps: &[Step], work: &[Work]) -> Result<Vec<Vec<usize>>, String> {
    let mut order = Order(vec![vec![false; steps.len()]; steps.len()]);
    for (later, step) in steps.iter().enumerate() {
        let id = step.step_id.as_deref().unwrap_or_default();
        for wanted in &step.dependencies {
            let earlier = steps.iter().position(|other| other.step_id.as_ref() == Some(wanted));
            let earlier =
                earlier.ok_or_else(|| format!("step `{id}` depends on `{wanted}`, which is no step"))?;
            if !order.add(earlier, later) {
                return Err(format!("steps `{id}` and `{wanted}` depend on each other in a cycle"));
            }
        }
    }
    // What the plan says outright wins, and each kind of implied order wins over the kinds after it.
    let phases = phase_ranks(steps);
    let same_file =
        |a: usize, b: usize| work[a].file().zip(work[b].file()).is_some_and(|(a, b)| a.path == b.path);
    let is_barrier = |step: usize| work[step].may_touch_anything();
    let implied: [&dyn Fn(usize, usize) -> bool; 8] = [
        &|a, b| {
            !steps[a].is_for_repository()
                && steps[b].is_for_repository()
                && phases[a] <= phases[b].or(phases[a])
        },
        &|a, b| same_file(a, b) && steps[a].action == "create_file" && steps[b].action != "create_file",
        &|a, b| a < b && (leaves(&work[a], &work[b]) || leaves(&work[b], &work[a])),
        &|a, b| feeds(&work[a], &work[b]),
        &|a, b| phases[a].zip(phases[b]).is_some_and(|(a, b)| a < b),
        &|a, b| a < b && same_file(a, b),
        // A command may read or write anything, and the browser has one page.
        &|a, b| {
            a < b && (is_barrier(a) || is_barrier(b) || work[a].file().is_none() && work[b].file().is_none())
        },
        // The gate must judge imports by where files will be.
        &|a, b| matches!(work[a], Work::Move { .. }) && work[b].file().is_some(),
    ];
    for comes_first in implied {
        for (a, b) in (0..steps.len()).flat_map(|b| (0..steps.len()).rev().map(move |a| (a, b))) {
            if comes_first(a, b) {
                order.add(a, b);
            }
        }
    }
    Ok(order.0.iter().map(|waits| (0..steps.len()).filter(|earlier| waits[*earlier]).collect()).collect())
}

/// Whether `relocation` takes away the file that `write` is about. Such steps keep the order written.
fn leaves(relocation: &Work, write: &Work) -> bool {
    let (Work::Move { from: path, .. } | Work::Delete(path)) = relocation else { return false };
    write.file().is_some_and(|file| is_within(&file.path, path))
}

/// Installs and imports need the final `package.json`, and an importer needs exports that weren't declared.
fn feeds(first: &Work, then: &Work) -> bool {
    let is_manifest = |file: &FileWork| file.path.as_str().ends_with("package.json");
    match (first, then) {
        (Work::File(file), Work::Command { install, .. }) => install.is_all && is_manifest(file),
        (Work::File(file), Work::File(importer)) => {
            is_manifest(file) && !is_manifest(importer)
                || file.exports.is_empty() && file.imported_by.contains(&importer.path)
        }
        (Work::Move { to, .. }, Work::File(file)) => is_within(&file.path, to),
        _ => false,
    }
}

fn is_within(path: &ProjectPath, folder: &ProjectPath) -> bool {
    std::path::Path::new(path.as_str()).starts_with(folder.as_str())
}

/// Known phases have their stage. Any other comes right after the phase that precedes it in the plan.
fn phase_ranks(steps: &[Step]) -> Vec<Option<(usize, usize)>> {
    let mut seen: Vec<(String, (usize, usize))> = Vec::new();
    let mut rank = |phase: &String| {
        let phase = phase.trim().to_lowercase();
        if let Some((_, rank)) = seen.iter().find(|(name, _)| *name == phase) {
            return *rank;
        }
        let known =
            STAGES.iter().position(|names| names.contains(&phase.as_str())).map(|stage| (stage + 1, 0));
        let rank =
            known.unwrap_or_else(|| seen.last().map_or((0, 0), |(_, (stage, after))| (*stage, after + 1)));
        seen.push((phase, rank));
        rank
    };
    steps.iter().map(|step| step.phase.as_ref().map(&mut rank)).collect()
}

/// `self.0[later][earlier]`, kept transitive.
struct Order(Vec<Vec<bool>>);

impl Order {
    /// Returns false, and adds nothing, if that would close a cycle.
    fn add(&mut self, earlier: usize, later: usize) -> bool {
        if earlier == later || self.0[earlier][later] {
            return false;
        }
        if !self.0[later][earlier] {
            let mut inherited = self.0[earlier].clone();
            inherited[earlier] = true;
            for (_, waits) in
                self.0.iter_mut().enumerate().filter(|(step, waits)| *step == later || waits[later])
            {
                waits.iter_mut().zip(&inherited).for_each(|(waits, inherited)| *waits |= inherited);
            }
        }
        true
    }
}
