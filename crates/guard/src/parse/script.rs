//! JavaScript and TypeScript, on oxc.

use frontagent_sdd::Spec;
use oxc::allocator::Allocator;
use oxc::ast::ast::{Program, Statement};
use oxc::diagnostics::OxcDiagnostic;
use oxc::parser::{ParseOptions, Parser, ParserReturn};
use oxc::semantic::{Scoping, SemanticBuilder};
use oxc::span::{SourceType, Span};

use super::{ambient, commonjs, exports, free_names, imports, references};
use crate::Rule;
use crate::diagnostic::Finding;
use crate::module::{Exports, Import, Module};
use crate::rules::{placeholder, sdd};

/// A script while its syntax tree lives.
pub(crate) struct Script<'s, 'a> {
    pub(crate) path: &'s str,
    pub(crate) source: &'s str,
    pub(crate) program: &'s Program<'a>,
    pub(crate) scoping: &'s Scoping,
    pub(crate) module: &'s Module,
    /// Its top level runs once for each use of a component.
    pub(crate) is_instance: bool,
}

/// How a piece of script is to be read.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub(super) language: SourceType,
    pub(super) is_embedded: bool,
    pub(super) is_instance: bool,
}

impl Block {
    pub(super) fn whole(path: &str) -> Self {
        Self { language: source_type(path), is_embedded: false, is_instance: false }
    }

    pub(super) fn embedded(extension: &str, is_instance: bool) -> Self {
        Self {
            language: source_type(&format!("block.{extension}")).with_module(true),
            is_embedded: true,
            is_instance,
        }
    }
}

pub(crate) fn source_type(path: &str) -> SourceType {
    let kind = SourceType::from_path(path).unwrap_or(SourceType::tsx());
    // Many React projects keep JSX in `.js` files.
    if kind.is_javascript() { kind.with_jsx(true) } else { kind }
}

fn syntax_tree<'a>(arena: &'a Allocator, source: &'a str, block: Block) -> ParserReturn<'a> {
    let allow_return_outside_function = block.language.is_javascript() || block.is_instance;
    let options = ParseOptions { allow_return_outside_function, ..ParseOptions::default() };
    Parser::new(arena, source, block.language).with_options(options).parse()
}

/// `span` of a file, with blanks before it so that every position stays the file's own.
pub(super) fn parse_part(path: &str, source: &str, span: Span, block: Block, spec: &Spec) -> Module {
    parse(path, &(" ".repeat(span.start as usize) + span.source_text(source)), block, spec)
}

pub(super) fn parse(path: &str, source: &str, block: Block, spec: &Spec) -> Module {
    // Two fences happen to parse, as tagged templates.
    if let Some(code) = source.trim_start().strip_prefix("```") {
        let span = Span::sized((source.len() - code.len() - 3) as u32, 3);
        return Module::opaque_with(
            Finding::error(Rule::Syntax, span, "a Markdown fence is not code").help("remove both fences"),
        );
    }
    let arena = Allocator::default();
    let parsed = syntax_tree(&arena, source, block);
    if parsed.is_flow_language {
        return Module::opaque_with(Finding::skipped("the file is typed with Flow"));
    }
    // Later errors mostly follow from the first.
    if let Some(first) = parsed.diagnostics.errors().next() {
        return Module::opaque_with(syntax_finding(first));
    }
    let program = &parsed.program;
    let analysed = SemanticBuilder::new().with_check_syntax_error(true).build(program);
    let scoping = analysed.semantic.scoping();
    // Compilers pass over declaration files, and a component may export what its markup defines.
    let is_declarations = block.language.is_typescript_definition();
    let counts = |error: &&OxcDiagnostic| {
        !(is_declarations || block.is_embedded && error.message.starts_with("Export '"))
    };

    let is_module = block.is_embedded || is_module(program);
    let mut module = Module {
        imports: imports::collect(program, scoping),
        exports: exports_of(program, is_module),
        ambient: ambient::collect(program, is_module),
        bindings: scoping.symbol_names().flat_map(|name| [name, " "]).collect(),
        is_typescript: block.language.is_typescript(),
        findings: analysed.diagnostics.errors().filter(counts).map(syntax_finding).collect(),
        ..Module::default()
    };
    // The analysis reports a redeclared function twice.
    module.findings.dedup_by(|one, other| one.span == other.span && one.message == other.message);
    if !block.is_embedded && !is_declarations {
        module.references = references::in_script(program, scoping);
    }
    let names = free_names::collect(program, scoping, path);
    module.ambient.values.extend(names.made_global);
    module.ambient.loads_scripts = names.loads_scripts;
    // A classic script shares its scope with whatever else its page loads.
    let is_classic = !is_module && !module.is_typescript && module.imports.is_empty() && !path.ends_with('x');
    if !is_declarations && !is_classic {
        module.free_names = names.free;
    }
    if module.findings.is_empty() {
        let second = exports::second_default(&program.body);
        module.findings.extend(
            second.map(|span| Finding::error(Rule::Syntax, span, "a module has only one default export")),
        );
    }
    module.findings.extend(placeholder::in_comments(source, &program.comments));
    let script = Script { path, source, program, scoping, module: &module, is_instance: block.is_instance };
    let breaches = sdd::in_script(spec, &script);
    module.findings.extend(breaches);
    module
}

pub(super) fn interface(path: &str, source: &str) -> Module {
    let arena = Allocator::default();
    let parsed = syntax_tree(&arena, source, Block::whole(path));
    if parsed.panicked || parsed.is_flow_language {
        return Module::opaque();
    }
    let (program, is_module) = (&parsed.program, is_module(&parsed.program));
    let specifiers = parsed.module_record.requested_modules.keys().map(|specifier| specifier.as_str());
    let required = program.body.iter().filter_map(|statement| Some(exports::required(statement)?.1));
    Module {
        imports: specifiers
            .chain(required)
            .map(|specifier| Import::new(specifier, Span::default()))
            .collect(),
        exports: exports_of(program, is_module),
        ambient: ambient::collect(program, is_module),
        ..Module::default()
    }
}

fn is_module(program: &Program) -> bool {
    program.body.iter().any(|statement| {
        Statement::is_module_declaration(statement) || exports::required(statement).is_some()
    })
}

fn exports_of(program: &Program, is_module: bool) -> Exports {
    let kind = program.source_type;
    let mut exports = exports::collect(&program.body, kind.is_typescript_definition());
    if !is_module && kind.is_typescript_definition() {
        exports.open = true;
    } else if exports.names.is_empty() && exports.stars.is_empty() && !exports.assigned {
        match commonjs::collect(program) {
            Some(assigned) => exports = assigned,
            None => exports.open |= !is_module && kind.is_javascript(),
        }
    }
    exports
}

fn syntax_finding(error: &OxcDiagnostic) -> Finding {
    let label = error.labels.iter().find(|label| label.primary()).or(error.labels.iter().last());
    let span = label.map_or(Span::default(), |label| label.span());
    let help = error.help.as_ref().map(ToString::to_string);
    Finding { help, ..Finding::error(Rule::Syntax, span, error.message.as_ref()) }
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn what_parses_and_is_still_no_module() {
        judge(
            &Project::declaring(&[]),
            &[
                ("fenced.ts", "```ts\nexport const a = 1\n```", &["Markdown fence"]),
                ("twice.ts", "export default function A() {}\nexport default function B() {}", &["syntax@2"]),
                (
                    "overloads.ts",
                    "export default function a(b: 1): void\nexport default function a() {}",
                    &[],
                ),
                ("Footer.tsx", "import Footer from './Footer'\nexport default Footer", &["from itself"]),
            ],
        );
    }
}
