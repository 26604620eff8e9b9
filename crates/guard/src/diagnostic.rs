//! What the guard reports.

use std::fmt;
use std::ops::Range;

use oxc::span::Span;
use serde::{Deserialize, Serialize};

/// One finding, at a line and column that count from 1.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    pub rule: Rule,
    pub severity: Severity,
    /// Relative to the project, with `/`.
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
    pub help: Option<String>,
    /// The line that it is about, cut if it is long.
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
    #[serde(skip)]
    pub(crate) fix: Option<Fix>,
    /// A person may write this, and a model may not.
    #[serde(skip)]
    pub(crate) stops_gate: bool,
    /// A change to another file could mend it, so it is judged only once all the work is done.
    #[serde(skip)]
    pub(crate) is_pending: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Excerpt {
    pub text: String,
    /// The bytes of `text` at fault.
    pub marked: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    Note,
    Warning,
    Error,
}

macro_rules! rules {
    ($($variant:ident $name:literal,)*) => {
        /// The rule that a diagnostic comes from.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl Rule {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

rules! {
    Syntax "syntax",
    UnresolvedImport "unresolved-import",
    UndeclaredPackage "undeclared-package",
    MissingExport "missing-export",
    UndefinedName "undefined-name",
    Placeholder "placeholder",
    UnknownClass "unknown-class",
    UndefinedVariable "undefined-variable",
    MissingTranslation "missing-translation",
    UnknownRoute "unknown-route",
    MissingAsset "missing-asset",
    UnknownEnv "unknown-env",
    ClientBoundary "client-boundary",
    Skipped "skipped",
    ForbiddenPackage "sdd/forbidden-package",
    RequiredPackage "sdd/required-package",
    ModuleBoundary "sdd/module-boundary",
    FileName "sdd/file-name",
    Naming "sdd/naming",
    MaxFileLines "sdd/max-file-lines",
    MaxFunctionLines "sdd/max-function-lines",
    MaxParameters "sdd/max-parameters",
    MaxDepth "sdd/max-depth",
    ForbiddenPattern "sdd/forbidden-pattern",
    RequiredExport "sdd/required-export",
    Impure "sdd/impure",
    Jsdoc "sdd/jsdoc",
    Asset "sdd/asset",
    DesignToken "sdd/design-token",
    Protected "sdd/protected",
    NeedsApproval "sdd/needs-approval",
}

impl Rule {
    /// Whether it is about a name in a string, which no compiler checks. Such a rule only warns, unless the spec raises it.
    pub fn is_about_references(self) -> bool {
        matches!(
            self,
            Self::UnknownClass
                | Self::UndefinedVariable
                | Self::MissingTranslation
                | Self::UnknownRoute
                | Self::MissingAsset
                | Self::UnknownEnv
                | Self::ClientBoundary
        )
    }
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether there is one safe way to mend it.
    pub fn has_fix(&self) -> bool {
        self.fix.is_some()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}: {} [{}]", self.file, self.line, self.column, self.message, self.rule.name())?;
        self.help.iter().try_for_each(|help| write!(out, "; {help}"))
    }
}

/// The one safe way to mend a finding.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Fix {
    pub(crate) span: Span,
    pub(crate) text: String,
}

/// A diagnostic before it has a file and a line.
#[derive(Debug, Clone)]
pub(crate) struct Finding {
    pub(crate) rule: Rule,
    pub(crate) severity: Severity,
    pub(crate) span: Span,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    pub(crate) fix: Option<Fix>,
    pub(crate) stops_gate: bool,
    pub(crate) is_pending: bool,
    /// It is a warning only because the spec hasn't said otherwise.
    pub(crate) is_reference: bool,
}

impl Finding {
    pub(crate) fn error(rule: Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: Severity::Error,
            span,
            message: message.into(),
            help: None,
            fix: None,
            stops_gate: rule == Rule::Placeholder,
            is_pending: false,
            is_reference: false,
        }
    }

    /// An old one only warns, and a change may not add one.
    pub(crate) fn reference(rule: Rule, span: Span, message: impl Into<String>) -> Self {
        Self { is_reference: true, ..Self::error(rule, span, message).only_at_gate() }
    }

    pub(crate) fn pending(self) -> Self {
        Self { is_pending: true, ..self }
    }

    pub(crate) fn skipped(why: impl fmt::Display) -> Self {
        Self::error(Rule::Skipped, Span::default(), format!("not checked: {why}")).at_level(Severity::Note)
    }

    pub(crate) fn at_level(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub(crate) fn only_at_gate(self) -> Self {
        Self { severity: Severity::Warning, stops_gate: true, ..self }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(crate) fn fix(self, span: Span, text: impl Into<String>) -> Self {
        Self { fix: Some(Fix { span, text: text.into() }), ..self }
    }
}

/// Places the findings in one pass over the text, in the order in which they stand.
pub(crate) fn locate(file: &str, source: &str, mut findings: Vec<Finding>) -> Vec<Diagnostic> {
    const CONTEXT_BYTES: usize = 100;
    findings.sort_by_key(|finding| finding.span.start);
    let (mut counted, mut line, mut column) = (0, 1, 1);
    let place = |Finding { rule, severity, span, message, help, fix, stops_gate, is_pending, .. }| {
        let start = source.floor_char_boundary(span.start as usize);
        for character in source[counted..start].chars() {
            (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        counted = start;
        let before = &source[source.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start];
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = source[start..source.floor_char_boundary(start + CONTEXT_BYTES)]
            .lines()
            .next()
            .unwrap_or_default();
        let marked = before.len()..before.len() + after.floor_char_boundary(span.size() as usize);
        let excerpt = (span != Span::default()).then(|| Excerpt { text: format!("{before}{after}"), marked });
        Diagnostic {
            rule,
            severity,
            file: file.to_owned(),
            line,
            column,
            message,
            help,
            excerpt,
            fix,
            stops_gate,
            is_pending,
        }
    };
    findings.into_iter().map(place).collect()
}
