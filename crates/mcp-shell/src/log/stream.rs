//! Output on a pipe. It has no width and keeps its tabs, which a terminal would not.

use crate::limits::MAX_LINE_CHARS;

/// As far up as a program could redraw on a real screen.
const REACH: usize = 100;

#[derive(Default)]
pub(super) struct Stream {
    parser: vte::Parser,
    lines: Lines,
}

#[derive(Default)]
struct Lines {
    finished: String,
    current: Vec<char>,
    cursor: usize,
    /// The lines that the cursor has moved up from, nearest last.
    below: Vec<Vec<char>>,
}

impl Stream {
    pub(super) fn feed(&mut self, bytes: &[u8], finished: &mut String) {
        std::mem::swap(finished, &mut self.lines.finished);
        self.parser.advance(&mut self.lines, bytes);
        std::mem::swap(finished, &mut self.lines.finished);
    }

    pub(super) fn live(&self) -> String {
        let lines = [&self.lines.current].into_iter().chain(self.lines.below.iter().rev());
        lines.map(String::from_iter).collect::<Vec<_>>().join("\n")
    }
}

impl Lines {
    fn down(&mut self) {
        self.finished.extend(self.current.drain(..).chain(['\n']));
        if let Some(next) = self.below.pop() {
            self.current = next;
        }
    }

    fn up(&mut self) {
        if self.below.len() < REACH && self.finished.pop().is_some() {
            let start = self.finished.rfind('\n').map_or(0, |at| at + 1);
            let above = self.finished.drain(start..).collect();
            self.below.push(std::mem::replace(&mut self.current, above));
        }
    }
}

impl vte::Perform for Lines {
    fn print(&mut self, character: char) {
        if self.cursor == MAX_LINE_CHARS {
            self.execute(b'\n');
        }
        self.current.resize(self.current.len().max(self.cursor + 1), ' ');
        self.current[self.cursor] = character;
        self.cursor += 1;
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' => {
                self.down();
                self.cursor = 0;
            }
            b'\r' => self.cursor = 0,
            b'\t' => self.print('\t'),
            0x08 => self.cursor = self.cursor.saturating_sub(1),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &vte::Params, _: &[u8], _: bool, action: char) {
        let first = params.iter().next().and_then(|param| param.first()).map_or(0, |n| usize::from(*n));
        let steps = first.max(1);
        match (action, first) {
            ('A' | 'F', _) => (0..steps.min(REACH)).for_each(|_| self.up()),
            ('B' | 'E', _) => (0..steps.min(self.below.len())).for_each(|_| self.down()),
            ('C', _) => self.cursor = (self.cursor + steps).min(MAX_LINE_CHARS),
            ('D', _) => self.cursor = self.cursor.saturating_sub(steps),
            ('G', _) => self.cursor = (steps - 1).min(MAX_LINE_CHARS),
            ('K', 0) => self.current.truncate(self.cursor),
            ('K', 1) => self.current.iter_mut().take(self.cursor + 1).for_each(|erased| *erased = ' '),
            ('K', 2) => self.current.clear(),
            ('J', 0) => {
                self.current.truncate(self.cursor);
                self.below.clear();
            }
            _ => {}
        }
        if matches!(action, 'E' | 'F') {
            self.cursor = 0;
        }
    }
}
