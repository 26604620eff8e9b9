//! A server's own address among those that it prints. Dev servers also print those of proxies and debuggers.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Default)]
pub(super) struct Address {
    url: Option<String>,
    is_labelled_local: bool,
}

impl Address {
    pub(super) fn look_in(&mut self, lines: &str) {
        static LOOPBACK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"https?://(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):[0-9]+(/[[:word:]\-./~%]*)?")
                .expect("valid")
        });
        for line in lines.lines().filter(|line| line.contains("://")) {
            let Some(url) = LOOPBACK.find(line) else { continue };
            let line = line.to_lowercase();
            let foreign = ["proxy", "debugger", "inspect", "in use"].iter().any(|word| line.contains(word));
            if !foreign && (self.url.is_none() || line.contains("local:") && !self.is_labelled_local) {
                let url = url.as_str().trim_end_matches('.');
                self.url = Some(url.replace("0.0.0.0", "localhost").replace("[::]", "localhost"));
                self.is_labelled_local = line.contains("local:");
            }
        }
    }

    pub(super) fn url(&self) -> Option<String> {
        self.url.clone()
    }
}
