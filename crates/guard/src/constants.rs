//! The values that a script's constants and exports have, as far as they can be read without running it.

use std::path::{Path, PathBuf};

use oxc::allocator::Allocator;
use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::parser::Parser;
use rustc_hash::FxHashMap;

use crate::Guard;
use crate::limits::{MAX_EVALUATED_FILES, MAX_EVALUATED_VALUES};
use crate::parse::{data_value, imported_name, is_too_nested, source_type, with_stack_for};
use crate::paths::{is_installed, is_script};
use crate::resolve::Target;

#[derive(Debug, Clone, Default)]
pub(crate) enum Value {
    /// A string, a number or a boolean.
    Text(String),
    List(Vec<Value>),
    Object {
        entries: Vec<(String, Value)>,
        /// What is spread into it and is no known object, so that it may have more keys.
        spreads: Vec<Value>,
    },
    /// A call such as `theme('colors')` in a Tailwind config.
    ThemeSection(String),
    /// Something that comes from an installed package, which the file `from` imports.
    Package {
        from: PathBuf,
        specifier: String,
    },
    #[default]
    Unknown,
}

impl Value {
    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn items(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let Self::Object { entries, .. } = self else { return None };
        entries.iter().rfind(|(own, _)| own == key).map(|(_, value)| value)
    }

    /// Returns the entries of an object that can have no others.
    pub(crate) fn whole_entries(&self) -> Option<&[(String, Self)]> {
        match self {
            Self::Object { entries, spreads } if spreads.is_empty() => Some(entries),
            _ => None,
        }
    }

    fn member(&self, key: &str) -> Self {
        match self {
            Self::Package { .. } => self.clone(),
            _ => self.get(key).cloned().unwrap_or_default(),
        }
    }

    fn size(&self) -> usize {
        match self {
            Self::List(items) => 1 + items.iter().map(Self::size).sum::<usize>(),
            Self::Object { entries, .. } => 1 + entries.iter().map(|(_, value)| value.size()).sum::<usize>(),
            _ => 1,
        }
    }
}

impl From<serde_json::Value> for Value {
    fn from(json: serde_json::Value) -> Self {
        match json {
            serde_json::Value::Array(items) => Self::List(items.into_iter().map(Self::from).collect()),
            serde_json::Value::Object(entries) => Self::Object {
                entries: entries.into_iter().map(|(key, value)| (key, value.into())).collect(),
                spreads: Vec::new(),
            },
            serde_json::Value::String(text) => Self::Text(text),
            other => Self::Text(other.to_string()),
        }
    }
}

pub(crate) struct Evaluator<'g> {
    guard: &'g Guard,
    /// Each file's exports, as an object. A file that is being read has none yet, which ends a circle of imports.
    exports: FxHashMap<PathBuf, Value>,
    /// The values of some packages, and of some names that no file declares.
    provided: FxHashMap<String, Value>,
    /// Constants that hold each other could double in size with each line.
    copied_values: usize,
}

impl<'g> Evaluator<'g> {
    pub(crate) fn new(guard: &'g Guard) -> Self {
        Self { guard, exports: FxHashMap::default(), provided: FxHashMap::default(), copied_values: 0 }
    }

    pub(crate) fn provide(&mut self, name: &str, value: Value) {
        self.provided.insert(name.to_owned(), value);
    }

    /// Returns the files that were read.
    pub(crate) fn into_files(self) -> Vec<PathBuf> {
        self.exports.into_keys().collect()
    }

    pub(crate) fn default_export(&mut self, file: &Path) -> Value {
        self.exports_of(file).member("default")
    }

    pub(crate) fn exports_of(&mut self, file: &Path) -> Value {
        if !self.exports.contains_key(file) && self.exports.len() < MAX_EVALUATED_FILES {
            self.exports.insert(file.to_owned(), Value::Unknown);
            let exports = if is_script(&file.to_string_lossy()) {
                self.read(file, |script, program| script.exports(program)).unwrap_or_default()
            } else {
                let data =
                    self.guard.text_of(file).and_then(|text| data_value(&file.to_string_lossy(), &text));
                module_of(data.map(Value::from).unwrap_or_default())
            };
            self.exports.insert(file.to_owned(), exports);
        }
        self.exports.get(file).cloned().unwrap_or_default()
    }

    /// Returns the value of each property in the file that has one of these `keys`, however deep it stands.
    pub(crate) fn properties(&mut self, file: &Path, keys: &[&str]) -> Vec<Value> {
        let found = self.read(file, |script, program| {
            script.exports(program);
            let mut finder = PropertyFinder { script, keys, found: Vec::new() };
            finder.visit_program(program);
            finder.found
        });
        self.exports.entry(file.to_owned()).or_default();
        found.unwrap_or_default()
    }

    fn read<T>(&mut self, file: &Path, work: impl FnOnce(&mut Script<'_, 'g>, &Program) -> T) -> Option<T> {
        let source = self.guard.text_of(file).filter(|source| !is_too_nested(source))?;
        with_stack_for(&source, || {
            let arena = Allocator::default();
            let parsed = Parser::new(&arena, &source, source_type(&file.to_string_lossy())).parse();
            if parsed.panicked {
                return None;
            }
            let mut changes = ChangeFinder(Vec::new());
            changes.visit_program(&parsed.program);
            let mut script =
                Script { evaluator: self, file, names: FxHashMap::default(), changed: changes.0 };
            Some(work(&mut script, &parsed.program))
        })
    }
}

/// Returns the exports of a module that is one value, whose keys can be imported by name too.
fn module_of(value: Value) -> Value {
    let mut entries = value.whole_entries().unwrap_or_default().to_vec();
    entries.push(("default".to_owned(), value));
    Value::Object { entries, spreads: Vec::new() }
}

enum Binding {
    Value(Value),
    /// It is read only if it is used.
    Import {
        specifier: String,
        name: String,
    },
}

struct Script<'s, 'g> {
    evaluator: &'s mut Evaluator<'g>,
    file: &'s Path,
    names: FxHashMap<String, Binding>,
    /// The variables that get a member after they are declared.
    changed: Vec<String>,
}

impl Script<'_, '_> {
    fn exports(&mut self, program: &Program) -> Value {
        let mut entries = Vec::new();
        let mut spreads = Vec::new();
        for statement in &program.body {
            match statement {
                Statement::ImportDeclaration(import) => {
                    for imported in import.specifiers.iter().flatten() {
                        let binding = Binding::Import {
                            specifier: import.source.value.to_string(),
                            name: imported_name(imported).to_owned(),
                        };
                        self.names.insert(imported.local().name.to_string(), binding);
                    }
                }
                Statement::VariableDeclaration(variables) => {
                    self.declare(variables);
                }
                Statement::ExportDeclaration(export) => {
                    if let Declaration::VariableDeclaration(variables) = &export.declaration {
                        for name in self.declare(variables) {
                            entries.push((name.clone(), self.named(&name)));
                        }
                    }
                }
                Statement::ExportNamedDeclaration(export) => {
                    for specifier in &export.specifiers {
                        entries.push((
                            specifier.exported.name().to_string(),
                            self.named(&specifier.local.name()),
                        ));
                    }
                }
                Statement::ExportFromDeclaration(export) => {
                    for specifier in &export.specifiers {
                        let value = self.import(&export.source.value, &specifier.local.name());
                        entries.push((specifier.exported.name().to_string(), value));
                    }
                }
                Statement::ExportAllDeclaration(_) => spreads.push(Value::Unknown),
                Statement::ExportDefaultDeclaration(export) => {
                    let value = export.declaration.as_expression().map(|value| self.value(value));
                    entries.push(("default".to_owned(), value.unwrap_or_default()));
                }
                Statement::ExpressionStatement(statement) => {
                    if let Expression::AssignmentExpression(assignment) = &statement.expression
                        && assignment
                            .left
                            .as_member_expression()
                            .is_some_and(|to| to.is_specific_member_access("module", "exports"))
                    {
                        return module_of(self.value(&assignment.right));
                    }
                }
                _ => {}
            }
        }
        Value::Object { entries, spreads }
    }

    /// Returns the names that it declares.
    fn declare(&mut self, variables: &VariableDeclaration) -> Vec<String> {
        let mut values = Vec::new();
        for variable in &variables.declarations {
            let value = variable.init.as_ref().map(|value| self.value(value)).unwrap_or_default();
            if let BindingPattern::ObjectPattern(pattern) = &variable.id {
                for property in &pattern.properties {
                    if let (Some(key), Some(name)) =
                        (property.key.static_name(), property.value.get_identifier_name())
                    {
                        values.push((name.to_string(), value.member(&key)));
                    }
                }
            } else if let Some(name) = variable.id.get_identifier_name() {
                values.push((name.to_string(), value));
            }
        }
        let names = values.iter().map(|(name, _)| name.clone()).collect();
        for (name, value) in values {
            let value = if self.changed.contains(&name) { Value::Unknown } else { value };
            self.names.insert(name, Binding::Value(value));
        }
        names
    }

    fn named(&mut self, name: &str) -> Value {
        if self.evaluator.copied_values > MAX_EVALUATED_VALUES {
            return Value::Unknown;
        }
        let value = match self.names.get(name) {
            Some(Binding::Value(value)) => value.clone(),
            Some(Binding::Import { specifier, name }) => self.import(&specifier.clone(), &name.clone()),
            None => self.evaluator.provided.get(name).cloned().unwrap_or_default(),
        };
        self.evaluator.copied_values += value.size();
        value
    }

    /// `name` is `*` for the whole module.
    fn import(&mut self, specifier: &str, name: &str) -> Value {
        let module = match self.evaluator.provided.get(specifier.trim_end_matches(".js")) {
            Some(provided) => module_of(provided.clone()),
            None => match self.evaluator.guard.resolve(self.file, specifier) {
                Target::File(file) if !is_installed(&file) => self.evaluator.exports_of(&file),
                Target::Package { .. } => {
                    Value::Package { from: self.file.to_owned(), specifier: specifier.to_owned() }
                }
                _ => Value::Unknown,
            },
        };
        if name == "*" { module } else { module.member(name) }
    }

    fn value(&mut self, expression: &Expression) -> Value {
        match expression.get_inner_expression() {
            Expression::StringLiteral(text) => Value::Text(text.value.to_string()),
            Expression::NumericLiteral(number) => Value::Text(number.value.to_string()),
            Expression::BooleanLiteral(flag) => Value::Text(flag.value.to_string()),
            Expression::TemplateLiteral(template) => {
                Value::Text(template.single_quasi().map(|text| text.to_string()).unwrap_or_default())
            }
            Expression::UnaryExpression(_) | Expression::BinaryExpression(_) => Value::Text(String::new()),
            Expression::Identifier(name) => self.named(&name.name),
            Expression::ObjectExpression(object) => self.object(object),
            Expression::ArrayExpression(list) => self.list(list),
            Expression::CallExpression(call) => self.call(call),
            // A section of a theme may be a function that returns it.
            Expression::ArrowFunctionExpression(arrow) => {
                arrow.body.as_expression().map(|body| self.value(body)).unwrap_or_default()
            }
            other => match other.as_member_expression() {
                Some(member) => match member.static_property_name() {
                    Some(key) => self.value(member.object()).member(key),
                    None => self.computed_member(member),
                },
                None => Value::Unknown,
            },
        }
    }

    fn computed_member(&mut self, member: &MemberExpression) -> Value {
        let MemberExpression::ComputedMemberExpression(member) = member else { return Value::Unknown };
        match self.value(&member.expression) {
            Value::Text(key) => self.value(&member.object).member(&key),
            _ => Value::Unknown,
        }
    }

    fn object(&mut self, object: &ObjectExpression) -> Value {
        let mut entries = Vec::new();
        let mut spreads = Vec::new();
        for property in &object.properties {
            match property {
                ObjectPropertyKind::ObjectProperty(property) => match property.key.static_name() {
                    Some(key) => entries.push((key.into_owned(), self.value(&property.value))),
                    None => spreads.push(Value::Unknown),
                },
                ObjectPropertyKind::SpreadProperty(spread) => match self.value(&spread.argument) {
                    Value::Object { entries: more, spreads: more_spreads } => {
                        entries.extend(more);
                        spreads.extend(more_spreads);
                    }
                    other => spreads.push(other),
                },
            }
        }
        Value::Object { entries, spreads }
    }

    fn list(&mut self, list: &ArrayExpression) -> Value {
        let mut items = Vec::new();
        for element in &list.elements {
            match element {
                ArrayExpressionElement::SpreadElement(spread) => match self.value(&spread.argument) {
                    Value::List(more) => items.extend(more),
                    _ => return Value::Unknown,
                },
                other => items.push(other.as_expression().map(|item| self.value(item)).unwrap_or_default()),
            }
        }
        Value::List(items)
    }

    fn call(&mut self, call: &CallExpression) -> Value {
        let argument = call.arguments.first().and_then(Argument::as_expression);
        let function = call.callee.get_identifier_reference().map(|name| name.name.as_str());
        match (function, argument.map(|argument| self.value(argument))) {
            (Some("require"), Some(Value::Text(specifier))) => {
                let module = self.import(&specifier, "*");
                module.get("default").cloned().unwrap_or(module)
            }
            (Some("theme"), Some(Value::Text(section))) => Value::ThemeSection(section),
            (Some("breakpoints"), Some(screens)) => {
                Value::Object { entries: vec![("screen".to_owned(), screens)], spreads: Vec::new() }
            }
            // A plugin is still that plugin once it has been given its options.
            _ => match self.value(&call.callee) {
                package @ Value::Package { .. } => package,
                _ => Value::Unknown,
            },
        }
    }
}

struct PropertyFinder<'f, 's, 'g> {
    script: &'f mut Script<'s, 'g>,
    keys: &'f [&'f str],
    found: Vec<Value>,
}

impl<'a> Visit<'a> for PropertyFinder<'_, '_, '_> {
    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        if it.key.static_name().is_some_and(|key| self.keys.contains(&&*key)) {
            self.found.push(self.script.value(&it.value));
        } else {
            walk::walk_object_property(self, it);
        }
    }
}

struct ChangeFinder(Vec<String>);

impl ChangeFinder {
    fn add(&mut self, mut object: &Expression) {
        while let Some(member) = object.as_member_expression() {
            object = member.object();
        }
        self.0.extend(object.get_identifier_reference().map(|name| name.name.to_string()));
    }
}

impl<'a> Visit<'a> for ChangeFinder {
    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        match it.left.as_member_expression() {
            Some(member) => self.add(member.object()),
            None => self.0.extend(it.left.get_identifier_name().map(str::to_owned)),
        }
        walk::walk_assignment_expression(self, it);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        if it.callee.is_specific_member_access("Object", "assign")
            && let Some(object) = it.arguments.first().and_then(Argument::as_expression)
        {
            self.add(object);
        } else if let Some(member) = it.callee.as_member_expression()
            && member.static_property_name() == Some("push")
        {
            self.add(member.object());
        }
        walk::walk_call_expression(self, it);
    }
}
