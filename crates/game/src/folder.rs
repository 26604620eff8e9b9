//! Where a pack is, and its files on the disk.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use frontagent_core::Error;
use frontagent_mcp_kit::file::content_hash;
use frontagent_mcp_kit::platform::replace_file;

use crate::Pack;
use crate::app::has_runtime;
use crate::limits::{MAX_IMAGE_BYTES, MAX_TEXT_BYTES};
use crate::pack::{META, is_output};

/// A built game's pack.
pub const PACK_FOLDER: &str = "design";
/// Whatever is replaced, and could have been someone's own work, is kept here.
const REPLACED: &str = ".frontagent/replaced";

/// By path.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

/// A pack's folder, and the game that it is in, if any.
#[derive(Debug, Clone)]
pub struct Place {
    pub pack: PathBuf,
    pub app: Option<PathBuf>,
}

impl Place {
    /// `folder` is a pack, or a built game.
    pub fn find(folder: &Path) -> Result<Self, Error> {
        fs::metadata(folder)
            .map_err(|error| Error::Input(format!("can't read {}: {error}", folder.display())))?;
        // Any other project may hold a pack too, and must not get the runtime laid among its files.
        let inner =
            if has_runtime(folder) { Self::of_app(folder) } else { Self::of_pack(&folder.join(PACK_FOLDER)) };
        let places = [Self::of_pack(folder), inner];
        let missing =
            || format!("{} is no design pack and no built game: it has no {META}", folder.display());
        places
            .into_iter()
            .find(|place| place.pack.join(META).is_file())
            .ok_or_else(|| Error::Input(missing()))
    }

    pub(crate) fn of_pack(folder: &Path) -> Self {
        Self { pack: folder.to_owned(), app: None }
    }

    pub(crate) fn of_app(folder: &Path) -> Self {
        Self { pack: folder.join(PACK_FOLDER), app: Some(folder.to_owned()) }
    }

    pub fn load(&self) -> Result<Pack, Error> {
        Pack::read(|path| self.read(path))
    }

    pub fn load_version(&self, number: u32) -> Result<Pack, Error> {
        let present = self.load()?;
        let (latest, kept) = (present.version(), self.of_version(number));
        match () {
            () if number == latest => Ok(present),
            () if kept.pack.join(META).is_file() => kept.load(),
            () => {
                Err(Error::Input(format!("the pack is at version {latest}, and holds no version {number}")))
            }
        }
    }

    fn of_version(&self, number: u32) -> Self {
        Self::of_pack(&self.pack.join(format!("versions/{number}")))
    }

    pub(crate) fn read(&self, path: &str) -> Result<Option<Vec<u8>>, Error> {
        let (file, mut bytes) = (self.pack.join(path), Vec::new());
        let most =
            if path.ends_with(".json") || path.ends_with(".svg") { MAX_TEXT_BYTES } else { MAX_IMAGE_BYTES };
        match File::open(&file).and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes)) {
            Ok(size) if size > most => {
                Err(Error::Input(format!("{} is over {} MiB", file.display(), most >> 20)))
            }
            Ok(_) => Ok(Some(bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::Input(format!("can't read {}: {error}", file.display()))),
        }
    }

    /// `before` is the pack's files as they were in memory, so that an edit made on the disk meanwhile is not lost.
    pub(crate) fn store(&self, pack: &Pack, before: &Files) -> Result<(), Error> {
        // What is unfinished is struck off last, so that a crash loses no work.
        let (meta, mut rest): (Files, Files) = pack.files().into_iter().partition(|(path, _)| path == META);
        rest.retain(|path, bytes| !is_output(path) || before.get(path) != Some(bytes));
        for path in rest.keys().filter(|path| is_output(path)) {
            if self.read(path)?.as_ref() != before.get(path) {
                self.set_aside(path)?;
            }
        }
        self.write(&rest).and_then(|()| self.write(&meta))
    }

    /// Sets aside each file that would be overwritten with something else.
    pub(crate) fn replace(&self, files: &Files) -> Result<(), Error> {
        for (path, bytes) in files {
            if self.read(path)?.as_ref() != Some(bytes) {
                self.set_aside(path)?;
            }
        }
        self.write(files)
    }

    /// Copies the pack, with its images' sources, into `versions/`.
    pub(crate) fn keep_version(&self, pack: &Pack) -> Result<(), Error> {
        self.of_version(pack.version())
            .replace(&pack.files().into_iter().chain(self.sources_of(pack)?).collect())
    }

    /// After going back to a version, the next must not take the number of one that is kept.
    pub(crate) fn next_version(&self, pack: &Pack) -> u32 {
        let kept = self.pack.join("versions").read_dir().into_iter().flatten().flatten();
        let numbers = kept.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        numbers.fold(pack.version(), u32::max).saturating_add(1)
    }

    /// Touches only what differs, so that a dev server reloads only then.
    pub(crate) fn write(&self, files: &Files) -> Result<(), Error> {
        files.iter().try_for_each(|(path, bytes)| write_whole(&self.pack.join(path), bytes))
    }

    /// Moves the file out of the way, if there is one.
    pub(crate) fn set_aside(&self, path: &str) -> Result<(), Error> {
        let Some(old) = self.read(path)? else { return Ok(()) };
        let name = format!("{}-{}", &content_hash(&old)[..8], path.replace('/', "-"));
        write_whole(&self.pack.join(REPLACED).join(name), &old)?;
        write_whole(&self.pack.join(".frontagent/.gitignore"), b"*\n")?;
        fs::remove_file(self.pack.join(path)).map_err(|error| unwritable(&self.pack.join(path), error))
    }

    /// Removes the files of this folder that are not among `kept`.
    pub(crate) fn prune(&self, folder: &str, kept: &Files) {
        for entry in self.pack.join(folder).read_dir().into_iter().flatten().flatten() {
            if !kept.contains_key(&format!("{folder}/{}", entry.file_name().display())) {
                drop(fs::remove_file(entry.path()));
            }
        }
    }
}

/// Hidden files and packages count for nothing.
pub(crate) fn ensure_empty(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder)
        .map_err(|error| Error::Input(format!("can't use {}: {error}", folder.display())))?;
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    match entries.find(|entry| {
        !entry.file_name().as_encoded_bytes().starts_with(b".") && entry.file_name() != "node_modules"
    }) {
        None => Ok(()),
        Some(_) if Place::find(folder).is_ok() => Err(Error::Input(format!(
            "{} holds a design already. `game resume` finishes it, and `game change` changes it",
            folder.display()
        ))),
        Some(entry) => Err(Error::Input(format!(
            "{} is not empty: it holds {}",
            folder.display(),
            entry.file_name().display()
        ))),
    }
}

pub(crate) fn write_whole(file: &Path, bytes: &[u8]) -> Result<(), Error> {
    if fs::read(file).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    replace_file(file, bytes, 0o666).map_err(|error| unwritable(file, error))
}

fn unwritable(file: &Path, error: io::Error) -> Error {
    Error::Stopped(format!("can't write {}: {error}", file.display()))
}
