//! Builds the UI, which is then compiled into the binary.

use std::error::Error;
use std::path::Path;
use std::process::Command;

const INPUTS: [&str; 6] =
    ["src", "public", "index.html", "package-lock.json", "tsconfig.app.json", "vite.config.ts"];

fn main() -> Result<(), Box<dyn Error>> {
    for input in INPUTS {
        println!("cargo::rerun-if-changed=web/{input}");
    }
    println!("cargo::rerun-if-changed=templates");
    // The stamp that `cargo xtask` keeps too.
    let stamp = Path::new("web/node_modules/.installed-from");
    let lockfile = std::fs::read("web/package-lock.json")?;
    if !std::fs::read(stamp).is_ok_and(|installed| installed == lockfile) {
        npm(&["ci", "--include=dev", "--no-audit", "--no-fund"])?;
        std::fs::write(stamp, lockfile)?;
    }
    let built = format!("{}/ui", std::env::var("OUT_DIR")?);
    npm(&["run", "build", "--", "--emptyOutDir", "--outDir", &built])
}

fn npm(arguments: &[&str]) -> Result<(), Box<dyn Error>> {
    let status = Command::new("npm").args(arguments).current_dir("web").status();
    let status =
        status.map_err(|error| format!("the studio's UI needs Node 20.19 or later, with npm: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("`npm {}` failed", arguments.join(" ")).into()) }
}
