//! One function a tool.

pub(crate) mod audit;
pub(crate) mod conditions;
pub(crate) mod input;
pub(crate) mod inspect;
pub(crate) mod logs;
pub(crate) mod look;
pub(crate) mod navigate;
pub(crate) mod pick;
pub(crate) mod screenshot;
pub(crate) mod steps;
pub(crate) mod survey;
