//! A command's output as a person would finally see it: no colours, and progress bars at their last state.

mod address;
mod stream;
mod terminal;

use frontagent_text::head;

use self::address::Address;
use self::stream::Stream;
use self::terminal::Terminal;
pub(crate) use self::terminal::{COLUMNS, ROWS};
use crate::limits::MAX_LOG_BYTES;

/// Finished text, and after it the part that the command may still redraw.
pub(crate) struct Log {
    finished: String,
    /// Bytes that have gone from the front of `finished`.
    dropped: usize,
    screen: Screen,
    address: Address,
}

enum Screen {
    Stream(Box<Stream>),
    Terminal(Box<Terminal>),
}

/// How far a reader has got.
#[derive(Clone, Default)]
pub(crate) struct Mark {
    pub(crate) offset: usize,
    /// What followed that offset then, and might still have changed.
    pub(crate) seen: String,
}

impl Log {
    pub(crate) fn new(in_terminal: bool) -> Self {
        let screen =
            if in_terminal { Screen::Terminal(Box::default()) } else { Screen::Stream(Box::default()) };
        Self { finished: String::new(), dropped: 0, screen, address: Address::default() }
    }

    /// Returns what the terminal says in answer, such as where its cursor is.
    pub(crate) fn feed(&mut self, bytes: &[u8]) -> String {
        let start = self.finished.len();
        let mut answer = String::new();
        match &mut self.screen {
            Screen::Stream(stream) => stream.feed(bytes, &mut self.finished),
            Screen::Terminal(terminal) => answer = terminal.feed(bytes, &mut self.finished),
        }
        self.address.look_in(&self.finished[self.finished.ceil_char_boundary(start)..]);
        if let Screen::Terminal(terminal) = &self.screen {
            self.address.look_in(&terminal.above_cursor());
        }
        if self.finished.len() > MAX_LOG_BYTES {
            let cut = self.finished.ceil_char_boundary(MAX_LOG_BYTES / 2);
            self.finished.drain(..cut);
            self.dropped += cut;
        }
        answer
    }

    pub(crate) fn live(&self) -> String {
        match &self.screen {
            Screen::Stream(stream) => stream.live(),
            Screen::Terminal(terminal) => terminal.live(),
        }
    }

    pub(crate) fn is_at_prompt(&self) -> bool {
        match &self.screen {
            Screen::Stream(stream) => !stream.live().is_empty(),
            Screen::Terminal(terminal) => terminal.is_at_prompt(),
        }
    }

    /// Programs may ask a terminal for another spelling of the arrow keys.
    pub(crate) fn wants_application_keys(&self) -> bool {
        matches!(&self.screen, Screen::Terminal(terminal) if terminal.wants_application_keys())
    }

    pub(crate) fn kept(&self) -> std::ops::Range<usize> {
        self.dropped..self.dropped + self.finished.len()
    }

    pub(crate) fn end(&self) -> Mark {
        Mark { offset: self.kept().end, seen: self.live() }
    }

    /// The offset of the first line that is new or has changed since `mark`.
    pub(crate) fn unread(&self, mark: &Mark) -> usize {
        let (now, _) = self.page(mark.offset, mark.seen.len() + 4);
        if now == mark.seen {
            return mark.offset + now.len();
        }
        let same = now.split_inclusive('\n').zip(mark.seen.split_inclusive('\n')).take_while(|(a, b)| a == b);
        mark.offset + same.map(|(line, _)| line.len()).sum::<usize>()
    }

    /// Up to `max_bytes` from `offset`, and the offset of the rest if there is more.
    pub(crate) fn page(&self, offset: usize, max_bytes: usize) -> (String, Option<usize>) {
        let (offset, live) = (offset.saturating_sub(self.dropped), self.live());
        let start = self.finished.ceil_char_boundary(offset);
        let live_start = live.ceil_char_boundary(offset.saturating_sub(self.finished.len()));
        let mut page = head(&self.finished[start..], max_bytes).to_owned();
        if start + page.len() == self.finished.len() {
            page.push_str(head(&live[live_start..], max_bytes - page.len()));
        }
        let end = start + live_start + page.len();
        (page, (end < self.finished.len() + live.len()).then_some(self.dropped + end))
    }

    pub(crate) fn last_line(&self) -> Option<String> {
        let (end, _) = self.page(self.kept().end.saturating_sub(200), usize::MAX);
        end.lines().map(str::trim).rfind(|line| !line.is_empty()).map(|line| head(line, 200).to_owned())
    }

    pub(crate) fn url(&self) -> Option<String> {
        self.address.url()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn log(output: &str, in_terminal: bool) -> Log {
        let mut log = Log::new(in_terminal);
        let output = if in_terminal { output.replace('\n', "\r\n") } else { output.to_owned() };
        // A byte at a time, as a pipe may split it anywhere.
        output.bytes().for_each(|byte| drop(log.feed(&[byte])));
        log
    }

    #[test]
    fn shows_what_a_person_would_finally_see() {
        let many: String = (0..100).map(|n| format!("{}\n", n.to_string().repeat(n * 2))).collect();
        for (output, seen) in [
            ("\x1b[32mpréparé\x1b[0m\n10%\r100%\nworking…\x1b[2K\x1b[1Gdone", "préparé\n100%\ndone"),
            ("top\na 1%\nb 1%\n\x1b[2A\x1b[Ka done\nb 50%\n\x1b[1A\x1b[Jb done\n", "top\na done\nb done\n"),
            ("\x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\\n", "link\n"),
            (&many, &many),
        ] {
            for in_terminal in [false, true] {
                assert_eq!(log(output, in_terminal).page(0, usize::MAX).0, seen, "terminal: {in_terminal}");
            }
        }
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
            for in_terminal in [false, true] {
                assert_eq!(log(output, in_terminal).url().as_deref(), url, "{output}");
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn pages_add_up_to_the_whole(output in "([aé界\r\n\x08]|\x1b\\[[0-3]?[ABCDEFGHJKm]){0,60}", in_terminal: bool) {
            let (log, mut joined, mut next) = (log(&output, in_terminal), String::new(), Some(0));
            while let Some(offset) = next {
                let page;
                (page, next) = log.page(offset, 5);
                joined += &page;
            }
            prop_assert_eq!(joined, log.page(0, usize::MAX).0);
            prop_assert_eq!(log.page(log.unread(&log.end()), 100).0, "");
        }
    }
}
