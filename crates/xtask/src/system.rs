//! The system's programs that the tests need.

use anyhow::ensure;
use frontagent_platform::is_root;

use crate::shell::{Run, command, has, say};

/// Each by the names that it may have, with its package.
const NEEDED: [(&[&str], &str); 12] = [
    (&["firefox", "firefox-esr"], "firefox-esr"),
    (&["bwrap"], "bubblewrap"),
    (&["podman"], "podman"),
    (&["runc"], "runc"),
    (&["initdb", "pg_createcluster"], "postgresql"),
    (&["lowriter"], "libreoffice-writer"),
    (&["localc"], "libreoffice-calc"),
    (&["loimpress"], "libreoffice-impress"),
    (&["fc-list"], "fontconfig"),
    (&["pdftotext"], "poppler-utils"),
    (&["Xvfb"], "xvfb"),
    (&["xdotool"], "xdotool"),
];

pub(crate) fn ensure_installed() -> anyhow::Result<()> {
    let missing = NEEDED.iter().filter(|(names, _)| !names.iter().any(|name| has(name)));
    // Without one, LibreOffice's PDFs lose their Chinese.
    let has_chinese_font = has("fc-list") && !command("fc-list :lang=zh").read()?.trim().is_empty();
    let font = (!has_chinese_font).then_some("fonts-wqy-microhei");
    let packages = missing.map(|(_, package)| *package).chain(font).collect::<Vec<_>>().join(" ");
    if packages.is_empty() {
        return Ok(());
    }
    ensure!(can_use_apt(), "the tests need {packages}. Install them with this system's package manager");
    apt_install(&packages)
}

pub(crate) fn can_use_apt() -> bool {
    has("apt-get") && (is_root() || has("sudo"))
}

pub(crate) fn apt_install(packages: &str) -> anyhow::Result<()> {
    let sudo = if is_root() { "" } else { "sudo " };
    say(&format!("Installing {packages} with {sudo}apt-get"));
    command(&format!("{sudo}apt-get update -q")).run()?;
    command(&format!(
        "{sudo}env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends {packages}"
    ))
    .run()
}
