//! `sdd/asset`: an image, font or media file of the wrong type, with the wrong name, or in the wrong place.

use frontagent_sdd::Spec;
use oxc::span::Span;

use crate::Rule;
use crate::diagnostic::Finding;
use crate::paths::{extension, file_name, is_media, is_test, stem};
use crate::rules::quoted;

pub(super) fn applies(spec: &Spec, file: &str) -> bool {
    spec.assets.as_ref().is_some_and(|rules| match &rules.base_directory {
        Some(base) if base.matches(file) => {
            stem(file) != "index" && !["md", "txt"].contains(&extension(file))
        }
        // What lies beside the source, as in `public/` or `docs/`, has its own reasons.
        Some(base) => {
            is_media(file)
                && !is_test(file)
                && file.split('/').next() == base.as_str().trim_start_matches("./").split('/').next()
        }
        None => is_media(file),
    })
}

pub(super) fn check(spec: &Spec, file: &str) -> Vec<Finding> {
    let Some(rules) = spec.assets.as_ref().filter(|_| applies(spec, file)) else { return Vec::new() };
    let mut breaches = Vec::new();
    if let Some(base) = rules.base_directory.as_ref().filter(|base| !base.matches(file)) {
        breaches.push((format!("assets belong in `{}`", base.as_str()), "move it there".to_owned()));
    }
    let kind = extension(file).to_lowercase();
    if !rules.allowed_types.is_empty() && !rules.allowed_types.contains(&kind) {
        let allowed = quoted(rules.allowed_types.iter().map(String::as_str));
        breaches
            .push((format!("`.{kind}` is not an allowed type of asset"), format!("use one of {allowed}")));
    }
    // `@2x` marks a density, and is no part of the name.
    let name = stem(file).split('@').next().unwrap_or_default();
    if let Some(case) = rules.naming.as_ref().filter(|case| !case.fits(name)) {
        let help = format!("name it `{}{}`", case.respell(name), &file_name(file)[name.len()..]);
        breaches.push((format!("the names of assets must be {case}"), help));
    }
    breaches
        .into_iter()
        .map(|(message, help)| Finding::error(Rule::Asset, Span::default(), message).help(help))
        .collect()
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn assets_have_their_place_types_and_names() {
        let project = Project::declaring(&[]);
        project.write("sdd.yaml", "assets_rules:\n  base_directory: src/assets\n  allowed_types: { images: [.png], icons: [svg] }\n  naming: { convention: kebab-case }");
        judge(
            &project,
            &[
                ("src/assets/icons/cart-full@2x.PNG", "", &[]),
                ("src/assets/index.ts", "", &[]),
                ("public/Favicon.ico", "", &[]),
                ("src/assets/CartFull.svg", "", &["name it `cart-full.svg`"]),
                ("src/assets/spin.gif", "", &["sdd/asset@1: `.gif` is not an allowed type"]),
                ("src/components/logo.svg", "", &["assets belong in `src/assets`"]),
            ],
        );
    }
}
