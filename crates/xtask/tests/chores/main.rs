//! `cargo xtask`, and the shape of the workspace.
#![cfg(test)]

mod changed;
mod cycles;
mod dist;
mod eval;
mod layers;
