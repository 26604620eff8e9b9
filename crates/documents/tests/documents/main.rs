#![cfg(test)]

mod bad_files;
mod csv;
mod number_formats;
mod office;
mod packages;
mod pdf;
mod pdf_tables;
mod reading;
mod workbooks;
mod writing;
