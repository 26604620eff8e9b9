//! Whether the Node on the PATH can run the frameworks.

use anyhow::{Context, ensure};

use super::framework::Framework;
use crate::shell::{Run, command, has};

pub(super) fn ensure_new_enough(frameworks: &[&Framework]) -> anyhow::Result<()> {
    ensure!(has("node") && has("npm"), "Node is needed, with npm. Get it from nodejs.org");
    let printed = command("node --version").read()?;
    let printed = printed.trim();
    let version =
        major_and_minor(printed).with_context(|| format!("`node --version` printed `{printed}`"))?;

    let mut needs = Vec::new();
    for framework in frameworks {
        if version < framework.oldest_node {
            let (major, minor) = framework.oldest_node;
            needs.push(format!("{} needs {major}.{minor}", framework.name));
        }
    }
    ensure!(
        needs.is_empty(),
        "Node {printed} is too old: {}. Put a newer one first on your PATH, or name other frameworks",
        needs.join(", ")
    );
    Ok(())
}

/// Reads a version such as `v22.12.0`.
fn major_and_minor(version: &str) -> Option<(u32, u32)> {
    let mut numbers = version.strip_prefix('v')?.split('.');
    let major = numbers.next()?.parse().ok()?;
    let minor = numbers.next()?.parse().ok()?;
    Some((major, minor))
}
