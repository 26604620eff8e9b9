//! A command's output as a person would finally see it: no colours, and progress bars at their last state.

use std::sync::LazyLock;

use frontagent_mcp_kit::text::head;
use regex::Regex;

use crate::limits::{MAX_LINE_CHARS, MAX_LOG_BYTES};

#[derive(Default)]
pub(crate) struct Log {
    parser: vte::Parser,
    screen: Screen,
}

#[derive(Default)]
struct Screen {
    finished: String,
    /// Bytes that have gone from the front of `finished`.
    dropped: usize,
    line: Vec<char>,
    cursor: usize,
    url: Option<PrintedUrl>,
}

struct PrintedUrl {
    url: String,
    labelled_local: bool,
}

impl Log {
    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        self.parser.advance(&mut self.screen, bytes);
    }

    /// The offset at which the line still being written starts.
    pub(crate) fn finished_len(&self) -> usize {
        self.screen.dropped + self.screen.finished.len()
    }

    /// Up to `max_bytes` from `offset`, and the offset of the rest if there is more.
    pub(crate) fn page(&self, offset: usize, max_bytes: usize) -> (String, Option<usize>) {
        let Screen { finished, dropped, line, .. } = &self.screen;
        let start = finished.ceil_char_boundary(offset.saturating_sub(*dropped));
        let page = head(&finished[start..], max_bytes);
        if start + page.len() < finished.len() {
            return (page.to_owned(), Some(dropped + start + page.len()));
        }
        (page.chars().chain(line.iter().copied()).collect(), None)
    }

    pub(crate) fn url(&self) -> Option<String> {
        self.screen.url.as_ref().map(|printed| printed.url.clone())
    }
}

impl Screen {
    fn end_line(&mut self) {
        let start = self.finished.len();
        self.finished.extend(self.line.drain(..).chain(['\n']));
        self.cursor = 0;
        if let Some(new) = printed_url(&self.finished[start..])
            && self.url.as_ref().is_none_or(|old| new.labelled_local && !old.labelled_local)
        {
            self.url = Some(new);
        }
        if self.finished.len() > MAX_LOG_BYTES {
            let cut = self.finished.ceil_char_boundary(MAX_LOG_BYTES / 2);
            self.finished.drain(..cut);
            self.dropped += cut;
        }
    }
}

impl vte::Perform for Screen {
    fn print(&mut self, character: char) {
        if self.cursor == MAX_LINE_CHARS {
            self.end_line();
        }
        self.line.resize(self.line.len().max(self.cursor + 1), ' ');
        self.line[self.cursor] = character;
        self.cursor += 1;
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' => self.end_line(),
            b'\r' => self.cursor = 0,
            b'\t' => self.print('\t'),
            0x08 => self.cursor = self.cursor.saturating_sub(1),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &vte::Params, _: &[u8], _: bool, action: char) {
        let first = params.iter().next().and_then(|param| param.first()).map_or(0, |n| usize::from(*n));
        match (action, first) {
            ('K', 0) => self.line.truncate(self.cursor),
            ('K', 2) => self.line.clear(),
            ('G', column) => self.cursor = column.saturating_sub(1).min(MAX_LINE_CHARS),
            _ => {}
        }
    }
}

/// A server's own address. Dev servers also print those of proxies and debuggers.
fn printed_url(line: &str) -> Option<PrintedUrl> {
    static LOOPBACK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"https?://(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):\d+(/[\w\-./~%]*)?")
            .expect("valid")
    });
    let url = LOOPBACK.find(line)?.as_str().trim_end_matches('.');
    let line = line.to_lowercase();
    let foreign = ["proxy", "debugger", "inspect", "in use"].iter().any(|word| line.contains(word));
    let url = url.replace("0.0.0.0", "localhost").replace("[::]", "localhost");
    (!foreign).then(|| PrintedUrl { url, labelled_local: line.contains("local:") })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn log(output: &str) -> Log {
        let mut log = Log::default();
        // A byte at a time, as a pipe may split it anywhere.
        output.bytes().for_each(|byte| log.feed(&[byte]));
        log
    }

    #[test]
    fn shows_what_a_person_would_finally_see() {
        let seen = log("\x1b[32mpréparé\x1b[0m\r\n10%\r100%\nworking…\x1b[2K\x1b[1Gdone").page(0, 100).0;
        assert_eq!(seen, "préparé\n100%\ndone");
    }

    #[test]
    fn finds_the_servers_own_url() {
        for (output, url) in [
            (
                "  ➜  Local:   http://localhost:\x1b[1m5174\x1b[22m/shop/\n",
                Some("http://localhost:5174/shop/"),
            ),
            (
                "Proxy created: / -> http://localhost:8080\nReady on http://0.0.0.0:3000.\n",
                Some("http://localhost:3000"),
            ),
            ("API at http://localhost:4000\n- Local: http://localhost:3000\n", Some("http://localhost:3000")),
            ("See https://vite.dev/guide\n", None),
        ] {
            assert_eq!(log(output).url().as_deref(), url, "{output}");
        }
    }
}
