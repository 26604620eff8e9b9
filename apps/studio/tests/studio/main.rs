//! `frontagent-studio`, as its users see it. The tests of the API run on SQLite and on PostgreSQL.
#![cfg(test)]

macro_rules! on_each_database {
    ($($test:ident),* $(,)?) => {
        mod sqlite {
            $(#[test] fn $test() { super::$test(crate::fixtures::Database::Sqlite) })*
        }
        mod postgres {
            $(#[test] fn $test() { super::$test(crate::fixtures::Database::Postgres) })*
        }
    };
}

mod accounts;
mod admin;
mod attachments;
mod browser;
mod builder;
mod chat;
mod client;
mod fixtures;
mod keeping;
mod processes;
mod routes;
mod shares;
mod skills;
mod stored;
mod tools;
