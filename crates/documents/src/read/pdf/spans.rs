//! Joins a page's characters into spans: stretches of text on one line, with no jump inside.
//!
//! Every distance in this folder is in ems, which is to say in multiples of the font's size.

use std::mem::take;

use pdf_extract::Transform;

/// Baselines that are nearer than this are one line, so a raised footnote mark stays in its line.
pub(super) const SAME_LINE: f64 = 0.5;
/// Baselines that are further apart than this have a blank line between them.
const PARAGRAPH_GAP: f64 = 1.5;
const WORD_GAP: f64 = 0.1;
/// A gap that ends a span even inside one drawing command. Justified text seldom has wider ones.
const JUMP: f64 = 1.0;
/// The same after a space, which justified text may stretch much further.
const JUMP_AFTER_SPACE: f64 = 4.0;

/// Where a character is. `left` and `right` run along its line and `baseline` runs down, however it is turned.
#[derive(Clone, Copy)]
pub(super) struct Glyph {
    left: f64,
    right: f64,
    baseline: f64,
    size: f64,
}

impl Glyph {
    pub(super) fn new(at: &Transform, width: f64, font_size: f64) -> Self {
        let (sine, cosine) = (at.m12 * font_size).atan2(at.m11 * font_size).sin_cos();
        let left = at.m31 * cosine + at.m32 * sine;
        Self {
            left,
            right: left + width * font_size.abs() * at.m11.hypot(at.m12),
            baseline: at.m31 * sine - at.m32 * cosine,
            size: font_size.abs() * at.determinant().abs().sqrt(),
        }
    }
}

#[derive(Clone)]
pub(super) struct Span {
    /// The spaces and line breaks that come before it in plain text.
    pub(super) separator: String,
    pub(super) text: String,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) baseline: f64,
    pub(super) size: f64,
}

impl Span {
    pub(super) fn is_level_with(&self, other: &Self) -> bool {
        (self.baseline - other.baseline).abs() <= SAME_LINE * self.size.max(other.size)
    }

    /// True of amounts and dates too, which are aligned as numbers are.
    pub(super) fn is_number(&self) -> bool {
        let digits = self.text.chars().filter(char::is_ascii_digit).count();
        let letters = self.text.chars().filter(|character| character.is_alphabetic()).count();
        digits > letters
    }

    /// In ems.
    pub(super) fn width(&self) -> f64 {
        (self.right - self.left) / self.size
    }
}

#[derive(Default)]
pub(super) struct SpanBuilder {
    spans: Vec<Span>,
    previous: Option<Glyph>,
    /// The white space since the last visible character.
    separator: String,
    starts_string: bool,
    pen_moved: bool,
    starts_span: bool,
}

impl SpanBuilder {
    pub(super) fn begin_string(&mut self) {
        self.starts_string = true;
    }

    /// The file has set a new place to draw at, as it does for each cell, however near the last one is.
    pub(super) fn move_pen(&mut self) {
        self.pen_moved = true;
    }

    pub(super) fn add(&mut self, glyph: Glyph, text: &str) {
        if let Some(previous) = self.previous.replace(glyph) {
            self.starts_span |= self.is_jump(previous, glyph);
            if self.starts_string {
                self.separate(previous, glyph);
            }
        }
        self.starts_string = false;
        self.pen_moved = false;
        if text.trim().is_empty() {
            self.separator += text;
            return;
        }
        let separator = take(&mut self.separator);
        if !take(&mut self.starts_span)
            && let Some(span) = self.spans.last_mut()
        {
            span.text += &separator;
            span.text += text;
            span.left = span.left.min(glyph.left);
            span.right = span.right.max(glyph.right);
        } else {
            let Glyph { left, right, baseline, size } = glyph;
            self.spans.push(Span { separator, text: text.to_owned(), left, right, baseline, size });
        }
    }

    pub(super) fn finish(self) -> Vec<Span> {
        self.spans
    }

    fn is_jump(&self, previous: Glyph, glyph: Glyph) -> bool {
        let size = glyph.size.max(previous.size);
        let gap = (glyph.left - previous.right) / size;
        if (glyph.baseline - previous.baseline).abs() > SAME_LINE * size {
            true
        } else if self.pen_moved {
            !(-JUMP..=WORD_GAP).contains(&gap)
        } else if self.separator.is_empty() {
            gap > JUMP
        } else {
            gap > JUMP_AFTER_SPACE
        }
    }

    fn separate(&mut self, previous: Glyph, glyph: Glyph) {
        let drop = (glyph.baseline - previous.baseline).abs();
        if drop > PARAGRAPH_GAP * glyph.size {
            self.separator.push('\n');
        }
        if glyph.left < previous.right && drop > SAME_LINE * glyph.size {
            self.separator.push('\n');
        }
        if glyph.left > previous.right + WORD_GAP * glyph.size {
            self.separator.push(' ');
        }
    }
}
