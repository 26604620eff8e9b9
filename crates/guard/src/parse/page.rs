//! `index.html`: the scripts and styles that it names or holds.

use frontagent_sdd::Spec;

use super::markup::tags;
use super::script::{Block, parse_part};
use super::{references, stylesheet};
use crate::limits::MAX_SCRIPT_BLOCKS;
use crate::module::{DeclaredModule, Import, ImportKind, Module};

/// Signs of a template, which is filled in before any browser reads it.
const TEMPLATE_MARKS: [&str; 5] = ["<%", "{{", "{%", "<?", "%VITE_"];

pub(super) fn parse(path: &str, source: &str, spec: &Spec) -> Module {
    let (mut module, mut blocks) = (Module::opaque(), 0);
    let tags = tags(source, 0);
    module.references = references::in_page(source);
    for style in tags.iter().filter(|tag| tag.is("style")) {
        stylesheet::read(source, style.content, "css", &mut module.stylesheet, &mut module.references);
    }
    // A script of the page's own may set a variable too.
    for script in tags.iter().filter(|tag| tag.is("script")) {
        module.references.add_variables(source, script.content);
    }
    // With it, a path leads wherever the page says.
    let has_base =
        tags.iter().any(|tag| tag.is("base") && tag.attribute("href").is_some_and(|base| base.len() > 2));
    for map in tags.iter().filter(|tag| tag.attribute("type") == Some("importmap")) {
        module.ambient.modules.extend(mapped(map.content.source_text(source)));
    }
    for tag in &tags {
        let is_module = tag.attribute("type") == Some("module");
        let is_asset = |rel: &str| ["stylesheet", "modulepreload"].contains(&rel.to_lowercase().as_str());
        let named = match tag.attribute("rel") {
            _ if tag.is("script") => tag.placed("src", source),
            Some(rel) if tag.is("link") && is_asset(rel) => tag.placed("href", source),
            _ => continue,
        };
        module.ambient.loads_scripts |= tag.is_classic_script();
        let is_template = TEMPLATE_MARKS.iter().any(|mark| tag.content.source_text(source).contains(mark));
        match named {
            Some((url, span)) if !has_base && !url.contains(['%', '<', '{', '$']) => {
                let is_stylesheet_link = tag.is("link") && tag.attribute("rel") != Some("modulepreload");
                module.imports.push(Import {
                    kind: ImportKind::Url,
                    is_stylesheet_link,
                    ..Import::new(url, span)
                });
            }
            None if is_module && !is_template && blocks < MAX_SCRIPT_BLOCKS => {
                blocks += 1;
                module.join(parse_part(path, source, tag.content, Block::embedded("js", false), spec));
            }
            _ => {}
        }
    }
    // An element's id is a global too.
    module.free_names.clear();
    module
}

/// The modules that an import map provides.
fn mapped(map: &str) -> Vec<DeclaredModule> {
    let map: serde_json::Value = serde_json::from_str(map).unwrap_or_default();
    let declare = |name: &String| DeclaredModule {
        name: if name.ends_with('/') { format!("{name}*") } else { name.clone() },
        exports: Module::opaque().exports,
        interfaces: Vec::new(),
    };
    map["imports"].as_object().into_iter().flat_map(|imports| imports.keys()).map(declare).collect()
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn a_page_names_scripts_and_styles_that_exist() {
        let project = Project::declaring(&["vite"]);
        project.write("src/main.tsx", "");
        project.write("public/site.css", "");
        let good = "<link rel=stylesheet href=/site.css><!-- <script src=gone.js></script> --><script type=module src='/src/main.tsx'></script><script src='%PUBLIC_URL%/a.js'></script><script src='//example.com/a.js'></script>";
        judge(&project, &[("index.html", good, &[])]);
        let bad = "<link rel=stylesheet href=gone.css>\n<script type=module src='/src/mian.tsx'></script>\n<script type=module>import './gone.js'</script>";
        judge(
            &project,
            &[(
                "index.html",
                bad,
                &["unresolved-import@1", "did you mean `/src/main.tsx`?", "unresolved-import@3"],
            )],
        );
    }
}
