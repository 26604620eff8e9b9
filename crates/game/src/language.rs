//! The language in which the pipeline writes its own words. A model's words follow the brief by themselves.

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Language {
    #[default]
    English,
    Chinese,
}

impl Language {
    /// Japanese has Chinese characters too, and is told by its kana.
    pub(crate) fn of(brief: &str) -> Self {
        let has_han = brief.chars().any(|letter| ('\u{4e00}'..='\u{9fff}').contains(&letter));
        let has_kana = brief.chars().any(|letter| ('\u{3040}'..='\u{30ff}').contains(&letter));
        if has_han && !has_kana { Self::Chinese } else { Self::English }
    }

    pub(crate) fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}
