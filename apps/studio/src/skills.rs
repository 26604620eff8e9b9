//! The skills that the admin uploads. Each has a folder of its name under `skills/` in the data folder.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};

use frontagent_skills::Library;
use zip::ZipArchive;

use crate::error::{Answer, Reason, Thing, ensure, no_such};
use crate::limits::{MAX_UNZIPPED_BYTES, MAX_ZIP_ENTRIES};

pub(crate) fn folder(data: &Path) -> PathBuf {
    data.join("skills")
}

pub(crate) fn library(data: &Path) -> Library {
    let mut library = Library::built_in();
    library.search(data, &folder(data));
    library
}

/// Adds every skill in the zip, or none. One of the same name is replaced.
pub(crate) fn install(data: &Path, zip: &[u8]) -> Answer<()> {
    std::fs::create_dir_all(folder(data))?;
    // Hidden, so that no search finds it, and on the same disk, so that a rename moves it.
    let scratch = tempfile::Builder::new().prefix(".upload").tempdir_in(folder(data))?;
    let unpacked = scratch.path().join("skill");
    unpack(zip, &unpacked)?;
    let mut found = Library::default();
    found.search(&unpacked, &unpacked);
    if let Some(problem) = found.problems.iter().find(|problem| problem.contains("was skipped")) {
        return Err(Reason::BadSkill { why: problem.clone() }.into());
    }
    let mut homes: Vec<_> =
        found.all().filter_map(|skill| Some((skill.path()?.parent()?, &skill.name))).collect();
    ensure(!homes.is_empty(), Reason::NoSkillInZip)?;
    // The innermost first, so that each skill is one folder that can be removed alone.
    homes.sort_by_key(|(home, _)| std::cmp::Reverse(home.components().count()));
    for (home, name) in homes {
        let place = folder(data).join(name);
        if place.exists() {
            std::fs::rename(&place, scratch.path().join(format!("old-{name}")))?;
        }
        std::fs::rename(home, place)?;
    }
    Ok(())
}

pub(crate) fn remove(data: &Path, name: &str) -> Answer<()> {
    let library = library(data);
    let skill = library.get(name).map_err(|_| no_such(Thing::Skill))?;
    let file = skill.path().ok_or(Reason::BuiltInSkill)?;
    match file.parent().filter(|home| *home != folder(data)) {
        Some(home) => Ok(std::fs::remove_dir_all(home)?),
        None => Ok(std::fs::remove_file(file)?),
    }
}

fn unpack(zip: &[u8], into: &Path) -> Answer<()> {
    let unreadable = |error: &dyn std::fmt::Display| Reason::BadZip { why: error.to_string() };
    let too_large = || Reason::ZipTooLarge { mebibytes: MAX_UNZIPPED_BYTES >> 20 };
    let mut archive = ZipArchive::new(Cursor::new(zip)).map_err(|error| unreadable(&error))?;
    ensure(archive.len() <= MAX_ZIP_ENTRIES, Reason::ZipCrowded { most: MAX_ZIP_ENTRIES })?;
    let mut room = MAX_UNZIPPED_BYTES;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(|error| unreadable(&error))?;
        // Some of Windows's tools write backslashes.
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let stays_inside = Path::new(&name)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        ensure(stays_inside && !entry.is_symlink(), Reason::ZipEscapes { name: name.clone() })?;
        if name.ends_with('/') || name.starts_with("__MACOSX/") {
            continue;
        }
        if entry.size() > room {
            return Err(too_large().into());
        }
        // The size that it declares may be a lie.
        let path = into.join(&name);
        let file = std::fs::create_dir_all(path.parent().unwrap_or(into)).and_then(|()| File::create(&path));
        let written = file.and_then(|mut file| io::copy(&mut entry.by_ref().take(room + 1), &mut file));
        room = room.checked_sub(written.map_err(|error| unreadable(&error))?).ok_or_else(too_large)?;
    }
    Ok(())
}
