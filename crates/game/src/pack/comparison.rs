//! Two versions of a design, side by side.

use frontagent_text::unified_diff;
use serde::Serialize;

use crate::{Evaluation, Pack, Playtest, Tool};

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub a: Side,
    pub b: Side,
    /// Only those whose output differs.
    pub tools: Vec<ToolChange>,
}

#[derive(Debug, Serialize)]
pub struct Side {
    pub version: u32,
    pub summary: String,
    pub evaluation: Option<Evaluation>,
    pub playtest: Option<Playtest>,
}

#[derive(Debug, Serialize)]
pub struct ToolChange {
    pub tool: Tool,
    /// Unified, from A to B.
    pub diff: String,
}

pub fn compare(a: &Pack, b: &Pack) -> Comparison {
    let change = |tool| {
        let [old, new] = [a, b]
            .map(|pack| pack.outputs.get(tool).map(|output| format!("{output:#}\n")).unwrap_or_default());
        (old != new).then(|| ToolChange { tool, diff: unified_diff(&old, &new, 2) })
    };
    let side = |pack @ Pack { meta, .. }: &Pack| Side {
        version: meta.version,
        summary: pack.summary().to_owned(),
        evaluation: meta.evaluation.clone(),
        playtest: meta.playtest.clone(),
    };
    Comparison { a: side(a), b: side(b), tools: Tool::ALL.into_iter().filter_map(change).collect() }
}
