//! A design pack. Each key of a tool's output is stored once, in the runtime config that needs it or else in
//! the tool's notes, so nothing in a pack can fall out of step with an edit.

mod chinese;
mod comparison;
mod document;
mod homes;

use std::collections::{BTreeMap, BTreeSet};

use frontagent_core::Error;
use frontagent_mcp_kit::file::content_hash;
use frontagent_text::without_bom;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use self::comparison::{Comparison, Side, ToolChange, compare};
use self::homes::{HOMES, Home};
use crate::design::persona_for;
use crate::folder::Files;
use crate::language::Language;
use crate::limits::MAX_BRIEF_BYTES;
use crate::{Evaluation, Fault, Outputs, Playtest, Source, Tool};

pub(crate) const META: &str = "pack.json";
const FORMAT: u64 = 1;

#[derive(Debug, Clone, Default)]
pub struct Pack {
    pub(crate) meta: Meta,
    pub outputs: Outputs,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Meta {
    format: u64,
    pub(crate) version: u32,
    pub(crate) brief: String,
    pub(crate) persona: String,
    /// What the user has asked for since, in order.
    pub(crate) changes: Vec<String>,
    /// The tools that must run, each with its checklist. Resuming is running these.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) unfinished: BTreeMap<Tool, Vec<Fault>>,
    /// Those whose latest output no model has checked.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) unchecked: BTreeSet<Tool>,
    pub(crate) evaluation: Option<Evaluation>,
    pub(crate) playtest: Option<Playtest>,
    /// A hash of the outputs that the playtest is of.
    #[serde(skip_serializing_if = "String::is_empty")]
    played: String,
    /// By id.
    pub(crate) images: BTreeMap<String, Origin>,
    /// By id, the description that each was written from.
    pub(crate) mechanics: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Origin {
    pub(crate) source: Source,
    /// A hash of what was asked for.
    pub(crate) made_for: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) problems: Vec<String>,
}

impl Pack {
    /// `persona` is a preset's name, any words, or empty.
    pub(crate) fn new(brief: &str, persona: &str) -> Result<Self, Error> {
        let brief = fitting("brief", brief)?.to_owned();
        let persona = if persona.trim().is_empty() {
            String::new()
        } else {
            persona_for(fitting("persona", persona)?, Language::of(&brief)).to_owned()
        };
        let unfinished = Tool::ALL.map(|tool| (tool, Vec::new())).into();
        Ok(Self {
            meta: Meta { version: 1, brief, persona, unfinished, ..Meta::default() },
            ..Self::default()
        })
    }

    /// `file` gives the bytes at a path of the pack, if there are any.
    pub fn read(file: impl Fn(&str) -> Result<Option<Vec<u8>>, Error>) -> Result<Self, Error> {
        let object_at = |path: &str| {
            let parse = |bytes: Vec<u8>| {
                let text = str::from_utf8(&bytes).map_err(|_| invalid(path, "it is not saved as UTF-8"))?;
                serde_json::from_str(without_bom(text)).map_err(|error| invalid(path, error))
            };
            file(path)?.map(parse).transpose()
        };
        let meta: Map<_, _> =
            object_at(META)?.ok_or_else(|| Error::Input(format!("the pack has no {META}")))?;
        if meta.get("format").and_then(Value::as_u64) > Some(FORMAT) {
            return Err(Error::Input(
                "this pack was made by a newer FrontAgent. Upgrade to open it".to_owned(),
            ));
        }
        let meta: Meta =
            serde_path_to_error::deserialize(Value::Object(meta)).map_err(|error| invalid(META, error))?;
        let mut given: BTreeMap<Tool, Map<_, _>> = BTreeMap::new();
        for home in &HOMES {
            for (key, value) in
                object_at(home.path)?.into_iter().flatten().filter(|(key, _)| key != "$schema")
            {
                let unknown =
                    || invalid(home.path, format!("unknown field `{key}`, expected {}", home.key_list()));
                given.entry(home.owner_of(&key).ok_or_else(unknown)?).or_default().insert(key, value);
            }
        }
        let mut outputs = Outputs::default();
        for (tool, fields) in given {
            // A crash can leave half of an output, which is then made again.
            let is_unwritten = meta.unfinished.get(&tool).is_some_and(Vec::is_empty);
            if let Err(error) = outputs.set(tool, fields.into())
                && !is_unwritten
            {
                return Err(invalid(&Home::named_in(tool, &error), error));
            }
        }
        let mut pack = Self { meta, outputs };
        if pack.meta.played != pack.outputs_hash() {
            pack.meta.playtest = None;
        }
        Ok(pack)
    }

    pub(crate) fn record(&mut self, playtest: Playtest) {
        (self.meta.playtest, self.meta.played) = (Some(playtest), self.outputs_hash());
    }

    pub(crate) fn outputs_hash(&self) -> String {
        let outputs = json!(Tool::ALL.map(|tool| self.outputs.get(tool)));
        content_hash(outputs.to_string().as_bytes())[..16].to_owned()
    }

    /// All but its images and sounds.
    pub(crate) fn files(&self) -> Files {
        let outputs: BTreeMap<_, _> =
            Tool::ALL.into_iter().filter_map(|tool| Some((tool, self.outputs.get(tool)?))).collect();
        let text = |value: Value| format!("{value:#}\n").into_bytes();
        let mut files = Files::from([("DESIGN.md".to_owned(), self.document().into_bytes())]);
        for home in &HOMES {
            let mut fields: Map<_, _> = home
                .keys()
                .filter_map(|(tool, key)| Some((key.to_owned(), outputs.get(&tool)?.get(key)?.clone())))
                .collect();
            if !fields.is_empty() {
                fields.shift_insert(0, "$schema".to_owned(), json!(format!("../{}", home.schema_path())));
                files.extend([
                    (home.path.to_owned(), text(fields.into())),
                    (home.schema_path(), text(home.schema().clone())),
                ]);
            }
        }
        files.insert(META.to_owned(), text(json!(Meta { format: FORMAT, ..self.meta.clone() })));
        files
    }

    pub fn version(&self) -> u32 {
        self.meta.version
    }

    /// The change that made this version, or else the brief.
    pub fn summary(&self) -> &str {
        self.meta.changes.last().unwrap_or(&self.meta.brief)
    }

    pub fn name(&self) -> Option<&str> {
        Some(&self.outputs.proposal.as_ref()?.name)
    }

    pub fn evaluation(&self) -> Option<&Evaluation> {
        self.meta.evaluation.as_ref()
    }

    pub fn playtest(&self) -> Option<&Playtest> {
        self.meta.playtest.as_ref()
    }

    /// The files that hold this tool's output.
    pub fn files_of(tool: Tool) -> Vec<&'static str> {
        HOMES
            .iter()
            .filter(|home| home.keys().any(|(owner, _)| owner == tool))
            .map(|home| home.path)
            .collect()
    }
}

/// One of the files that hold the tools' outputs, which people edit.
pub(crate) fn is_output(path: &str) -> bool {
    HOMES.iter().any(|home| home.path == path)
}

fn invalid(path: &str, error: impl std::fmt::Display) -> Error {
    Error::Input(format!("{path} is not valid: {error}"))
}

/// The user's words, trimmed.
pub(crate) fn fitting<'a>(what: &str, text: &'a str) -> Result<&'a str, Error> {
    match text.trim() {
        "" => Err(Error::Input(format!("the {what} is empty"))),
        text if text.len() > MAX_BRIEF_BYTES => {
            Err(Error::Input(format!("the {what} is over {MAX_BRIEF_BYTES} bytes")))
        }
        text => Ok(text),
    }
}
