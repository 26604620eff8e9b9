//! `missing-asset`: an image or another file that is named by a string, and is not there.

use super::did_you_mean;
use crate::Rule;
use crate::diagnostic::Finding;
use crate::module::{Import, ImportKind};
use crate::paths::{is_media, relative_specifier, stem};
use crate::resolve::Target;
use crate::routes::endpoint;
use crate::rules::{Subject, nearest};

pub(super) fn check(subject: &Subject) -> Vec<Finding> {
    let Subject { guard, module, path, .. } = subject;
    let mut findings = Vec::new();
    for span in &module.references.assets {
        let link = Import { kind: ImportKind::Url, ..Import::new(span.source_text(&module.source), *span) };
        let address = link.path();
        if guard.target(path, &link) != Target::Missing || is_answered_by_code(subject, address) {
            continue;
        }
        let meant = if subject.has_time_to_help() { meant_file(subject, address) } else { None };
        let help = match meant {
            Some(meant) => did_you_mean(&meant),
            None if address.starts_with('/') => format!("add `{}{address}`", public_folder(subject)),
            None => "add it, or name one that exists".to_owned(),
        };
        findings.push(
            Finding::reference(Rule::MissingAsset, *span, format!("there is no file `{address}`"))
                .pending()
                .help(help),
        );
    }
    findings
}

fn public_folder(subject: &Subject) -> String {
    let name = if subject.scope.declares("@sveltejs/kit") { "static" } else { "public" };
    subject.guard.relative(&subject.scope.folder.join(name)).unwrap_or_default()
}

/// Next serves the icons in its `app` folder, and any framework's route may answer with a file.
fn is_answered_by_code(subject: &Subject, address: &str) -> bool {
    let Subject { guard, scope, .. } = subject;
    if !address.starts_with('/') {
        return false;
    }
    let package = guard.relative(&scope.folder).unwrap_or_default();
    let mut files =
        guard.files().iter().filter_map(|file| Some(file.strip_prefix(&package)?.trim_start_matches('/')));
    let answers = |file: &str| {
        let is_icon =
            ["app/", "src/app/"].iter().any(|top| file.starts_with(top)) && stem(file) == stem(address);
        is_icon || endpoint(file, scope).is_some_and(|route| route.matches(address))
    };
    let copies_files = scope.declares_any(&[
        "vite-plugin-static-copy",
        "copy-webpack-plugin",
        "@angular/core",
        "vite-plugin-pwa",
    ]);
    address.starts_with("/api/") || copies_files || guard.has_nuxt_layers(scope) || files.any(answers)
}

fn meant_file(subject: &Subject, address: &str) -> Option<String> {
    let public = public_folder(subject) + "/";
    let mut addresses = Vec::new();
    for file in subject.guard.files().iter().filter(|file| is_media(file) || file.starts_with(&public)) {
        if !address.starts_with('/') {
            addresses.push(relative_specifier(subject.file, file));
        } else if let Some(served) = file.strip_prefix(&public) {
            addresses.push(format!("/{served}"));
        }
    }
    let of_same_name = addresses.iter().filter(|own| stem(own).eq_ignore_ascii_case(stem(address)));
    let closest = of_same_name.min_by_key(|own| strsim::osa_distance(own, address)).cloned();
    closest
        .or_else(|| nearest(address, addresses.iter().map(String::as_str)).first().map(ToString::to_string))
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn a_file_must_be_public_or_beside_the_script_that_names_it() {
        let project = Project::declaring(&["vite"]);
        project.write("public/logo.svg", "");
        project.write("src/art/map.png", "");
        project.write(".gitignore", "public/made/");
        let right = "export const a = (n) => [<img src='/logo.svg?v=2' />, <img src={`/${n}.png`} />, <img src='https://a.test/b.png' />,
<img src='/made/a.png' />, <img src='/api/me.png' />, <a href='/about' />, new URL('./art/map.png', import.meta.url)]";
        let wrong = "export const a = (n) => [<img src='/logo.png' />, <video poster={n ? '/a/b.jpg' : n} />, new URL('./map.png', import.meta.url)]";
        judge(
            &project,
            &[
                ("src/right.tsx", right, &[]),
                (
                    "src/wrong.tsx",
                    wrong,
                    &["did you mean `/logo.svg`?", "add `public/a/b.jpg`", "did you mean `./art/map.png`?"],
                ),
                ("src/A.vue", "<template><img src=\"/Logo.svg\"></template>", &["warning missing-asset@1"]),
                ("index.html", "<link rel=icon href=/vite.svg>", &["`/vite.svg`"]),
            ],
        );
    }

    #[test]
    fn next_serves_its_icons_and_what_a_handler_makes() {
        let project = Project::declaring(&["next"]);
        project.write("app/icon.png", "");
        project.write("app/cards/[name]/route.ts", "");
        let page =
            "export const a = [<img src='/icon.png' />, <img src='/cards/7.png' />, <img src='/gone.png' />]";
        judge(&project, &[("a.tsx", page, &["`/gone.png`"])]);
    }
}
