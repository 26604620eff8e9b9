//! Output in a terminal. A row is finished once it scrolls off the screen.

use std::num::NonZeroU16;

use vt100::capture::{BasicFormattedCaptureState, RowContents, basic_formatted_to_plain};
use vt100::{Callbacks, Parser, Screen};

pub(crate) const ROWS: NonZeroU16 = NonZeroU16::new(40).expect("not zero");
pub(crate) const COLUMNS: NonZeroU16 = NonZeroU16::new(160).expect("not zero");

pub(super) struct Terminal(Parser<Effects>);

#[derive(Default)]
struct Effects {
    scrolled: String,
    answer: String,
}

impl Default for Terminal {
    fn default() -> Self {
        Self(Parser::new_with_callbacks(ROWS, COLUMNS, 0, Effects::default()))
    }
}

impl Terminal {
    pub(super) fn feed(&mut self, bytes: &[u8], finished: &mut String) -> String {
        self.0.process(bytes);
        let effects = self.0.callbacks_mut();
        finished.extend(basic_formatted_to_plain(&std::mem::take(&mut effects.scrolled)));
        std::mem::take(&mut effects.answer)
    }

    /// Down to the cursor or the last text, whichever is lower.
    pub(super) fn live(&self) -> String {
        let screen = self.0.screen();
        let last = screen.rows(0, COLUMNS.get()).zip(0..).filter(|(row, _)| !row.is_empty()).last();
        let blank_rows = screen.cursor_position().0.saturating_sub(last.map_or(0, |(_, number)| number));
        screen.contents() + &"\n".repeat(blank_rows.into())
    }

    pub(super) fn above_cursor(&self) -> String {
        let screen = self.0.screen();
        screen.contents_between(0, 0, screen.cursor_position().0, 0)
    }

    /// Menus hide the cursor, and full-screen programs take the other screen.
    pub(super) fn is_at_prompt(&self) -> bool {
        let screen = self.0.screen();
        screen.cursor_position().1 > 0 || screen.hide_cursor() || screen.alternate_screen()
    }

    pub(super) fn wants_application_keys(&self) -> bool {
        self.0.screen().application_cursor()
    }
}

impl Callbacks for Effects {
    fn on_scroll(&mut self, row: RowContents<'_>, alternate_screen: bool) {
        if alternate_screen {
            return;
        }
        let (mut state, start) = (BasicFormattedCaptureState::new(), self.scrolled.len());
        let _ = row.write_formatted_basic(&mut self.scrolled, &mut state);
        // Whether a long row wraps shows only in what would be written after it.
        let mut next = String::new();
        if self.scrolled.len() - start >= usize::from(COLUMNS.get()) - 1 {
            let _ = row.write_formatted_basic(&mut next, &mut state);
        }
        if next.is_empty() || next.starts_with('\n') {
            self.scrolled.push('\n');
        }
    }

    /// A program that asks these waits for the answer.
    fn unhandled_csi(
        &mut self,
        screen: &mut Screen,
        first: Option<u8>,
        _: Option<u8>,
        params: &[&[u16]],
        action: char,
    ) {
        let (row, column) = screen.cursor_position();
        match (first, action, params) {
            (None, 'n', [[6]]) => self.answer += &format!("\x1b[{};{}R", row + 1, column + 1),
            (None, 'c', _) => self.answer += "\x1b[?1;2c",
            _ => {}
        }
    }
}
