//! One function a tool.

mod code;
mod history;
mod list;
mod read;
mod relocate;
mod search;
mod write;

pub(crate) use code::{check_code, get_ast};
pub(crate) use history::{checkpoint, get_snapshots, rollback};
pub(crate) use list::list_directory;
pub(crate) use read::read_file;
pub(crate) use relocate::{delete_file, move_file};
pub(crate) use search::search_code;
pub(crate) use write::{apply_patch, create_file};
