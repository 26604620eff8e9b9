//! One function a tool.

mod history;
mod list;
mod read;
mod search;
mod write;

pub(crate) use history::{checkpoint, rollback};
pub(crate) use list::list_directory;
pub(crate) use read::read_file;
pub(crate) use search::search_code;
pub(crate) use write::{apply_patch, create_file};
