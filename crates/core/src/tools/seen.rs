//! Which files the model has read to their end. Only those may it replace whole.

use std::collections::BTreeMap;

use frontagent_mcp_kit::file::content_hash;

#[derive(Default, Clone)]
pub(crate) struct SeenFiles {
    /// The hash of each file that the model knows whole, by its path.
    pub(crate) whole: BTreeMap<String, String>,
    /// The hash of each file that it has begun, with the number of the first line that it hasn't seen.
    begun: BTreeMap<String, (String, usize)>,
}

impl SeenFiles {
    pub(crate) fn with_whole(whole: BTreeMap<String, String>) -> Self {
        Self { whole, ..Self::default() }
    }

    pub(crate) fn knows(&self, path: &str, text: &str) -> bool {
        self.whole.get(path) == Some(&content_hash(text.as_bytes()))
    }

    pub(crate) fn note_whole(&mut self, path: &str, text: &str) {
        self.whole.insert(path.to_owned(), content_hash(text.as_bytes()));
    }

    /// The model has been shown the lines from `first` up to `end`, without `end` itself.
    pub(super) fn note_lines(&mut self, path: &str, text: &str, first: usize, end: usize) {
        let hash = content_hash(text.as_bytes());
        let mut unseen = match self.begun.get(path) {
            Some((begun, unseen)) if *begun == hash => *unseen,
            _ => 1,
        };
        if first <= unseen {
            unseen = unseen.max(end);
        }
        if unseen > text.lines().count() {
            self.whole.insert(path.to_owned(), hash);
        } else {
            self.begun.insert(path.to_owned(), (hash, unseen));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_known_only_once_its_pages_leave_no_gap() {
        let text = "line\n".repeat(9);
        let knows_after = |pages: &[(usize, usize)]| {
            let mut seen = SeenFiles::default();
            for (first, end) in pages {
                seen.note_lines("a", &text, *first, *end);
            }
            assert!(!seen.knows("a", "other"));
            seen.knows("a", &text)
        };
        assert!(knows_after(&[(1, 10)]) && knows_after(&[(1, 4), (3, 7), (7, 10)]));
        assert!(!knows_after(&[(1, 9)]) && !knows_after(&[(2, 10)]) && !knows_after(&[(1, 4), (5, 10)]));
    }
}
