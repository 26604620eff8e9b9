//! Carrying out the steps of a linted plan, side by side where their order allows.

mod actions;
mod executor;
mod file;
mod reply;

pub(crate) use self::actions::{relocate, run_command, use_tool};
pub(crate) use self::executor::{Executor, FailedStep, Stage, StepOutputs};
pub(crate) use self::file::{Draft, FileJob, Try, Writer, write_file};
