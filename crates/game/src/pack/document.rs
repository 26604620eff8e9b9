//! A pack as a document for people, in Markdown.

use frontagent_text::single_spaced;

use crate::Pack;
use crate::outputs::{Action, Amount, Comparison, Condition};

#[derive(Default)]
struct Document(String);

impl Document {
    fn heading(&mut self, level: usize, title: &str) {
        self.0 += &format!("{} {}\n\n", "#".repeat(level), escaped(title));
    }

    fn paragraph(&mut self, label: &str, text: &str) {
        let label = if label.is_empty() { String::new() } else { format!("**{label}.** ") };
        self.0.extend((!text.trim().is_empty()).then(|| format!("{label}{}\n\n", escaped(text))));
    }

    fn list(&mut self, title: &str, items: &[String]) {
        if !items.is_empty() {
            self.heading(3, title);
            self.0.extend(items.iter().map(|item| format!("- {}\n", escaped(item))).chain(["\n".to_owned()]));
        }
    }

    fn table<const N: usize>(&mut self, head: [&str; N], rows: impl Iterator<Item = [String; N]>) {
        let rows: String =
            rows.map(|row| format!("| {} |\n", row.map(|cell| escaped(&cell)).join(" | "))).collect();
        if !rows.is_empty() {
            self.0 += &format!("| {} |\n|{}\n{rows}\n", head.join(" | "), " --- |".repeat(N));
        }
    }
}

impl Pack {
    pub fn document(&self) -> String {
        let mut page = Document::default();
        page.heading(1, self.name().unwrap_or("A game in the making"));
        self.outputs.proposal.iter().for_each(|proposal| page.paragraph("", &proposal.pitch));
        page.paragraph("Brief", &self.meta.brief);
        page.paragraph("Player", &self.meta.persona);
        self.meta.changes.iter().for_each(|change| page.paragraph("Changed", change));
        self.describe_play(&mut page);
        self.describe_world(&mut page);
        self.describe_verdicts(&mut page);
        format!("{}\n", page.0.trim_end())
    }

    fn describe_play(&self, page: &mut Document) {
        if let Some(proposal) = &self.outputs.proposal {
            page.heading(2, "Proposal");
            page.paragraph("Audience", &proposal.audience);
            page.paragraph("Style", &proposal.style);
            page.list("Pillars", &proposal.pillars);
            page.list("To find out in play", &proposal.to_validate);
        }
        if let Some(gameplay) = &self.outputs.gameplay {
            page.heading(2, "Gameplay");
            page.paragraph("Genre", &gameplay.genre);
            page.paragraph("Over a whole game", &gameplay.long_loop);
            page.paragraph("Feedback", &gameplay.feedback);
            page.list("Core loop", &gameplay.core_loop);
            let verbs = gameplay
                .verbs
                .iter()
                .map(|verb| [verb.id.clone(), word(verb.input), verb.description.clone()]);
            page.table(["Verb", "Input", "What it is"], verbs);
        }
        if let Some(economy) = &self.outputs.economy {
            page.heading(2, "Economy");
            let resources = economy.resources.iter().map(|it| {
                let start = it.max.map_or(it.start.to_string(), |max| format!("{} of {max}", it.start));
                [it.id.clone(), word(it.kind), start, it.description.clone()]
            });
            page.table(["Resource", "Kind", "Start", "What it is"], resources);
            let actions = economy
                .actions
                .iter()
                .map(|it| [it.description.clone(), amounts(&it.costs), amounts(&it.gains), terms(it)]);
            page.table(["Action", "Costs", "Gains", "Only"], actions);
        }
        if let Some(design) = &self.outputs.systems {
            page.heading(2, "Systems");
            design
                .systems
                .iter()
                .for_each(|system| page.paragraph("", &format!("{}: {}", system.name, system.description)));
            let timed =
                design.timers.iter().map(|it| [it.action.clone(), format!("every {} s", it.every_seconds)]);
            let triggered = design.triggered.iter().map(|it| [it.action.clone(), conditions(&it.when)]);
            page.table(["Happens by itself", "When"], timed.chain(triggered));
            page.table(
                ["Goal", "Outcome", "When"],
                design
                    .goals
                    .iter()
                    .map(|it| [it.description.clone(), word(it.outcome), conditions(&it.when)]),
            );
            page.table(
                ["Mechanic in code", "What it does"],
                design.mechanics.iter().map(|it| [it.id.clone(), it.description.clone()]),
            );
        }
    }

    fn describe_world(&self, page: &mut Document) {
        if let Some(design) = &self.outputs.scenes {
            page.heading(2, "Scenes");
            let scenes = design.scenes.iter().map(|it| {
                [it.id.clone(), it.description.clone(), it.actions.join(", "), it.exits.join(", ")]
            });
            page.table(["Scene", "What is there", "Actions", "Leads to"], scenes);
        }
        if let Some(ui) = &self.outputs.ui {
            page.heading(2, "Interface");
            page.paragraph("Size", &format!("{} by {}", ui.width, ui.height));
            page.table(
                ["Region", "What it is", "Shows"],
                ui.regions.iter().map(|it| [it.name.clone(), it.description.clone(), it.shows.join(", ")]),
            );
        }
        if let Some(story) = &self.outputs.story {
            page.heading(2, "Story");
            page.paragraph("", &story.world);
            page.paragraph("", &story.synopsis);
            page.table(
                ["Event", "What happens"],
                story.events.iter().map(|it| [it.id.clone(), it.summary.clone()]),
            );
        }
        if let Some(cast) = &self.outputs.cast {
            page.table(
                ["Character", "Role", "Look"],
                cast.characters.iter().map(|it| [it.name.clone(), it.role.clone(), it.look.clone()]),
            );
        }
        if let Some(manifest) = &self.outputs.manifest {
            page.heading(2, "Images");
            let images = manifest
                .images
                .iter()
                .map(|it| [it.id.clone(), format!("{}×{}", it.width, it.height), it.description.clone()]);
            page.table(["Image", "Size", "What it shows"], images);
        }
        if let Some(copy) = &self.outputs.copy {
            page.heading(2, "Texts");
            page.table(["Key", "Text"], copy.texts.iter().map(|it| [it.key.clone(), it.text.clone()]));
        }
    }

    fn describe_verdicts(&self, page: &mut Document) {
        if let Some(evaluation) = &self.meta.evaluation {
            page.heading(2, "A model's evaluation");
            page.paragraph(&format!("{:?}", evaluation.decision), &evaluation.reason);
            page.paragraph("Scores, of 10", &evaluation.scores.to_string());
        }
        if let Some(playtest) = &self.meta.playtest {
            page.heading(2, "The bot's playtest");
            page.paragraph("Result", &playtest.to_string());
            page.list(
                "Findings",
                &playtest.findings.iter().map(|finding| finding.problem.clone()).collect::<Vec<_>>(),
            );
        }
    }
}

fn word(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

fn amounts(amounts: &[Amount]) -> String {
    let one = |Amount { resource, amount, per }: &Amount| {
        format!(
            "{amount} {resource}{}",
            per.as_ref().map(|per| format!(" for each of {per}")).unwrap_or_default()
        )
    };
    amounts.iter().map(one).collect::<Vec<_>>().join(", ")
}

fn conditions(conditions: &[Condition]) -> String {
    let one = |Condition { resource, is, value }: &Condition| {
        format!("{resource} {} {value}", if *is == Comparison::AtLeast { '≥' } else { '≤' })
    };
    conditions.iter().map(one).collect::<Vec<_>>().join(" and ")
}

fn terms(action: &Action) -> String {
    let terms = [
        (!action.requires.is_empty()).then(|| format!("if {}", conditions(&action.requires))),
        action.limit.map(|limit| format!("{limit}×")),
        action
            .cooldown_seconds
            .filter(|seconds| *seconds > 0.0)
            .map(|seconds| format!("once in {seconds} s")),
    ];
    terms.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// On one line, with nothing left that Markdown or HTML would obey.
fn escaped(text: &str) -> String {
    let line = single_spaced(text);
    let needs_escape =
        |at: usize, letter: char| "\\`*[]<>|#~&".contains(letter) || at == 0 && "-+_=".contains(letter);
    line.char_indices()
        .flat_map(|(at, letter)| needs_escape(at, letter).then_some('\\').into_iter().chain([letter]))
        .collect()
}
