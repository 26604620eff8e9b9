//! Where the files come from, and which of them are worth indexing.

mod folder;
mod reading;
pub(crate) mod repository;

pub(crate) use folder::{Listed, knowledge_folder, list};
pub(crate) use reading::{Skip, read};
