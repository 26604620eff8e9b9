//! Vue, Svelte and Astro files: their scripts, their styles, and the components that their markup names.

use frontagent_sdd::Spec;
use oxc::span::{SourceType, Span};
use rustc_hash::FxHashSet;

use super::markup::{Tag, tags};
use super::script::{Block, parse_part};
use super::{references, style, stylesheet};
use crate::Rule;
use crate::diagnostic::Finding;
use crate::globals::is_word_part;
use crate::limits::MAX_SCRIPT_BLOCKS;
use crate::module::{FreeName, Import, Module, Usage};
use crate::paths::extension;

pub(super) fn parse(path: &str, source: &str, spec: &Spec) -> Module {
    let (mut module, framework) = (Module::default(), extension(path));
    module.exports.names.insert("default".to_owned());
    module.exports.default_name = crate::paths::file_name(path).split('.').next().map(str::to_owned);
    let frontmatter = (framework == "astro").then(|| frontmatter(source)).flatten();
    if let Some(span) = frontmatter {
        module.join(parse_part(path, source, span, Block::embedded("ts", true), spec));
    }
    let markup_start = frontmatter.map_or(0, |span| span.end as usize);
    module.references = references::in_component(path, source, markup_start);
    let tags = tags(source, markup_start);
    let is_block = |tag: &&Tag| {
        let is_quoted = source[..tag.span.start as usize].ends_with(['`', '"', '\'']);
        ["script", "style"].contains(&tag.name) && !is_quoted && !(framework == "vue" && tag.is_nested)
    };
    for tag in tags.iter().filter(is_block).take(MAX_SCRIPT_BLOCKS) {
        if tag.is_cut_off && !tag.in_expression {
            module.exports.open = true;
            module.findings.push(Finding::error(
                Rule::Syntax,
                tag.span,
                format!("`<{}>` is never closed", tag.name),
            ));
        } else if tag.name == "style" {
            module.add_style(tag, source);
        } else {
            module.add_script(tag, path, source, spec);
        }
    }

    let generics = tags.iter().filter_map(|tag| tag.attribute("generic").or(tag.attribute("generics")));
    let snippets = source.split("{#snippet ").skip(1).filter_map(|rest| words(rest).next());
    let shared: FxHashSet<_> =
        module.bindings.split(' ').chain(generics.flat_map(words)).chain(snippets).collect();
    module.free_names.retain(|free| !shared.contains(free.name.as_str()));
    module.mark_used_in_markup(source, &tags, frontmatter);
    // Vue's components may be registered anywhere.
    if framework != "vue" && !module.exports.open {
        let import_at = module.imports.first().and_then(|first| statement_start(source, first.span));
        module.free_names.extend(unbound_components(&tags, source, import_at));
    }
    module
}

/// The file with all but its own scripts blanked, so that every position stays, and their language.
pub(crate) fn scripts_alone(path: &str, source: &str) -> (String, SourceType) {
    let tags = if extension(path) == "astro" { Vec::new() } else { tags(source, 0) };
    let scripts = || tags.iter().filter(|tag| tag.name == "script" && !tag.is_nested && !tag.in_expression);
    let frontmatter = (extension(path) == "astro").then(|| frontmatter(source)).flatten();
    let mut text: Vec<_> = source.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
    for span in scripts().map(|tag| tag.content).chain(frontmatter) {
        text[span.start as usize..span.end as usize].copy_from_slice(span.source_text(source).as_bytes());
    }
    let has_jsx = scripts().any(|tag| tag.attribute("lang").is_some_and(|language| language.ends_with('x')));
    (String::from_utf8(text).unwrap_or_default(), SourceType::ts().with_module(true).with_jsx(has_jsx))
}

impl Module {
    pub(super) fn join(&mut self, block: Self) {
        self.exports.absorb(&block.exports);
        self.imports.extend(block.imports);
        self.free_names.extend(block.free_names);
        self.findings.extend(block.findings);
        self.bindings += &block.bindings;
        self.is_typescript |= block.is_typescript;
        self.ambient.values.extend(block.ambient.values);
        self.ambient.types.extend(block.ambient.types);
        self.ambient.loads_scripts |= block.ambient.loads_scripts;
    }

    /// Vue lets `TodoList` be written `todo-list`, and `vFocus` be written `v-focus`.
    fn mark_used_in_markup(&mut self, source: &str, tags: &[Tag], frontmatter: Option<Span>) {
        let mut markup = String::new();
        let mut start = frontmatter.map_or(0, |span| span.end);
        for script in tags.iter().filter(|tag| tag.name == "script") {
            markup += Span::new(start.min(script.content.start), script.content.start).source_text(source);
            start = script.content.end;
        }
        markup += &source[start as usize..];

        let mut written = FxHashSet::default();
        let mut hyphenated = FxHashSet::default();
        for after_comment in markup.split("-->") {
            let text = after_comment.split("<!--").next().unwrap_or_default();
            for word in text.split(|letter: char| !is_word_part(letter) && letter != '-') {
                // Svelte reads the store `cart` as `$cart`.
                written.insert(word.trim_start_matches('$'));
                if word.contains('-') {
                    hyphenated.insert(word.replace('-', "").to_lowercase());
                }
            }
        }
        for name in self.imports.iter_mut().flat_map(|import| &mut import.names) {
            name.used |= written.contains(name.local.trim_start_matches('$'))
                || hyphenated.contains(&name.local.to_lowercase());
        }
    }

    fn add_style(&mut self, tag: &Tag, source: &str) {
        self.imports.extend(tag.placed("src", source).map(|(specifier, span)| Import::new(specifier, span)));
        let language = tag.attribute("lang").unwrap_or("css");
        self.imports.extend(style::scan(source, tag.content, language).imports);
        if ["sass", "stylus", "styl"].contains(&language) {
            self.stylesheet.add_selector(tag.content.source_text(source));
            self.references.add_variables(source, tag.content);
        } else {
            stylesheet::read(source, tag.content, language, &mut self.stylesheet, &mut self.references);
        }
        // Astro makes a variable of each key there.
        if tag.attribute("define:vars").is_some() {
            self.references.variables_set.push("--*".to_owned());
        }
    }

    fn add_script(&mut self, tag: &Tag, path: &str, source: &str, spec: &Spec) {
        let framework = extension(path);
        let language = match (framework, tag.attribute("lang")) {
            // With any other attribute, Astro hands a script to the browser as it is.
            ("astro", _) => tag.has_only(&["src"]).then_some("ts"),
            ("svelte", _)
                if tag.is_nested || tag.attribute("src").is_some() || tag.attribute("type").is_some() =>
            {
                None
            }
            (_, None) => Some("js"),
            (_, Some("typescript")) => Some("ts"),
            (_, Some(language)) => {
                Some(language).filter(|language| ["js", "jsx", "ts", "tsx"].contains(language))
            }
        };
        let Some(language) = language else {
            self.ambient.loads_scripts |= tag.is_classic_script();
            self.exports.open |= tag.attribute("lang").is_some();
            return;
        };
        if let Some((specifier, span)) = tag.placed("src", source) {
            self.exports.open |= framework == "vue";
            return self.imports.push(Import::new(specifier, span));
        }
        let is_instance = match framework {
            "vue" => tag.attribute("setup").is_some(),
            "svelte" => tag.attribute("module").or(tag.attribute("context")).is_none(),
            _ => false,
        };
        self.join(parse_part(path, source, tag.content, Block::embedded(language, is_instance), spec));
    }
}

fn frontmatter(source: &str) -> Option<Span> {
    let start = source.len() - source.trim_start().strip_prefix("---")?.len();
    let rest = &source[start..];
    // A line of dashes inside a template literal doesn't end it.
    let mut fences = rest.match_indices("\n---").map(|(at, _)| at).take(MAX_SCRIPT_BLOCKS);
    let first = fences.clone().next().or_else(|| rest.find("---")).unwrap_or(rest.len());
    let length = fences.find(|at| rest[..*at].matches('`').count().is_multiple_of(2)).unwrap_or(first);
    Some(Span::sized(start as u32, length as u32))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_part(c)).filter(|word| !word.is_empty())
}

/// Markup can bind a name in many ways, so a component counts as unbound only if no code mentions it.
fn unbound_components(tags: &[Tag], source: &str, import_at: Option<u32>) -> Vec<FreeName> {
    let bindings = source.split('{').skip(1).map(|rest| rest.split('}').next().unwrap_or(rest));
    let scripts =
        tags.iter().filter(|tag| tag.name == "script").map(|tag| tag.content).chain(frontmatter(source));
    let lets = source.split("let:").skip(1).filter_map(|rest| words(rest).next());
    let code = bindings.chain(scripts.map(|span| span.source_text(source)));
    let mut known: FxHashSet<_> = code.flat_map(words).chain(lets).collect();
    let unbound = tags.iter().filter(|tag| !tag.in_expression).filter_map(|tag| {
        let name = tag.name.split('.').next().filter(|name| name.chars().all(is_word_part))?;
        (name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) && known.insert(name))
            .then(|| {
                let span = Span::sized(tag.span.start + 1, name.len() as u32);
                FreeName { name: name.to_owned(), span, usage: Usage::Component, import_at }
            })
    });
    unbound.collect()
}

/// Where the one-line import statement that holds `span` starts.
fn statement_start(source: &str, span: Span) -> Option<u32> {
    let line = source[..span.start as usize].rsplit(['\n', '>']).next()?.trim_start();
    line.starts_with("import ").then(|| span.start - line.len() as u32)
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn components_import_and_export_like_scripts() {
        judge(
            &Project::declaring(&[]),
            &[
                ("lib.ts", "export const a = 1", &[]),
                (
                    "A.vue",
                    "<template><textarea /></template>\n<script setup lang='ts'>\nimport { b } from './lib'\n</script>\n<style lang='scss'>\n@use './gone';\n</style>",
                    &["missing-export@3", "unresolved-import@6"],
                ),
                (
                    "B.svelte",
                    "<script module>export const meta = 1</script>\n<script lang='ts'>\nlet a: = 1\n</script>",
                    &["syntax@3"],
                ),
                ("C.astro", "---\nimport Gone from './Gone.astro'\n---\n<Gone />", &["unresolved-import@2"]),
                ("Cut.vue", "<script setup>\nconst a = 1", &["never closed"]),
                (
                    "D.svelte",
                    "<script module>export const meta = 1</script>\n<svelte:head><script type='application/ld+json'>{ \"a\": 1 }</script></svelte:head>",
                    &[],
                ),
                (
                    "use.ts",
                    "import D, { meta } from './D.svelte'\nimport { A } from './A.vue'",
                    &["`A` is its default export"],
                ),
            ],
        );
    }
}
