//! The environment variables that a command in bubblewrap gets. Any other may be a token.

use std::ffi::OsString;

const PASSED: [&str; 29] = [
    "ALL_PROXY",
    "CI",
    "COLORTERM",
    "COREPACK_NPM_REGISTRY",
    "FORCE_COLOR",
    "HTTPS_PROXY",
    "HTTP_PROXY",
    "LANG",
    "LANGUAGE",
    "LC_ALL",
    "LC_CTYPE",
    "LOGNAME",
    "NODE_ENV",
    "NODE_EXTRA_CA_CERTS",
    "NODE_OPTIONS",
    "NO_COLOR",
    "NO_PROXY",
    "NPM_CONFIG_CAFILE",
    "NPM_CONFIG_PREFER_OFFLINE",
    "NPM_CONFIG_REGISTRY",
    "NPM_CONFIG_UPDATE_NOTIFIER",
    "PATH",
    "SHELL",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
    "TERM",
    "TZ",
    "USER",
    "YARN_NPM_REGISTRY_SERVER",
];

/// `systemd-run` needs these to find its manager. They are unset inside the sandbox.
pub(super) const FOR_SYSTEMD: [&str; 2] = ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"];

/// The server's own variables that are neither listed here nor among those that the user has `named`.
pub(super) fn withheld(named: &[String]) -> Vec<OsString> {
    let mut names: Vec<_> = std::env::vars_os().map(|(name, _)| name).collect();
    names.retain(|name| {
        let is_listed = PASSED.iter().chain(&FOR_SYSTEMD).any(|listed| name.eq_ignore_ascii_case(listed));
        !is_listed && !named.iter().any(|named| name == named.trim())
    });
    names
}
