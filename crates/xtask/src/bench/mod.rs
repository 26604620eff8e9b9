//! Parts of FrontAgent against their peers. Only figures from one run on one machine are compared.

mod builder;
mod checkpoint;
mod endpoint;
mod game;
mod guard;
mod npm;
mod process;
mod programs;
mod rag;
mod reuse;
mod run;
mod servers;
mod start;
mod studio;
mod timing;
mod verify;

pub(crate) use self::builder::run as builder;
pub(crate) use self::game::run as game;
pub(crate) use self::guard::classes::run as classes;
pub(crate) use self::guard::{peak_memory, run as guard};
pub(crate) use self::programs::measure_programs_in;
pub(crate) use self::rag::{Measure, run as rag};
pub(crate) use self::run::run;
pub(crate) use self::servers::{Kind, run as servers};
pub(crate) use self::start::run as start;
pub(crate) use self::studio::run as studio;
pub(crate) use self::verify::monorepo::run as monorepo;
pub(crate) use self::verify::{VerifyArgs, run as verify};
