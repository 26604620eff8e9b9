//! The cache as a tar.gz: its index, which holds the passages, and its vectors. The repository's copy stays behind,
//! as git would obey the settings in one that came from a stranger.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read};
use std::path::{Component, Path, PathBuf};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;

use crate::cache::{Cache, FORMAT_FILE, INDEX, VECTORS, check_format};
use crate::download::Downloader;
use crate::index::Index;
use crate::limits::{MAX_ARCHIVE_ENTRIES, MAX_ARCHIVE_HEADER_BYTES, MAX_DOWNLOAD_BYTES};
use crate::sources::{knowledge_folder, list};
use crate::{Listener, RagError, Summary, in_background};

const GZIP_START: [u8; 2] = [0x1f, 0x8b];

pub async fn export(project: &Path, output: &Path, listener: &Listener) -> Result<Summary, RagError> {
    let cache = Cache::of(project)?;
    if !cache.exists() {
        return Err(RagError::Input(
            "there is no knowledge cache to export. Run `frontagent rag index`".to_owned(),
        ));
    }
    let mut start = [0; 2];
    if File::open(output).and_then(|mut old| old.read_exact(&mut start)).is_ok() && start != GZIP_START {
        return Err(RagError::Input(format!(
            "{} exists, and is no archive. Choose another name",
            output.display()
        )));
    }
    let (turn, output, warnings) = (cache.turn(listener).await?, output.to_owned(), listener.clone());
    listener.working("packing", 0, 0);
    in_background(move || {
        let _turn = turn;
        let mut index = checked(&cache.folder)?;
        // What the user has deleted must not go out.
        let root = knowledge_folder(&cache.project);
        let files = root.as_ref().map_or(Ok(Vec::new()), |root| list(root, &cache.project, &warnings))?;
        index.update(index.own_reading(root, files).into_iter().collect(), &warnings)?;
        index.purge()?;
        let summary = index.summary();
        pack(&cache.folder, &output)
            .map_err(|error| RagError::Input(format!("can't write {}: {error}", output.display())))?;
        Ok(summary)
    })
    .await
}

/// `from` is a URL, or a path from the project. The old cache goes only once the new one has passed every check.
pub async fn import(
    project: &Path,
    from: &str,
    force: bool,
    listener: &Listener,
) -> Result<Summary, RagError> {
    let cache = Cache::of(project)?;
    let turn = cache.turn(listener).await?;
    if cache.exists() && !force {
        return Err(RagError::Input(
            "this project has a knowledge cache. Pass --force to replace it".to_owned(),
        ));
    }
    let scratch = cache.scratch(&turn)?;
    let (mut archive, mut name) = (project.join(from), from.to_owned());
    if url::Url::parse(from).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
        (archive, name) = (scratch.path().join("archive"), frontagent_llm::without_secrets(from));
        let saved = Downloader::new("downloading the archive", listener)?.save(from, &archive).await;
        saved.map_err(|failure| RagError::Failed(failure.to_string()))?;
    }
    listener.working("unpacking", 0, 0);
    in_background(move || {
        // In this order, so that the folder is gone before the next process has its turn.
        let (_turn, scratch) = (turn, scratch);
        let (new, old) = (scratch.path().join("new"), scratch.path().join("old"));
        let refused =
            |why: String| RagError::Input(format!("{name} is refused, and nothing was changed: {why}"));
        let file =
            File::open(&archive).map_err(|error| RagError::Input(format!("can't read {name}: {error}")))?;
        unpack(file, &new).map_err(|error| refused(error.to_string()))?;
        let mut index = checked(&new).map_err(|error| match error {
            RagError::Damaged(why) => refused(format!("it is damaged ({why})")),
            other => refused(other.to_string()),
        })?;
        index.mark_as_imported()?;
        if cache.folder.exists() {
            fs::rename(&cache.folder, &old).map_err(RagError::at(&cache.folder))?;
        }
        let swapped = fs::rename(&new, &cache.folder).inspect_err(|_| drop(fs::rename(&old, &cache.folder)));
        swapped.map_err(RagError::at(&cache.folder))?;
        Ok(index.summary())
    })
    .await
}

fn checked(folder: &Path) -> Result<Index, RagError> {
    check_format(folder)?;
    if !folder.join(INDEX).join("meta.json").is_file() {
        return Err(RagError::Damaged("it has no index".to_owned()));
    }
    let index = Index::open(&folder.join(INDEX))?;
    index.verify()?;
    Ok(index)
}

fn pack(folder: &Path, output: &Path) -> io::Result<()> {
    let parent = output.parent().unwrap_or(output);
    fs::create_dir_all(parent)?;
    let unfinished = tempfile::Builder::new().make_in(parent, |path| File::create_new(path))?;
    let mut tar = tar::Builder::new(GzEncoder::new(BufWriter::new(unfinished), Compression::fast()));
    tar.mode(tar::HeaderMode::Deterministic);
    tar.append_path_with_name(folder.join(FORMAT_FILE), FORMAT_FILE)?;
    for part in [INDEX, VECTORS] {
        for entry in folder.join(part).read_dir().into_iter().flatten() {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if entry.file_type()?.is_file() && !name.ends_with(".lock") && !name.starts_with(".tmp") {
                tar.append_path_with_name(entry.path(), format!("{part}/{name}"))?;
            }
        }
    }
    Ok(tar.into_inner()?.finish()?.into_inner()?.persist(output).map(drop)?)
}

fn unpack(archive: File, folder: &Path) -> io::Result<()> {
    let damaged = |error: io::Error| io::Error::other(format!("it is damaged, or is no tar.gz ({error})"));
    // tar reads an entry's long name into memory, however long.
    let allowance = Cell::new(MAX_ARCHIVE_HEADER_BYTES);
    let unzipped = MultiGzDecoder::new(archive).take(MAX_DOWNLOAD_BYTES);
    let mut tar = tar::Archive::new(Rationed { source: unzipped, allowance: &allowance });
    [INDEX, VECTORS].iter().try_for_each(|part| fs::create_dir_all(folder.join(part)))?;
    let mut bytes = 0;
    for (number, entry) in tar.entries().map_err(damaged)?.enumerate() {
        let mut entry = entry.map_err(damaged)?;
        bytes = entry.size().saturating_add(bytes);
        if number >= MAX_ARCHIVE_ENTRIES || bytes > MAX_DOWNLOAD_BYTES {
            let gibibytes = MAX_DOWNLOAD_BYTES >> 30;
            return Err(io::Error::other(format!(
                "it holds over {MAX_ARCHIVE_ENTRIES} entries or {gibibytes} GiB"
            )));
        }
        let place = place_for(&entry.path().map_err(damaged)?, entry.header().entry_type());
        allowance.set(entry.size() + MAX_ARCHIVE_HEADER_BYTES);
        if let Some(place) = place.map_err(io::Error::other)? {
            io::copy(&mut entry, &mut File::create(folder.join(place))?).map_err(damaged)?;
        }
        allowance.set(MAX_ARCHIVE_HEADER_BYTES);
    }
    // gzip's checksum is at its very end.
    io::copy(&mut tar.into_inner().source, &mut io::sink()).map(drop).map_err(damaged)
}

/// Like [`io::Take`], with a limit that can be set while something else holds the reader.
struct Rationed<'a, R> {
    source: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.source.read(buffer)?;
        let left = self.allowance.get().checked_sub(read as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("an entry's header is too long"))?);
        Ok(read)
    }
}

/// Where in the cache an entry goes. `None` for a folder.
fn place_for(path: &Path, kind: tar::EntryType) -> Result<Option<PathBuf>, String> {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    let names: Option<Vec<_>> =
        parts.map(|part| if let Component::Normal(name) = part { name.to_str() } else { None }).collect();
    match names.as_deref() {
        None => Err(format!("{} reaches outside its folder", path.display())),
        Some(_) if kind.is_symlink() || kind.is_hard_link() => Err(format!("{} is a link", path.display())),
        Some([] | [INDEX | VECTORS]) if kind.is_dir() => Ok(None),
        Some(names @ ([FORMAT_FILE] | [INDEX | VECTORS, _])) if kind.is_file() => {
            Ok(Some(names.iter().collect()))
        }
        Some(_) => Err(format!("{} is no part of a knowledge cache", path.display())),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn no_entry_lands_outside(path in "/?((index|vectors|repo|format\\.json|\\.|\\.\\.|a)/{1,2}){0,3}(a|\\.\\.|format\\.json)", kind in 48u8..56) {
            if let Ok(Some(place)) = place_for(Path::new(&path), tar::EntryType::new(kind)) {
                prop_assert!(kind == b'0' && !path.starts_with('/') && !path.contains(".."));
                prop_assert!(place == Path::new(FORMAT_FILE) || place.starts_with(INDEX) || place.starts_with(VECTORS));
            }
        }
    }
}
