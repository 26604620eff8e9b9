//! One file a command.

mod check;
mod doctor;
mod init;
mod run;
mod undo;

pub(crate) use check::check;
pub(crate) use doctor::doctor;
pub(crate) use init::init;
pub(crate) use run::run;
pub(crate) use undo::undo;
