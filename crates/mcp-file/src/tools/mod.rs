//! One function a tool.

mod checkpoint;
mod code;
mod history;
mod list;
mod read;
mod relocate;
mod rollback;
mod search;
mod write;

pub(crate) use checkpoint::checkpoint;
pub(crate) use code::{check_code, get_ast};
pub(crate) use history::get_snapshots;
pub(crate) use list::list_directory;
pub(crate) use read::read_file;
pub(crate) use relocate::{delete_file, move_file};
pub(crate) use rollback::rollback;
pub(crate) use search::search_code;
pub(crate) use write::{apply_patch, create_file};
