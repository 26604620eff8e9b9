//! The edges between the tools. Of an edge's two tools, the later has seen the earlier, and is the one at fault.

mod experience;
mod faults;
mod foundation;
mod mapping;
mod preparation;
#[cfg(test)]
mod tests;

use self::faults::Faults;
pub use self::faults::{Checker, Fault};
pub(crate) use self::faults::{colour, is_id};
use crate::Tool::{self, *};
use crate::outputs::Outputs;

/// `None` if an output that it needs is absent.
type Rule = fn(&Outputs, &mut Faults) -> Option<()>;

/// From a tool to itself, it is that output's own rules.
pub struct Edge {
    pub from: Tool,
    pub to: Tool,
    /// When it holds.
    pub condition: &'static str,
    /// `to` runs again whenever `from` changes. Otherwise it does so only if a rule then fails.
    pub(crate) carries_meaning: bool,
    /// Absent where only a model can tell.
    rule: Option<Rule>,
}

const fn by_name(from: Tool, to: Tool, rule: Option<Rule>, condition: &'static str) -> Edge {
    Edge { from, to, condition, carries_meaning: false, rule }
}

const fn by_meaning(from: Tool, to: Tool, rule: Option<Rule>, condition: &'static str) -> Edge {
    Edge { carries_meaning: true, ..by_name(from, to, rule, condition) }
}

#[rustfmt::skip]
pub static EDGES: [Edge; 50] = [
    by_name(Gameplay, Gameplay, Some(foundation::gameplay), "there are verbs, each with an id of its own"),
    by_name(Economy, Economy, Some(foundation::economy), "each resource that is named exists, and each currency has a source and a sink"),
    by_meaning(Gameplay, Economy, Some(foundation::verbs), "the actions carry out the core loop, and use each verb"),
    by_name(SystemDesign, SystemDesign, Some(foundation::systems), "there is a goal that wins, and each timer has a period"),
    by_meaning(Gameplay, SystemDesign, None, "the goals are what the long loop works towards"),
    by_meaning(Economy, SystemDesign, Some(foundation::goals), "each action and resource that is named exists, each action without a verb is set off, and the game can be won"),
    by_name(Proposal, Proposal, Some(foundation::proposal), "there is a name, a style and a palette"),
    by_meaning(Gameplay, Proposal, None, "the pitch promises what is really played"),
    by_name(SceneDesign, SceneDesign, Some(experience::scenes), "each scene that is named exists, and exits lead to all of them"),
    by_name(Gameplay, SceneDesign, None, "the scenes have the things that the verbs act on"),
    by_meaning(Economy, SceneDesign, Some(experience::places), "each of the player's actions has a scene"),
    by_meaning(Proposal, SceneDesign, None, "the scenes belong to the pitch's world"),
    by_name(UiArchitecture, UiArchitecture, Some(experience::ui), "the size is usable, and the theme's text can be read"),
    by_name(Economy, UiArchitecture, Some(experience::shown), "each currency and meter has a place on screen"),
    by_name(Proposal, UiArchitecture, None, "the theme suits the palette"),
    by_name(SceneDesign, UiArchitecture, Some(experience::regions), "each scene that is named exists"),
    by_name(Story, Story, Some(experience::story), "each event has an id of its own"),
    by_name(Economy, Story, None, "the events teach what is really done, at amounts that play comes to"),
    by_meaning(SystemDesign, Story, None, "the events follow the way to the goals"),
    by_meaning(Proposal, Story, None, "the story is the one that the pitch promises"),
    by_name(Character, Character, Some(experience::cast), "each character has an id of its own"),
    by_name(Proposal, Character, None, "each look can be drawn in the palette"),
    by_meaning(Story, Character, Some(experience::speakers), "each character of the story exists, and is as the story tells"),
    by_name(AssetManifest, AssetManifest, Some(preparation::manifest), "each image and sound has an id of its own and a usable size"),
    by_name(Economy, AssetManifest, Some(preparation::icons), "each currency and meter has an icon"),
    by_name(Proposal, AssetManifest, None, "the images suit the style"),
    by_meaning(SceneDesign, AssetManifest, Some(preparation::scenery), "each background and prop has an image that shows it"),
    by_name(UiArchitecture, AssetManifest, Some(preparation::backgrounds), "each background has the game's size"),
    by_meaning(Character, AssetManifest, Some(preparation::portraits), "each character has an image with its look"),
    by_name(Copywriting, Copywriting, Some(preparation::copy), "each text has a key of its own, and the title screen has its texts"),
    by_meaning(Economy, Copywriting, Some(preparation::resource_names), "each currency and meter has a name, and the texts tell the rules truly"),
    by_meaning(SystemDesign, Copywriting, Some(preparation::endings), "each goal has its ending, and the intro says how to win"),
    by_meaning(Proposal, Copywriting, None, "the title is the game's name"),
    by_name(UiArchitecture, Copywriting, Some(preparation::labels), "each text of the interface exists"),
    by_meaning(Story, Copywriting, Some(preparation::lines), "each event has its lines"),
    by_meaning(Character, Copywriting, Some(preparation::character_names), "each character has its name, and speaks as itself"),
    by_name(Layout, Layout, Some(mapping::layout), "each object has what its kind needs, and each binding names objects that exist"),
    by_name(Gameplay, Layout, Some(mapping::inputs), "each action is bound to its verb's input"),
    by_name(Economy, Layout, Some(mapping::counters), "each action and resource that is named exists, and each currency and meter is on screen"),
    by_meaning(SceneDesign, Layout, Some(mapping::scenes), "each scene's actions and exits have a binding in that scene"),
    by_meaning(UiArchitecture, Layout, None, "the objects stand where the regions say"),
    by_name(Story, Layout, Some(mapping::events), "each event that is named exists"),
    by_name(AssetManifest, Layout, Some(mapping::assets), "each image and sound that is named exists"),
    by_name(Copywriting, Layout, Some(mapping::texts), "each text that is named exists"),
    by_name(Economy, Timeline, Some(mapping::cues), "each resource that is named exists, and each condition can come true"),
    by_name(SceneDesign, Timeline, Some(mapping::stages), "each scene that is named exists"),
    by_meaning(Story, Timeline, Some(mapping::sequences), "each event has one sequence, at the point of play that the story gives"),
    by_name(Character, Timeline, Some(mapping::voices), "each character that is named exists"),
    by_name(AssetManifest, Timeline, Some(mapping::jingles), "each sound that is named exists"),
    by_name(Copywriting, Timeline, Some(mapping::speech), "each say and toast has a text that exists"),
];

impl Edge {
    /// There is more to it than its rule can tell.
    pub(crate) fn needs_model(&self) -> bool {
        self.carries_meaning || self.rule.is_none()
    }

    pub(crate) fn fault(
        &self,
        by: Checker,
        problem: String,
        identifiers: Vec<String>,
        suggestion: String,
    ) -> Fault {
        Fault {
            from: self.from,
            to: self.to,
            by,
            problem,
            identifiers,
            suggestion,
            condition: self.condition.to_owned(),
        }
    }
}

impl Outputs {
    /// What the rules find on the edges that lead to `tool`.
    pub(crate) fn faults_of(&self, tool: Tool) -> Vec<Fault> {
        let check = |edge| {
            let mut faults = Faults::on(edge);
            edge.rule.and_then(|rule| rule(self, &mut faults));
            faults.found
        };
        EDGES.iter().filter(|edge| edge.to == tool).flat_map(check).collect()
    }

    /// What the rules find in the whole graph.
    pub fn faults(&self) -> Vec<Fault> {
        let faults_of = |tool| match self.get(tool) {
            Some(_) => self.faults_of(tool),
            None => {
                vec![Fault::of(tool, Checker::Rules, "it has no output", "`frontagent game resume` makes it")]
            }
        };
        Tool::ALL.into_iter().flat_map(faults_of).collect()
    }
}
