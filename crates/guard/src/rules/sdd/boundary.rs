//! `sdd/module-boundary`: an import across a line that the spec draws, judged by where the import leads.

use frontagent_sdd::{PathGlob, covers_package};

use crate::Rule;
use crate::diagnostic::Finding;
use crate::module::Import;
use crate::paths::{importable, is_installed};
use crate::resolve::Target;
use crate::rules::{Subject, quoted};

pub(super) fn check(subject: &Subject, import: &Import, target: &Target) -> Option<Finding> {
    let boundaries =
        subject.guard.spec.boundaries.iter().filter(|boundary| boundary.from.matches(subject.file));
    let boundaries: Vec<_> = boundaries.collect();
    boundaries.first()?;
    let file = match target {
        Target::File(path) if !is_installed(path) => subject.guard.relative(path),
        _ => None,
    };
    let covers = |pattern: &PathGlob| match &file {
        // `src/types/*` covers `src/types.ts`, which an import can't tell from `src/types/index.ts`.
        Some(file) => {
            let bare = importable(file);
            [file.as_str(), bare, &format!("{bare}/index")].iter().any(|path| pattern.matches(path))
                || pattern.as_str().starts_with(['@', '~', '#', '$']) && pattern.matches(import.path())
        }
        None => covers_package(pattern.as_str(), import.path().trim_start_matches("node:")),
    };
    let breach = |from: &PathGlob| {
        let message = format!(
            "files in `{}` may not import {}",
            from.as_str(),
            file.as_deref().unwrap_or(import.path())
        );
        Finding::error(Rule::ModuleBoundary, import.span, message)
    };
    for boundary in &boundaries {
        if let Some(pattern) = boundary.cannot_import.iter().find(|pattern| covers(pattern)) {
            let help = format!("sdd.yaml bars `{}` from them; pass in what they need", pattern.as_str());
            return Some(breach(&boundary.from).help(help));
        }
    }
    // Of several lists, the one for the deepest folder holds.
    let listing =
        boundaries.iter().filter_map(|boundary| Some((&boundary.from, boundary.can_import.as_ref()?)));
    let (from, allowed) = listing.min_by_key(|(from, _)| from.depth_of(subject.file))?;
    (!from.matches(file.as_deref()?) && !allowed.iter().any(covers)).then(|| {
        breach(from).help(match quoted(allowed.iter().map(PathGlob::as_str)) {
            none if none.is_empty() => "they may import only each other, and packages".to_owned(),
            some => format!("they may import each other, packages and {some}"),
        })
    })
}

#[cfg(test)]
mod tests {
    use frontagent_testkit::Project;

    use crate::fixture::judge;

    #[test]
    fn boundaries_are_judged_by_where_an_import_leads() {
        let project = Project::declaring(&["react", "axios"]);
        project.write("tsconfig.json", r#"{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }"#);
        project.write("sdd.yaml", "module_boundaries:\n- from: src/ui/*\n  can_import: [src/utils/*, src/types/*]\n- from: src/pages/*\n  cannot_import: [src/api/*, axios]");
        for file in
            ["src/api/v2/user.ts", "src/apis.ts", "src/utils/text.ts", "src/types.ts", "src/ui/Icon.ts"]
        {
            project.write(file, "");
        }
        let crossed: &[&str] = &["sdd/module-boundary"];
        judge(
            &project,
            &[
                (
                    "src/ui/deep/Good.ts",
                    "import 'react'\nimport '@/utils/text'\nimport '@/types'\nimport '../Icon'",
                    &[],
                ),
                ("src/ui/Bad.ts", "import '@/apis'", crossed),
                ("src/pages/good.ts", "import '@/apis'\nimport '@/ui/Icon'", &[]),
                ("src/pages/aliased.ts", "import '@/api/v2/user'", crossed),
                ("src/pages/roundabout.ts", "import('../utils/../api/v2/user')", crossed),
                ("src/pages/package.ts", "import 'axios'", crossed),
            ],
        );
    }
}
