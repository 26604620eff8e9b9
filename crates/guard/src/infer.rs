//! A first spec for a project: the strictest of some usual rules that its code passes today.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use frontagent_sdd::Spec;
use serde_json::{Value, json};

use crate::paths::{Kind, is_code, kind};
use crate::{Diagnostic, Guard, Manifest, Rule};

/// One setting, with the values to try, the strictest first.
struct Trial {
    /// Its keys. A last key of `-` adds to a list.
    place: Vec<String>,
    values: Vec<Value>,
    rule: Rule,
    /// What a breach of this setting, and of no other, says.
    mark: String,
}

fn trial(place: &[&str], values: Value, rule: Rule, mark: &str) -> Trial {
    let values = values.as_array().cloned().unwrap_or_default();
    Trial { place: place.iter().map(ToString::to_string).collect(), values, rule, mark: mark.to_owned() }
}

/// The spec, as a tree of its sections. `root` must be canonical.
pub fn infer_spec(root: &Path) -> Value {
    let guard = Guard::new(root, Arc::default());
    let manifest = guard.manifest_in(root).unwrap_or_default();
    let mut trials = trials(&guard, &manifest);
    loop {
        let spec = assemble(description(root, &manifest), &trials);
        let guard = Guard::new(root, Arc::new(Spec::parse(&spec.to_string()).unwrap_or_default()));
        let found = guard.check(&guard.sources());
        let is_breached = |trial: &&mut Trial| {
            found
                .iter()
                .any(|found: &Diagnostic| found.rule == trial.rule && found.message.contains(&trial.mark))
        };
        if trials.iter_mut().filter(is_breached).map(|trial| trial.values.remove(0)).count() == 0 {
            return spec;
        }
        trials.retain(|trial| !trial.values.is_empty());
    }
}

fn description(root: &Path, manifest: &Manifest) -> Value {
    let name = manifest
        .name
        .clone()
        .unwrap_or_else(|| root.file_name().unwrap_or_default().to_string_lossy().into_owned());
    let language = if manifest.declares("typescript") { "typescript" } else { "javascript" };
    let mut spec = json!({ "spec_version": 1, "project": { "name": name }, "tech_stack": {} });
    for (key, packages) in [
        ("framework", &["next", "nuxt", "astro", "react", "vue", "svelte", "solid-js"][..]),
        ("styling", &["tailwindcss", "unocss", "styled-components", "sass", "less"]),
        ("state_management", &["zustand", "@reduxjs/toolkit", "jotai", "mobx", "pinia"]),
    ] {
        if let Some(package) = packages.iter().find(|package| manifest.declares(package)) {
            spec["tech_stack"][key] = json!(package);
        }
    }
    spec["tech_stack"]["language"] = json!(language);
    spec
}

fn assemble(mut spec: Value, trials: &[Trial]) -> Value {
    for Trial { place, values, .. } in trials {
        let slot = place.iter().filter(|key| *key != "-").fold(&mut spec, |slot, key| &mut slot[key]);
        match slot {
            Value::Array(list) => list.push(values[0].clone()),
            _ if place.ends_with(&["-".to_owned()]) => *slot = json!([values[0]]),
            _ => *slot = values[0].clone(),
        }
    }
    spec["modification_rules"] = json!({ "protected_files": [".env", ".env.*"] });
    spec
}

fn trials(guard: &Guard, manifest: &Manifest) -> Vec<Trial> {
    let code: Vec<_> = guard.files().iter().filter(|file| is_code(file)).collect();
    let folders: BTreeSet<_> =
        code.iter().flat_map(|file| file.match_indices('/').map(|(at, _)| &file[..at])).collect();
    let find = |names: &[&str]| -> Vec<String> {
        let paths = names
            .iter()
            .flat_map(|name| ["src/", "app/", "src/lib/", "./"].map(|above| format!("{above}{name}")));
        paths.filter(|path| folders.contains(path.trim_start_matches("./"))).collect()
    };
    let mut trials = Vec::new();
    for package in ["jquery", "moment"] {
        trials.push(trial(
            &["tech_stack", "forbidden_packages", "-"],
            json!([package]),
            Rule::ForbiddenPackage,
            package,
        ));
    }
    for folder in find(&["components", "hooks", "composables", "stores", "utils", "lib", "api"]) {
        let cases = match folder.rsplit('/').next() {
            Some("components") => json!(["PascalCase", "kebab-case"]),
            Some("hooks" | "composables") => json!(["use*"]),
            _ => json!(["camelCase", "kebab-case"]),
        };
        trials.push(trial(
            &["directory_structure", &folder, "pattern"],
            cases,
            Rule::FileName,
            &format!("`{folder}`"),
        ));
    }
    for (lower, higher) in [
        (&["components"][..], &["pages", "views", "routes"][..]),
        (&["utils", "hooks", "composables", "stores", "api"], &["components", "pages", "views", "routes"]),
    ] {
        let barred: Vec<_> = find(higher).iter().map(|folder| format!("{folder}/*")).collect();
        for from in find(lower).iter().filter(|_| !barred.is_empty()).map(|folder| format!("{folder}/*")) {
            let boundary = json!([{ "from": from, "cannot_import": barred }]);
            trials.push(trial(
                &["module_boundaries", "-"],
                boundary,
                Rule::ModuleBoundary,
                &format!("`{from}`"),
            ));
        }
    }
    let is_typed = manifest.declares("typescript");
    for (applies, key, case, mark) in [
        (code.iter().any(|file| file.ends_with("sx")), "components", "PascalCase", "the component"),
        (!find(&["hooks", "composables"]).is_empty(), "hooks", "camelCase with 'use' prefix", "the hook"),
        (!find(&["utils", "lib"]).is_empty(), "utils", "camelCase", "the util"),
    ] {
        trials
            .extend(applies.then(|| trial(&["naming_conventions", key], json!([case]), Rule::Naming, mark)));
    }
    for (key, mark) in
        [("interface", "the interface"), ("type_alias", "the type")].into_iter().filter(|_| is_typed)
    {
        trials.push(trial(&["naming_conventions", "types", key], json!(["PascalCase"]), Rule::Naming, mark));
    }
    trials.push(trial(&["code_quality", "max_file_lines"], json!([300, 500, 1000]), Rule::MaxFileLines, ""));
    trials.push(trial(
        &["code_quality", "max_function_lines"],
        json!([100, 200, 400]),
        Rule::MaxFunctionLines,
        "",
    ));
    trials.push(trial(&["code_quality", "max_parameters"], json!([4, 6]), Rule::MaxParameters, ""));
    let has_styles = guard.files().iter().any(|file| kind(file) == Kind::Style);
    for (applies, key, mark) in [
        (has_styles, "forbid_raw_colors", "the raw colour"),
        (manifest.declares("tailwindcss"), "forbid_arbitrary_values", "the arbitrary value"),
    ] {
        if applies {
            trials.push(trial(&["design", key], json!([true]), Rule::DesignToken, mark));
        }
    }
    let typed = ["any", "// @ts-ignore"].into_iter().filter(|_| is_typed);
    for pattern in typed.chain(["console.log", "debugger", "eval("]) {
        let mark = format!("`{pattern}`");
        trials.push(trial(
            &["code_quality", "forbidden_patterns", "-"],
            json!([pattern]),
            Rule::ForbiddenPattern,
            &mark,
        ));
    }
    trials
}
