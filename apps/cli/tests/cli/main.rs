//! `frontagent`, with the real servers and a scripted model.
#![cfg(test)]

mod check;
mod commands;
mod dev_server;
mod fixtures;
mod gate;
mod mcp_install;
mod model;
mod planning;
mod processes;
mod protection;
mod providers;
mod scheduling;
mod servers;
mod settings;
mod spec;
mod traces;
mod undo;
mod verify;
