//! The kind of file that a name stands for.

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Docx,
    Doc,
    Pptx,
    Xlsx,
    Xls,
    Ods,
    Pdf,
    Csv,
    Text,
}

impl Kind {
    pub(crate) fn named(name: &str) -> Self {
        match extension(name).as_str() {
            "docx" | "docm" => Self::Docx,
            "doc" => Self::Doc,
            "pptx" | "pptm" => Self::Pptx,
            "xlsx" | "xlsm" => Self::Xlsx,
            "xls" => Self::Xls,
            "ods" => Self::Ods,
            "pdf" => Self::Pdf,
            "csv" | "tsv" => Self::Csv,
            _ => Self::Text,
        }
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Docx => "docx",
            Self::Doc => "doc",
            Self::Pptx => "pptx",
            Self::Xlsx => "xlsx",
            Self::Xls => "xls",
            Self::Ods => "ods",
            Self::Pdf => "pdf",
            Self::Csv => "csv",
            Self::Text => "txt",
        }
    }
}

/// In lower case, and empty if there is none.
pub(crate) fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}
