//! From a file to a [`Spec`].

use std::path::{Path, PathBuf};

use heck::ToKebabCase;

use crate::limits::MAX_SPEC_BYTES;
use crate::reader::{Reader, convention, items};
use crate::survey::nearest;
use crate::tree::{Node, Yaml};
use crate::{
    ApprovalRule, AssetRules, Boundary, DirectoryRule, Enforcement, FilePattern, Naming, Problem, Quality,
    RULE_NAMES, Spec, SpecError, clean_yaml,
};

/// The newest `spec_version` that this release reads, and that of a spec which names none.
const VERSION: usize = 1;

pub fn is_spec_name(name: &str) -> bool {
    name.eq_ignore_ascii_case("sdd.yaml") || name.eq_ignore_ascii_case("sdd.yml")
}

/// The project's `sdd.yaml` or `sdd.yml`, in any letter case.
pub fn find_spec(project: &Path) -> Option<PathBuf> {
    let files = std::fs::read_dir(project).ok()?.flatten();
    files.filter(|file| file.file_name().to_str().is_some_and(is_spec_name)).map(|file| file.path()).min()
}

impl Spec {
    pub fn load(path: &Path) -> Result<Self, SpecError> {
        let unreadable = |reason: String| SpecError::Unreadable { path: path.to_owned(), reason };
        if path.metadata().is_ok_and(|file| file.len() > MAX_SPEC_BYTES) {
            return Err(unreadable(format!("it is over the limit of {MAX_SPEC_BYTES} bytes")));
        }
        let text = std::fs::read_to_string(path).map_err(|error| unreadable(error.to_string()))?;
        Self::parse(&text).map_err(|problems| SpecError::Invalid { path: path.to_owned(), problems })
    }

    pub fn parse(text: &str) -> Result<Self, Vec<Problem>> {
        let text = clean_yaml(text).map_err(|problem| vec![problem])?;
        let document: Node = serde_saphyr::from_str(&text).map_err(|error| {
            let (line, column) =
                error.location().map_or((1, 1), |at| (at.line() as usize, at.column() as usize));
            vec![Problem { line, column, message: error.without_snippet().to_string() }]
        })?;
        let mut reader = Reader::default();
        let mut spec = Spec::default();
        for root in reader.maps([&document], "the spec") {
            reader.version(root);
            reader.rules(root, &mut spec);
        }
        spec.document = Some(document.value);
        reader.problems.sort_by_key(|problem| problem.line);
        if reader.problems.is_empty() { Ok(spec) } else { Err(reader.problems) }
    }
}

impl Reader {
    fn version(&mut self, root: &Yaml) {
        if let Some((version, node)) = self.count(root, "spec_version").zip(root.under("spec_version").last())
            && version > VERSION
        {
            self.problem(
                node,
                format!("spec_version {version} needs a newer FrontAgent; this one reads {VERSION}"),
            );
        }
    }

    fn rules(&mut self, root: &Yaml, spec: &mut Spec) {
        for stack in self.sections(root, "tech_stack") {
            spec.forbidden_packages.extend(self.texts(stack, "forbidden_packages"));
            spec.required_packages.extend(self.texts(stack, "required_packages"));
        }
        for directories in self.sections(root, "directory_structure") {
            self.directories(directories, &mut spec.directories);
        }
        for entry in root.under("module_boundaries").flat_map(items) {
            spec.boundaries.extend(self.boundaries(entry));
        }
        for conventions in self.sections(root, "naming_conventions") {
            spec.naming = naming(conventions);
        }
        for quality in self.sections(root, "code_quality") {
            spec.quality = self.quality(quality);
        }
        for assets in self.sections(root, "assets_rules") {
            spec.assets = Some(self.assets(assets));
        }
        // An older spec may have this section as a sentence of advice.
        for design in root.under("design").filter(|design| matches!(design.value, Yaml::Map(_))) {
            spec.design.forbid_raw_colors = self.flag(&design.value, "forbid_raw_colors");
            spec.design.forbid_arbitrary_values = self.flag(&design.value, "forbid_arbitrary_values");
        }
        for rules in self.sections(root, "modification_rules") {
            spec.protected.extend(self.globs(rules, "protected_files"));
            spec.protected.extend(self.globs(rules, "protected_directories"));
            for entry in rules.under("require_approval").flat_map(items) {
                spec.require_approval.extend(self.approval_rules(entry));
            }
        }
        for enforcement in self.sections(root, "enforcement") {
            self.enforcement(enforcement, &mut spec.enforcement);
        }
    }

    fn directories(&mut self, directories: &Yaml, rules: &mut Vec<DirectoryRule>) {
        for (name, body) in directories.entries() {
            // Anything else describes the folder in words.
            let Yaml::Map(_) = &body.value else { continue };
            let Some(directory) = self.glob(&name.value, name) else { continue };
            let body = &body.value;
            rules.push(DirectoryRule {
                directory,
                pattern: body.under("pattern").find_map(|node| FilePattern::parse(node.value.text()?)),
                max_lines: self.count(body, "max_lines"),
                max_depth: self.count(body, "max_depth"),
                forbidden: self.texts(body, "forbidden"),
                required_exports: self.texts(body, "required_exports"),
                must_be_pure: self.flag(body, "must_be_pure"),
            });
        }
    }

    fn boundaries(&mut self, entry: &Node) -> Vec<Boundary> {
        let body = &entry.value;
        if body.under("from").flat_map(items).next().is_none() {
            self.problem(entry, "each entry of module_boundaries needs a `from`".to_owned());
        }
        let limits = body.under("can_import").any(|node| !matches!(node.value, Yaml::Empty));
        let can_import = limits.then(|| self.globs(body, "can_import"));
        let cannot_import = self.globs(body, "cannot_import");
        let boundary =
            |from| Boundary { from, can_import: can_import.clone(), cannot_import: cannot_import.clone() };
        self.globs(body, "from").into_iter().map(boundary).collect()
    }

    fn quality(&mut self, quality: &Yaml) -> Quality {
        Quality {
            max_file_lines: self.count(quality, "max_file_lines"),
            max_function_lines: self.count(quality, "max_function_lines"),
            max_parameters: self.count(quality, "max_parameters"),
            require_jsdoc: self.flag(quality, "require_jsdoc"),
            forbidden_patterns: self.texts(quality, "forbidden_patterns"),
        }
    }

    fn assets(&mut self, assets: &Yaml) -> AssetRules {
        let types = self.grouped_texts(assets, "allowed_types");
        let mut allowed_types: Vec<_> =
            types.iter().map(|kind| kind.trim_start_matches(['*', '.']).to_lowercase()).collect();
        allowed_types.sort();
        allowed_types.dedup();
        let nested = || assets.under("naming").find_map(|naming| convention(&naming.value, "convention"));
        AssetRules {
            base_directory: self.globs(assets, "base_directory").pop(),
            allowed_types,
            naming: convention(assets, "naming").or_else(nested),
        }
    }

    fn approval_rules(&mut self, entry: &Node) -> Vec<ApprovalRule> {
        let patterns = match &entry.value {
            Yaml::Text(text) => Vec::from_iter(self.glob(text, entry)),
            map if map.under("pattern").next().is_some() => self.globs(map, "pattern"),
            _ => {
                self.problem(entry, "each entry of require_approval needs a `pattern`".to_owned());
                Vec::new()
            }
        };
        let reason = entry.value.under("reason").find_map(|node| node.value.text()).map(str::to_owned);
        patterns.into_iter().map(|pattern| ApprovalRule { pattern, reason: reason.clone() }).collect()
    }

    fn enforcement(&mut self, section: &Yaml, enforcement: &mut Enforcement) {
        enforcement.exclude.extend(self.globs(section, "exclude"));
        for (name, setting) in self.sections(section, "rules").into_iter().flat_map(Yaml::entries) {
            let rule = name.value.to_kebab_case().trim_start_matches("sdd-").to_owned();
            if !RULE_NAMES.contains(&rule.as_str()) {
                let meant = nearest(&rule, RULE_NAMES).map(|meant| format!("; did you mean `{meant}`?"));
                self.problem(name, format!("there is no rule `{}`{}", name.value, meant.unwrap_or_default()));
            }
            let level = match &setting.value {
                Yaml::Map(_) => setting.value.under("level").next(),
                _ => Some(setting),
            };
            match level.map(|node| (node, node.value.text().map(str::to_lowercase))) {
                Some((_, Some(level))) if level == "warning" || level == "warn" => {
                    enforcement.warnings.push(rule.clone())
                }
                Some((node, level)) if level.as_deref() != Some("error") => {
                    self.problem(
                        node,
                        "a rule's level is `error` or `warning`; to waive it, give it an `exclude` list"
                            .to_owned(),
                    );
                }
                Some(_) => enforcement.errors.push(rule.clone()),
                None => {}
            }
            let excluded = self.globs(&setting.value, "exclude");
            enforcement.excluded_by_rule.extend(excluded.into_iter().map(|pattern| (rule.clone(), pattern)));
        }
    }
}

fn naming(conventions: &Yaml) -> Naming {
    let of_type = |kind| {
        let nested = || conventions.under("types").find_map(|types| convention(&types.value, kind));
        convention(conventions, "types").or_else(nested)
    };
    Naming {
        components: convention(conventions, "components"),
        hooks: convention(conventions, "hooks"),
        utils: convention(conventions, "utils"),
        constants: convention(conventions, "constants"),
        interfaces: of_type("interface"),
        type_aliases: of_type("type_alias"),
        enums: of_type("enum"),
    }
}
