#![cfg(test)]

mod bad_files;
mod csv;
mod office;
mod packages;
mod pdf;
mod reading;
mod workbooks;
mod writing;
