//! A launcher that names every platform's package as optional, so that npm installs only the one that fits.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::{Map, Value, json};

use super::{PROGRAMS, Platform, VERSION, copy_licence, copy_programs};
use crate::shell::{Run, command};

const SCOPE: &str = "frontagent-rs";

pub(super) fn launcher(stage: &Path, out: &Path) -> anyhow::Result<PathBuf> {
    let folder = stage.join("launcher");
    fs::create_dir_all(folder.join("bin"))?;
    for script in PROGRAMS.map(|program| folder.join("bin").join(program)) {
        fs::write(&script, include_str!("launcher.sh"))?;
        fs::set_permissions(script, fs::Permissions::from_mode(0o755))?;
    }
    let bin = PROGRAMS.map(|program| (program.to_owned(), json!(format!("bin/{program}"))));
    let platforms = Platform::ALL.map(|platform| (format!("@{SCOPE}/{}", platform.name()), json!(VERSION)));
    let manifest = json!({
        "description": "The coding agent that proves its work in a real browser, its MCP servers and its studio",
        "bin": Map::from_iter(bin),
        "os": ["linux", "darwin"],
        "optionalDependencies": Map::from_iter(platforms),
    });
    pack("frontagent", manifest, &folder, out)
}

pub(super) fn binaries(from: &Path, platform: Platform, stage: &Path, out: &Path) -> anyhow::Result<PathBuf> {
    let folder = stage.join("binaries");
    copy_programs(from, &folder)?;
    let mut manifest = json!({
        "description": format!("FrontAgent's binaries for {}", platform.name()),
        "os": [platform.os],
        "cpu": [platform.cpu],
    });
    if platform.os == "linux" {
        manifest["libc"] = json!(["glibc"]);
    }
    pack(&platform.name(), manifest, &folder, out)
}

fn pack(name: &str, mut manifest: Value, folder: &Path, out: &Path) -> anyhow::Result<PathBuf> {
    manifest["name"] = json!(format!("@{SCOPE}/{name}"));
    manifest["version"] = json!(VERSION);
    manifest["license"] = json!(env!("CARGO_PKG_LICENSE"));
    fs::write(folder.join("package.json"), format!("{manifest:#}\n"))?;
    copy_licence(folder)?;
    let mut npm = command("npm pack --loglevel error --pack-destination");
    npm.arg(out).current_dir(folder).stdout(Stdio::null()).run()?;
    Ok(out.join(format!("{SCOPE}-{name}-{VERSION}.tgz")))
}
