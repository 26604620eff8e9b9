//! What a tool is asked, the first time and for a repair.

use frontagent_llm::Request;
use frontagent_text::shorten;

use crate::ask::request;
use crate::language::Language;
use crate::limits::{MAX_CHECKLIST_FAULTS, MAX_SHOWN_REPLY_BYTES};
use crate::{Fault, Pack, Tool};

pub(super) const ENGINE: &str = include_str!("engine.md");
/// Under a heading for each tool: what it is to do, and in its last paragraph how to repair it.
const GUIDES: &str = include_str!("tools.md");

/// Each preset's name, and the player that it stands for.
pub const PERSONAS: [(&str, &str); 5] = [
    (
        "commuter",
        "Plays on an upright phone with one thumb, for two minutes between stops. Wants a reward at once, and little to read",
    ),
    (
        "cosy",
        "Plays in the evening to unwind. Likes to tend, collect and decorate, likes warm characters, and dislikes time pressure",
    ),
    (
        "child",
        "Is seven, and reads slowly. Likes animals, big bright things to press and much praise, and must never be punished",
    ),
    (
        "strategist",
        "Plays at a desk, and likes to find the best order of upgrades. Wants clear numbers, and real choices",
    ),
    (
        "arcade",
        "Wants a short, tense round against the clock, with strong feedback, and will try again after a loss",
    ),
];

/// The same players, in the same order.
const CHINESE_PERSONAS: [&str; 5] = [
    "在两站之间竖着手机用一根拇指玩两分钟，想马上得到奖励，不想多读字",
    "晚上玩来放松，喜欢照料、收集和装饰，喜欢温暖的角色，不喜欢时间压力",
    "七岁，认字慢，喜欢动物、又大又亮的按钮和很多夸奖，绝不能被惩罚",
    "坐在桌前玩，喜欢找出最佳的升级顺序，想要清楚的数值和真正的取舍",
    "想要一局短而紧张的限时挑战，反馈要强烈，输了会再来一次",
];

/// Returns a preset's words, or else those given.
pub(crate) fn persona_for(given: &str, language: Language) -> &str {
    match PERSONAS.iter().position(|(name, _)| name.eq_ignore_ascii_case(given)) {
        Some(preset) => language.pick(PERSONAS[preset].1, CHINESE_PERSONAS[preset]),
        None => given,
    }
}

impl Pack {
    /// The brief, and the outputs of these tools.
    pub(super) fn shown(&self, tools: impl IntoIterator<Item = Tool>) -> String {
        let mut text = format!("The brief: {}", self.meta.brief);
        text.extend((!self.meta.persona.is_empty()).then(|| format!("\nThe player: {}", self.meta.persona)));
        text.extend(
            self.meta
                .changes
                .iter()
                .map(|change| format!("\nChanged since, which wins over the brief: {change}")),
        );
        text.extend(
            tools.into_iter().filter_map(|tool| Some(format!("\n\n{tool}:\n{}", self.outputs.get(tool)?))),
        );
        text
    }

    /// `unread` is its last reply, if that could not be read, and why.
    pub(super) fn request_for(&self, tool: Tool, unread: Option<&(Fault, String)>) -> Request {
        let (task, repair) = guide(tool);
        let mut prompt = format!("{}\n\nYou write {tool}. {task}", self.shown(tool.inputs()));
        let previous = self.outputs.get(tool).map(|output| output.to_string());
        let previous = previous.or(unread.map(|(_, reply)| shorten(reply, MAX_SHOWN_REPLY_BYTES)));
        if let Some(previous) = &previous {
            let mut faults: Vec<_> = unread.map(|(fault, _)| fault.clone()).into_iter().collect();
            for fault in self
                .meta
                .unfinished
                .get(&tool)
                .into_iter()
                .flatten()
                .cloned()
                .chain(self.outputs.faults_of(tool))
            {
                if faults.len() < MAX_CHECKLIST_FAULTS && !faults.contains(&fault) {
                    faults.push(fault);
                }
            }
            prompt += &format!(
                "\n\nYour previous output:\n{previous}\n\n{}\n{}\n\n{repair}",
                include_str!("repair.md"),
                checklist(&faults)
            );
        }
        let purpose = if previous.is_some() { "redesign" } else { "design" };
        request(purpose, Some(tool.to_string()), &[ENGINE, include_str!("designer.md")].join("\n"), prompt)
    }
}

fn guide(tool: Tool) -> (&'static str, &'static str) {
    let section = GUIDES.split("## ").find_map(|section| section.strip_prefix(&format!("{tool}\n")));
    section.unwrap_or_default().trim().rsplit_once("\n\n").unwrap_or_default()
}

/// By edge.
pub(super) fn checklist(faults: &[Fault]) -> String {
    let for_edge = |faults: &[Fault]| {
        let mut lines = vec![format!("Edge {}", faults[0].edge())];
        for Fault { problem, identifiers, suggestion, .. } in faults {
            lines.push(format!("- Problem: {problem}"));
            lines.extend(
                (!identifiers.is_empty()).then(|| format!("  Must appear: {}", identifiers.join(", "))),
            );
            lines.push(format!("  Suggestion: {suggestion}"));
        }
        format!("{}\nDone when {}.", lines.join("\n"), faults[0].condition)
    };
    faults
        .chunk_by(|a, b| (a.from, a.to, &a.condition) == (b.from, b.to, &b.condition))
        .map(for_edge)
        .collect::<Vec<_>>()
        .join("\n\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tool_has_a_guide_and_comes_after_its_inputs() {
        for tool in Tool::ALL {
            let (task, repair) = guide(tool);
            assert!(!task.is_empty() && repair.starts_with("In a repair"), "{tool}");
            assert!(tool.inputs().all(|input| input < tool), "{tool}");
        }
    }
}
