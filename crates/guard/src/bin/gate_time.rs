//! For `cargo xtask bench guard`: the milliseconds that gating takes in a warm process, one line a file.
#![expect(clippy::print_stdout, reason = "its output is its purpose")]

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use frontagent_guard::Guard;

fn main() -> std::io::Result<()> {
    let root = std::env::args_os().nth(1).map_or(PathBuf::from("."), PathBuf::from).canonicalize()?;
    let mut guard = Guard::new(&root, Arc::default());
    let files = guard.sources();
    guard.check(&files);
    for file in files.iter().filter(|file| file.ends_with(".ts") || file.ends_with(".tsx")) {
        let edited = std::fs::read_to_string(root.join(file))? + "\nexport const added = Math.max(1, 2)\n";
        let start = Instant::now();
        guard.review(file, &edited, &[]);
        println!("{}", start.elapsed().as_secs_f64() * 1000.0);
    }
    Ok(())
}
