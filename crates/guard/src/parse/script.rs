//! JavaScript and TypeScript, on oxc.

use oxc::allocator::Allocator;
use oxc::diagnostics::OxcDiagnostic;
use oxc::parser::{ParseOptions, Parser};
use oxc::semantic::SemanticBuilder;
use oxc::span::{GetSpan, SourceType, Span};

use super::{exports, imports};
use crate::Rule;
use crate::diagnostic::Finding;
use crate::module::Module;
use crate::rules::placeholder;

pub(crate) fn source_type(path: &str) -> SourceType {
    let kind = SourceType::from_path(path).unwrap_or(SourceType::tsx());
    // Many React projects keep JSX in `.js` files.
    if kind.is_javascript() { kind.with_jsx(true) } else { kind }
}

pub(super) fn parse(path: &str, source: &str) -> Module {
    let arena = Allocator::default();
    let kind = source_type(path);
    let options =
        ParseOptions { allow_return_outside_function: kind.is_javascript(), ..ParseOptions::default() };
    let parsed = Parser::new(&arena, source, kind).with_options(options).parse();
    if parsed.is_flow_language {
        return Module::opaque();
    }
    let program = &parsed.program;
    if parsed.diagnostics.has_errors() {
        // Later errors mostly follow from the first.
        let findings = parsed.diagnostics.errors().take(1).map(syntax_finding).collect();
        return Module { findings, ..Module::opaque() };
    }
    let analysed = SemanticBuilder::new().with_check_syntax_error(true).build(program);
    let mut findings: Vec<_> = analysed.diagnostics.errors().map(syntax_finding).collect();
    findings.extend(placeholder::in_comments(source, &program.comments));
    let (imports, free_names) = imports::collect(program, analysed.semantic.scoping());
    Module {
        source: String::new(),
        imports,
        free_names,
        first_statement: program.body.first().map_or(0, |statement| statement.span().start),
        exports: exports::collect(program),
        findings,
    }
}

fn syntax_finding(error: &OxcDiagnostic) -> Finding {
    let label = error.labels.iter().find(|label| label.primary()).or(error.labels.iter().last());
    let span = label.map_or(Span::default(), |label| label.span());
    let help = error.help.as_ref().map(ToString::to_string);
    Finding { help, ..Finding::error(Rule::Syntax, span, error.message.as_ref()) }
}
