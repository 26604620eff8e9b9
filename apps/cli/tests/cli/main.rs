//! `frontagent`, with the real servers and a scripted model.
#![cfg(test)]

mod chat;
mod check;
mod commands;
mod dev_server;
mod fixtures;
mod game;
mod gate;
mod healing;
mod history;
mod knowledge;
mod mcp_install;
mod mcp_serve;
mod model;
mod packages;
mod planning;
mod processes;
mod proof;
mod protection;
mod providers;
mod repository;
mod resume;
mod review;
mod safety;
mod scheduling;
mod servers;
mod settings;
mod skill_lab;
mod skills;
mod spec;
mod tasks;
mod team;
mod tool_servers;
mod traces;
mod undo;
mod verify;
