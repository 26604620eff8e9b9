//! Sharing out a model's context among the parts of a prompt.

use crate::{BYTES_PER_TOKEN, estimate_tokens};

/// The tokens that one part of a prompt may still spend.
#[derive(Debug, Clone)]
pub struct TokenBudget(usize);

impl TokenBudget {
    pub fn new(tokens: usize) -> Self {
        Self(tokens)
    }

    /// Spends what `text` costs, if that much is left. Returns whether it did.
    pub fn admit(&mut self, text: &str) -> bool {
        self.spend(estimate_tokens(text))
    }

    pub fn spend(&mut self, tokens: usize) -> bool {
        if tokens > self.0 {
            return false;
        }
        self.0 -= tokens;
        true
    }

    /// Admits lines up to the first that doesn't fit.
    pub fn admit_lines<T: AsRef<str>>(&mut self, lines: impl IntoIterator<Item = T>) -> Vec<T> {
        lines.into_iter().take_while(|line| self.admit(line.as_ref())).collect()
    }

    pub fn bytes(&self) -> usize {
        self.0 * BYTES_PER_TOKEN
    }

    /// Returns as much of the start of `text` as fits.
    pub fn head<'t>(&self, text: &'t str) -> &'t str {
        &text[..text.floor_char_boundary(self.bytes())]
    }

    /// Returns as much of the end of `text` as fits.
    pub fn tail<'t>(&self, text: &'t str) -> &'t str {
        &text[text.ceil_char_boundary(text.len().saturating_sub(self.bytes()))..]
    }

    /// Returns `text`, or its start and a line which says that it was cut.
    pub fn cut(&self, text: &str) -> String {
        let start = self.head(text);
        if start.len() == text.len() {
            return text.to_owned();
        }
        format!("{start}\n[Cut here. Ask for a smaller part.]")
    }

    /// Returns `text`, or its end and a line which says that it was cut.
    pub fn cut_start(&self, text: &str) -> String {
        let end = self.tail(text);
        if end.len() == text.len() {
            return text.to_owned();
        }
        format!("[The start is left out.]\n{end}")
    }

    /// Takes out one of `parts` equal parts of what is left.
    pub fn share(&mut self, parts: usize) -> Self {
        let share = self.0 / parts.max(1);
        self.0 -= share;
        Self(share)
    }

    /// Takes back what a share didn't use.
    pub fn regain(&mut self, share: Self) {
        self.0 += share.0;
    }
}
