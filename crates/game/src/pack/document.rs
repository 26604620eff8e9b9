//! A pack as a document for people, in Markdown.

use frontagent_text::single_spaced;

use super::chinese::{in_chinese, playtest_in_chinese};
use crate::Pack;
use crate::language::Language;
use crate::outputs::{Action, Amount, Comparison, Condition};

/// Its methods take headings and labels in English, and write them in its language.
struct Document {
    text: String,
    language: Language,
}

impl Document {
    fn label<'a>(&self, english: &'a str) -> &'a str {
        self.language.pick(english, in_chinese(english))
    }

    /// Returns the name of one of a pack's fixed choices, such as a kind of input.
    fn choice(&self, value: impl std::fmt::Debug) -> String {
        self.label(&format!("{value:?}").to_lowercase()).to_owned()
    }

    fn heading(&mut self, level: usize, title: &str) {
        self.text += &format!("{} {}\n\n", "#".repeat(level), self.label(title));
    }

    fn paragraph(&mut self, label: &str, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        if !label.is_empty() {
            self.text += &format!("**{}{}** ", self.label(label), self.language.pick(".", "："));
        }
        self.text += &format!("{}\n\n", escaped(text));
    }

    fn list(&mut self, title: &str, items: &[String]) {
        if !items.is_empty() {
            self.heading(3, title);
            self.text.extend(items.iter().map(|item| format!("- {}\n", escaped(item))));
            self.text.push('\n');
        }
    }

    fn table<const N: usize>(&mut self, head: [&str; N], rows: Vec<[String; N]>) {
        if rows.is_empty() {
            return;
        }
        let head = head.map(|title| self.label(title));
        self.text += &format!("| {} |\n|{}\n", head.join(" | "), " --- |".repeat(N));
        for row in rows {
            self.text += &format!("| {} |\n", row.map(|cell| escaped(&cell)).join(" | "));
        }
        self.text.push('\n');
    }
}

impl Pack {
    pub fn document(&self) -> String {
        let mut page = Document { text: String::new(), language: Language::of(&self.meta.brief) };
        page.text = format!("# {}\n\n", escaped(self.name().unwrap_or(page.label("A game in the making"))));
        if let Some(proposal) = &self.outputs.proposal {
            page.paragraph("", &proposal.pitch);
        }
        page.paragraph("Brief", &self.meta.brief);
        page.paragraph("Player", &self.meta.persona);
        for change in &self.meta.changes {
            page.paragraph("Changed", change);
        }
        self.describe_play(&mut page);
        self.describe_world(&mut page);
        self.describe_verdicts(&mut page);
        format!("{}\n", page.text.trim_end())
    }

    fn describe_play(&self, page: &mut Document) {
        let language = page.language;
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
                .map(|verb| [verb.id.clone(), page.choice(verb.input), verb.description.clone()]);
            page.table(["Verb", "Input", "What it is"], verbs.collect());
        }
        if let Some(economy) = &self.outputs.economy {
            page.heading(2, "Economy");
            let resources = economy.resources.iter().map(|it| {
                let start = match it.max {
                    Some(max) => format!("{} {} {max}", it.start, language.pick("of", "/")),
                    None => it.start.to_string(),
                };
                [it.id.clone(), page.choice(it.kind), start, it.description.clone()]
            });
            page.table(["Resource", "Kind", "Start", "What it is"], resources.collect());
            let actions = economy.actions.iter().map(|it| {
                let [costs, gains] = [&it.costs, &it.gains].map(|list| amounts(list, language));
                [it.description.clone(), costs, gains, terms(it, language)]
            });
            page.table(["Action", "Costs", "Gains", "Only"], actions.collect());
        }
        if let Some(design) = &self.outputs.systems {
            page.heading(2, "Systems");
            for system in &design.systems {
                page.paragraph("", &format!("{}: {}", system.name, system.description));
            }
            let timed = design.timers.iter().map(|it| {
                let seconds = it.every_seconds;
                [it.action.clone(), language.pick(format!("every {seconds} s"), format!("每 {seconds} 秒"))]
            });
            let triggered =
                design.triggered.iter().map(|it| [it.action.clone(), conditions(&it.when, language)]);
            page.table(["Happens by itself", "When"], timed.chain(triggered).collect());
            let goals = design
                .goals
                .iter()
                .map(|it| [it.description.clone(), page.choice(it.outcome), conditions(&it.when, language)]);
            page.table(["Goal", "Outcome", "When"], goals.collect());
            let mechanics = design.mechanics.iter().map(|it| [it.id.clone(), it.description.clone()]);
            page.table(["Mechanic in code", "What it does"], mechanics.collect());
        }
    }

    fn describe_world(&self, page: &mut Document) {
        if let Some(design) = &self.outputs.scenes {
            page.heading(2, "Scenes");
            let scenes = design.scenes.iter().map(|it| {
                [it.id.clone(), it.description.clone(), it.actions.join(", "), it.exits.join(", ")]
            });
            page.table(["Scene", "What is there", "Actions", "Leads to"], scenes.collect());
        }
        if let Some(ui) = &self.outputs.ui {
            page.heading(2, "Interface");
            page.paragraph("Size", &format!("{} {} {}", ui.width, page.language.pick("by", "×"), ui.height));
            let regions =
                ui.regions.iter().map(|it| [it.name.clone(), it.description.clone(), it.shows.join(", ")]);
            page.table(["Region", "What it is", "Shows"], regions.collect());
        }
        if let Some(story) = &self.outputs.story {
            page.heading(2, "Story");
            page.paragraph("", &story.world);
            page.paragraph("", &story.synopsis);
            let events = story.events.iter().map(|it| [it.id.clone(), it.summary.clone()]);
            page.table(["Event", "What happens"], events.collect());
        }
        if let Some(cast) = &self.outputs.cast {
            let characters =
                cast.characters.iter().map(|it| [it.name.clone(), it.role.clone(), it.look.clone()]);
            page.table(["Character", "Role", "Look"], characters.collect());
        }
        if let Some(manifest) = &self.outputs.manifest {
            page.heading(2, "Images");
            let images = manifest
                .images
                .iter()
                .map(|it| [it.id.clone(), format!("{}×{}", it.width, it.height), it.description.clone()]);
            page.table(["Image", "Size", "What it shows"], images.collect());
        }
        if let Some(copy) = &self.outputs.copy {
            page.heading(2, "Texts");
            let texts = copy.texts.iter().map(|it| [it.key.clone(), it.text.clone()]);
            page.table(["Key", "Text"], texts.collect());
        }
    }

    fn describe_verdicts(&self, page: &mut Document) {
        if let Some(evaluation) = &self.meta.evaluation {
            page.heading(2, "A model's evaluation");
            page.paragraph(&format!("{:?}", evaluation.decision), &evaluation.reason);
            let scores =
                evaluation.scores.named().map(|(name, score)| format!("{} {score}", page.label(name)));
            page.paragraph("Scores, of 10", &scores.join(", "));
        }
        if let Some(playtest) = &self.meta.playtest {
            page.heading(2, "The bot's playtest");
            page.paragraph(
                "Result",
                &page.language.pick(playtest.to_string(), playtest_in_chinese(playtest)),
            );
            let findings: Vec<_> = playtest.findings.iter().map(|finding| finding.problem.clone()).collect();
            page.list("Findings", &findings);
        }
    }
}

fn amounts(amounts: &[Amount], language: Language) -> String {
    let one = |Amount { resource, amount, per }: &Amount| match per {
        Some(per) => language.pick(
            format!("{amount} {resource} for each of {per}"),
            format!("每个 {per} 得 {amount} {resource}"),
        ),
        None => format!("{amount} {resource}"),
    };
    amounts.iter().map(one).collect::<Vec<_>>().join(", ")
}

fn conditions(conditions: &[Condition], language: Language) -> String {
    let one = |Condition { resource, is, value }: &Condition| {
        format!("{resource} {} {value}", if *is == Comparison::AtLeast { '≥' } else { '≤' })
    };
    conditions.iter().map(one).collect::<Vec<_>>().join(language.pick(" and ", " 且 "))
}

fn terms(action: &Action, language: Language) -> String {
    let mut terms = Vec::new();
    if !action.requires.is_empty() {
        terms.push(format!("{} {}", language.pick("if", "当"), conditions(&action.requires, language)));
    }
    if let Some(limit) = action.limit {
        terms.push(format!("{limit}×"));
    }
    if let Some(seconds) = action.cooldown_seconds
        && seconds > 0.0
    {
        terms.push(language.pick(format!("once in {seconds} s"), format!("每 {seconds} 秒一次")));
    }
    terms.join(", ")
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
