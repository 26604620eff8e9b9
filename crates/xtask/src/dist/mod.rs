//! What a release is made of: an archive, and npm packages, for the platform that this runs on.

mod npm;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, bail};
use clap::Args;

use crate::build::Profile;
use crate::shell::{Run, command, repository, say};

const PROGRAMS: [&str; 5] = ["frontagent", "frontagent-studio", "mcp-file", "mcp-shell", "mcp-web"];
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Args)]
pub(crate) struct DistArgs {
    /// Pack the binaries in this folder, and build none
    #[arg(long, value_name = "DIR")]
    binaries: Option<PathBuf>,
    /// Where the packages go [default: target/dist]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// In Node's words.
#[derive(Clone, Copy)]
struct Platform {
    os: &'static str,
    cpu: &'static str,
}

impl Platform {
    const ALL: [Self; 4] = [
        Self { os: "linux", cpu: "x64" },
        Self { os: "linux", cpu: "arm64" },
        Self { os: "darwin", cpu: "x64" },
        Self { os: "darwin", cpu: "arm64" },
    ];

    fn this() -> anyhow::Result<Self> {
        Ok(match (std::env::consts::OS, std::env::consts::ARCH) {
            ("linux", "x86_64") => Self::ALL[0],
            ("linux", "aarch64") => Self::ALL[1],
            ("macos", "x86_64") => Self::ALL[2],
            ("macos", "aarch64") => Self::ALL[3],
            (os, cpu) => bail!("there are no packages for {os} on {cpu}"),
        })
    }

    fn name(self) -> String {
        format!("{}-{}", self.os, self.cpu)
    }
}

pub(crate) fn run(args: DistArgs) -> anyhow::Result<()> {
    let platform = Platform::this()?;
    let binaries = match args.binaries {
        Some(folder) => folder,
        None => Profile::Dist.build(&PROGRAMS)?,
    };
    let out = std::path::absolute(args.out.unwrap_or(Profile::Dist.folder()?))?;
    fs::create_dir_all(&out).with_context(|| format!("can't create {}", out.display()))?;
    let stage = tempfile::tempdir_in(&out)?;

    say("Packing the archive and the npm packages");
    let packed = [
        archive(&binaries, platform, stage.path(), &out)?,
        npm::binaries(&binaries, platform, stage.path(), &out)?,
        npm::launcher(stage.path(), &out)?,
    ];
    for file in packed {
        println!("{:>7.1} MB  {}", fs::metadata(&file)?.len() as f64 / 1e6, file.display());
    }
    Ok(())
}

/// Laid out as a prefix, so that it can be unpacked over `~/.local` or `/usr/local`.
fn archive(binaries: &Path, platform: Platform, stage: &Path, out: &Path) -> anyhow::Result<PathBuf> {
    let name = format!("frontagent-{VERSION}-{}", platform.name());
    let prefix = stage.join(&name);
    copy_programs(binaries, &prefix)?;
    for program in PROGRAMS {
        let mut writer = Command::new(prefix.join("bin").join(program));
        writer.arg("--write-manual").arg(prefix.join("share")).current_dir(stage).run()?;
    }
    copy_licence(&prefix.join("share/doc/frontagent"))?;
    let file = out.join(format!("{name}.tar.gz"));
    // The variable keeps macOS from adding a `._` file for each.
    command("tar -czf").arg(&file).arg(name).env("COPYFILE_DISABLE", "1").current_dir(stage).run()?;
    Ok(file)
}

fn copy_programs(binaries: &Path, to: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(to.join("bin"))?;
    for program in PROGRAMS {
        let from = binaries.join(program);
        fs::copy(&from, to.join("bin").join(program))
            .with_context(|| format!("can't copy {}", from.display()))?;
    }
    Ok(())
}

fn copy_licence(to: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(to)?;
    fs::copy(repository().join("LICENSE"), to.join("LICENSE"))?;
    Ok(())
}
