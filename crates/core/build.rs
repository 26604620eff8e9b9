//! Cargo would not otherwise notice a new file among those that are built in.

fn main() {
    println!("cargo::rerun-if-changed=templates");
}
