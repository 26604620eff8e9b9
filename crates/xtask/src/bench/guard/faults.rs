//! Breaking a project in the ways that models do, and counting who notices.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use regex::Regex;

use super::{Tools, project};

/// Of each kind, each in a file of its own.
const FAULTS: usize = 50;

/// A file, and an error's message.
pub(super) type Errors = BTreeSet<(String, String)>;

enum Fault {
    /// It shows in the file that was changed.
    In(String),
    /// It shows in other files, in messages that hold this name.
    Naming(Regex),
}

impl Fault {
    fn naming(name: &str) -> Option<Self> {
        Regex::new(&format!(r#"[/'"`]{}['"`]"#, regex::escape(name))).ok().map(Self::Naming)
    }

    fn files_in<'e>(&self, errors: &'e Errors) -> HashSet<&'e String> {
        let is_about = |(file, message): &&(String, String)| match self {
            Self::In(changed) => file == changed,
            Self::Naming(name) => name.is_match(message),
        };
        errors.iter().filter(is_about).map(|(file, _)| file).collect()
    }
}

/// A file's new path and text. The number varies which part of it is broken.
type Breaker = fn(&str, &str, usize) -> Option<(String, String, Fault)>;

const KINDS: [(&str, Breaker); 4] = [
    ("renamed export", rename_export),
    ("moved file", move_file),
    ("dropped import", drop_import),
    ("invented member", invent_member),
];

fn pick<'t>(pattern: &str, text: &'t str, turn: usize) -> Option<regex::Captures<'t>> {
    let mut found: Vec<_> = Regex::new(pattern).ok()?.captures_iter(text).collect();
    let at = turn.checked_rem(found.len())?;
    Some(found.swap_remove(at))
}

fn rename_export(file: &str, text: &str, turn: usize) -> Option<(String, String, Fault)> {
    let found = pick(
        r"(?m)^export (?:\{\s*|(?:async )?function |const |interface |type |class )(\w{5,})",
        text,
        turn,
    )?;
    let uses = Regex::new(&format!(r"(?m)(^|[^\w/'.-]){}\b", &found[1])).ok()?;
    let renamed = uses.replace_all(text, format!("${{1}}{}Renamed", &found[1]));
    Some((file.to_owned(), renamed.into_owned(), Fault::naming(&found[1])?))
}

fn move_file(file: &str, text: &str, _: usize) -> Option<(String, String, Fault)> {
    let (folder, name) = file.rsplit_once('/')?;
    let stem = name.rsplit_once('.')?.0;
    let imported_as = if stem == "index" { folder.rsplit('/').next()? } else { stem };
    Some((format!("{folder}/moved-{name}"), text.to_owned(), Fault::naming(imported_as)?))
}

fn drop_import(file: &str, text: &str, turn: usize) -> Option<(String, String, Fault)> {
    let found = pick(r#"(?m)^import [^'"]+ from ['"].*\n"#, text, turn)?;
    Some((file.to_owned(), text.replacen(&found[0], "", 1), Fault::In(file.to_owned())))
}

fn invent_member(file: &str, text: &str, turn: usize) -> Option<(String, String, Fault)> {
    let found =
        pick(r#"import (?:\* as (\w+)|\{\s*(?:type )?(\w+)[^}]*\}) from (['"]@?\w[^'"]*['"])"#, text, turn)?;
    let added = match found.get(1) {
        Some(namespace) => format!("export const invented = {}.useMagic", namespace.as_str()),
        None => format!("export {{ {}Magic }} from {}", &found[2], &found[3]),
    };
    Some((file.to_owned(), format!("{text}\n{added}\n"), Fault::In(file.to_owned())))
}

/// Prints a table. The guard has found a fault if it names every file that tsc names for it.
pub(super) fn compare(tools: &Tools, root: &Path) -> anyhow::Result<()> {
    let clean = project::scratch_copy(root)?;
    let (old_of_tsc, old_of_guard) = (tools.tsc_errors(clean.path())?, tools.guard_errors(clean.path())?);
    println!("Before any fault: tsc has {} errors, the guard {}\n", old_of_tsc.len(), old_of_guard.len());
    println!("{:<18}{:>8}{:>12}{:>12}", "fault", "made", "tsc finds", "guard too");
    let (mut all_of_tsc, mut all_of_guard, mut missed) = (0, 0, Vec::new());
    for (kind, breaker) in KINDS {
        let copy = project::scratch_copy(root)?;
        let faults = make(copy.path(), breaker)?;
        let of_tsc = &tools.tsc_errors(copy.path())? - &old_of_tsc;
        let of_guard = &tools.guard_errors(copy.path())? - &old_of_guard;
        let real: Vec<_> = faults.iter().filter(|fault| !fault.files_in(&of_tsc).is_empty()).collect();
        let unseen = real.iter().filter_map(|fault| {
            fault.files_in(&of_tsc).difference(&fault.files_in(&of_guard)).min().copied()
        });
        let unseen: Vec<_> =
            unseen.filter_map(|file| of_tsc.iter().find(|(other, _)| other == file).cloned()).collect();
        println!("{kind:<18}{:>8}{:>12}{:>12}", faults.len(), real.len(), real.len() - unseen.len());
        (all_of_tsc, all_of_guard) = (all_of_tsc + real.len(), all_of_guard + real.len() - unseen.len());
        missed.extend(unseen);
    }
    anyhow::ensure!(
        all_of_tsc > 0,
        "tsc found none of the faults; does the folder's tsconfig cover its files?"
    );
    let share = 100.0 * all_of_guard as f64 / all_of_tsc as f64;
    println!("The guard finds {all_of_guard} of tsc's {all_of_tsc}: {share:.1}% (target 98%)");
    missed.iter().for_each(|(file, message)| println!("  missed in {file}: {message}"));
    Ok(())
}

fn make(root: &Path, breaker: Breaker) -> anyhow::Result<Vec<Fault>> {
    let (files, mut faults) = (project::typescript_files(root)?, Vec::new());
    // A prime stride spreads them over folders and kinds of file.
    for (turn, file) in (0..files.len()).map(|turn| (turn, &files[turn * 7919 % files.len()])) {
        if faults.len() < FAULTS
            && let Some((path, text, fault)) = breaker(file, &fs::read_to_string(root.join(file))?, turn)
        {
            fs::remove_file(root.join(file))?;
            fs::write(root.join(path), text)?;
            faults.push(fault);
        }
    }
    Ok(faults)
}
