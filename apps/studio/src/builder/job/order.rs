//! From what the user said or chose to what is to be done.

use std::sync::Arc;

use frontagent_core::TaskType;
use frontagent_game::Work;
use frontagent_text::shorten;
use serde::{Deserialize, Serialize};

use super::Job;
use crate::builder::templates;
use crate::config::Offered;
use crate::error::{Answer, Code, no_such};
use crate::limits::{
    MAX_CONSOLE_ERRORS, MAX_FEATURES, MAX_INSTRUCTION_BYTES, MAX_NAME_CHARS, MAX_PROBLEM_BYTES,
};
use crate::text::one_line;
use crate::types::{Card, CardAnswer, CardBody, CardStatus, Feature, Instruction, Mode, Speaker, Target};

const NAMES: [(&str, Speaker); 5] = [
    ("mike", Speaker::Mike),
    ("emma", Speaker::Emma),
    ("bob", Speaker::Bob),
    ("alex", Speaker::Alex),
    ("qa", Speaker::Qa),
];

pub(crate) enum Ask {
    Message(Instruction),
    /// To the card at this position.
    Answer(i64, CardAnswer),
    Review,
    /// The last order once more.
    Retry,
    /// With the user's words, if there are any.
    Game(Work, Option<String>),
}

/// As it is stored.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Order {
    Sharpen { prompt: String },
    ListFeatures { prompt: String },
    Build(Brief),
    Race { brief: Brief, rival: String },
    Review,
    Game(Work),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Brief {
    pub(super) task: String,
    pub(super) kind: TaskType,
    /// They are the user's own words, and the model decides whether to answer or to build.
    #[serde(default)]
    pub(super) may_be_question: bool,
    pub(super) crew: Crew,
    /// The titles of those that QA must try.
    pub(super) features: Vec<String>,
    /// Those that the model is shown first.
    pub(super) files: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Crew {
    /// A plan, made by this role.
    Planner(Speaker),
    /// The tool loop, for Alex alone.
    Solo,
    /// The tool loop, for Emma, Bob and Alex in turn.
    Relay,
}

impl Job {
    /// Stores nothing unless the order stands. `None` if the answer itself was all there was to do.
    pub(super) async fn take_order(
        &self,
        ask: Ask,
        model: Option<String>,
    ) -> Answer<Option<(Order, Arc<Offered>)>> {
        let (studio, db, id) = (&self.studio, &self.studio.db, &self.project.id);
        self.timeline.follow(db.latest_cards(id, 1).await?.first().map_or(0, |card| card.position));
        let mut open = db.open_cards(id).await?;
        let order = match ask {
            Ask::Message(said) => Some(self.order_from(said).await?),
            Ask::Answer(position, answer) => {
                let card = open.extract_if(.., |card| card.position == position).next();
                self.answer(card.ok_or_else(|| no_such("card that waits for an answer"))?, answer).await?
            }
            Ask::Game(work, words) => {
                if let Some(words) = words {
                    self.add_words(fitting(&words)?.to_owned(), None);
                }
                Some(Order::Game(work))
            }
            Ask::Review => Some(Order::Review),
            Ask::Retry => Some(
                serde_json::from_str(&db.last_order(id).await?).map_err(|_| no_such("work to try again"))?,
            ),
        };
        // A question leaves a card that waits as it is.
        let is_aside = match &order {
            Some(Order::Review) => true,
            Some(Order::Build(brief)) => brief.may_be_question || brief.kind == TaskType::Query,
            _ => false,
        };
        let mut work = None;
        if let Some(order) = order {
            let offered = studio.ready_model(&self.account.id, Some(id), model.as_deref()).await?;
            db.set_last_order(id, &serde_json::to_string(&order)?).await?;
            work = Some((order, offered));
        }
        if !is_aside {
            self.pass_over(open).await?;
        }
        self.timeline.store().await?;
        Ok(work)
    }

    /// The user has moved on from these cards, and from the sites of a race.
    pub(super) async fn pass_over(&self, cards: Vec<Card>) -> Answer<()> {
        for card in cards {
            self.timeline.replace(Card { status: CardStatus::Skipped, ..card });
        }
        self.studio.db.drop_sites(&self.project.id, false).await?;
        Ok(())
    }

    async fn order_from(&self, said: Instruction) -> Answer<Order> {
        let (addressed, words) = addressee(fitting(&said.content)?);
        let (head, is_new) = (self.studio.db.version(&self.project.id, None).await?, self.is_new().await?);
        let (mode, is_fix) = (said.mode.unwrap_or(Mode::Team), said.errors.is_some());
        let kind = match (is_fix, is_new) {
            (true, _) => TaskType::Debug,
            (false, true) => TaskType::Create,
            (false, false) => TaskType::Modify,
        };
        let mut brief = Brief {
            kind,
            may_be_question: kind == TaskType::Modify,
            crew: match mode {
                Mode::Agent => Crew::Solo,
                Mode::Agents if addressed.is_none() && !is_fix => Crew::Relay,
                Mode::Agents => Crew::Solo,
                _ => Crew::Planner(Speaker::Alex),
            },
            task: words.clone(),
            features: Vec::new(),
            files: Vec::new(),
        };
        let mut target = said.target;
        if let Some(target) = &mut target {
            Code::BadInput.unless(
                head.files.contains_key(&target.file),
                "the element's file is no longer in the project",
            )?;
            target.label = one_line(&target.label, MAX_NAME_CHARS);
            brief.task += &format!(
                "\n\nThis is about the element {:?}, at {}:{}.",
                target.label, target.file, target.line
            );
            brief.files.push(target.file.clone());
        }
        if let Some(errors) = said.errors {
            let errors = errors
                .iter()
                .take(MAX_CONSOLE_ERRORS)
                .map(|error| format!("\n{}", shorten(error, MAX_PROBLEM_BYTES)));
            brief.task += &format!(
                "\n\n{}{}\n{}",
                include_str!("fix.md"),
                errors.collect::<String>(),
                head.shown.problems
            );
        }
        if is_fix || addressed == Some(Speaker::Qa) {
            brief.features = head.shown.failing_features;
        }
        let order = match addressed {
            Some(Speaker::Mike) => Order::Sharpen { prompt: words },
            Some(Speaker::Emma) => Order::ListFeatures { prompt: words },
            Some(Speaker::Bob) => Order::Build(Brief {
                kind: TaskType::Query,
                may_be_question: false,
                crew: Crew::Planner(Speaker::Bob),
                ..brief
            }),
            Some(Speaker::Qa) => {
                let task = format!("{}\n{}", include_str!("try.md"), brief.task);
                Order::Build(Brief {
                    task,
                    kind: TaskType::Modify,
                    may_be_question: false,
                    crew: Crew::Planner(Speaker::Qa),
                    ..brief
                })
            }
            None if mode == Mode::Team && brief.kind == TaskType::Create => Order::Sharpen { prompt: words },
            None if mode == Mode::Race && !is_fix => {
                Order::Race { brief, rival: self.studio.config().model(said.rival.as_deref())?.name.clone() }
            }
            _ => Order::Build(brief),
        };
        self.add_words(said.content, target);
        Ok(order)
    }

    fn add_words(&self, text: String, target: Option<Target>) {
        self.timeline
            .add(Card { text, ..Card::new(Speaker::User, CardStatus::Done, CardBody::Words { target }) });
    }

    async fn answer(&self, mut card: Card, answer: CardAnswer) -> Answer<Option<Order>> {
        let order = match (&mut card.body, answer) {
            (CardBody::Prompts { picked, .. }, CardAnswer { prompt: Some(prompt), .. }) => {
                Some(Order::ListFeatures { prompt: picked.insert(fitting(&prompt)?.to_owned()).clone() })
            }
            (CardBody::Features { prompt, features }, CardAnswer { features: Some(chosen), .. }) => {
                *features = tidied(chosen)?;
                let kind = if self.is_new().await? { TaskType::Create } else { TaskType::Modify };
                Some(Order::Build(approved(prompt, features, kind)?))
            }
            (CardBody::Race { entries, kept }, CardAnswer { keep: Some(version), .. }) => {
                Code::BadInput.unless(
                    entries.iter().any(|entry| entry.version == version),
                    "keep one of the race's versions",
                )?;
                self.studio.db.set_head(&self.project.id, *kept.insert(version)).await?;
                None
            }
            _ => {
                return Err(
                    Code::BadInput.because("give `prompt` to Mike, `features` to Emma, or `keep` to a race")
                );
            }
        };
        self.timeline.replace(Card { status: CardStatus::Done, ..card });
        Ok(order)
    }

    /// It is still only a placeholder.
    async fn is_new(&self) -> Answer<bool> {
        let version = |number| self.studio.db.version(&self.project.id, number);
        Ok(templates::is_bare(&self.project.template)
            && version(None).await?.files == version(Some(1)).await?.files)
    }
}

fn fitting(text: &str) -> Answer<&str> {
    Code::BadInput.unless(!text.trim().is_empty(), "the message is empty")?;
    Code::TooLarge.unless(
        text.len() <= MAX_INSTRUCTION_BYTES,
        format!("a message takes up to {MAX_INSTRUCTION_BYTES} bytes"),
    )?;
    Ok(text.trim())
}

/// The first role that `@` names, and the message without a name at its start.
fn addressee(text: &str) -> (Option<Speaker>, String) {
    let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || "/_-".contains(letter);
    let mention = text.match_indices(['@', '＠']).find_map(|(at, sign)| {
        let rest = &text[at + sign.len()..];
        let (name, after) = rest.split_at(rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()));
        let (_, speaker) = NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        let after = after.trim_start_matches([',', ':', '，', '：', ' ']);
        (!text[..at].ends_with(is_in_word))
            .then_some((*speaker, if at == 0 && !after.is_empty() { after } else { text }))
    });
    mention.map_or((None, text.to_owned()), |(speaker, words)| (Some(speaker), words.to_owned()))
}

/// Without empty rows. QA tells features apart by their titles.
pub(super) fn tidied(features: Vec<Feature>) -> Answer<Vec<Feature>> {
    Code::TooLarge
        .unless(features.len() <= MAX_FEATURES, format!("a build takes up to {MAX_FEATURES} features"))?;
    let mut tidy: Vec<Feature> = Vec::new();
    for Feature { title, detail, is_wanted } in features {
        let [title, detail] = [title, detail].map(|text| one_line(&text, MAX_INSTRUCTION_BYTES));
        let fits = title.chars().count() <= MAX_NAME_CHARS && detail.len() <= MAX_PROBLEM_BYTES;
        Code::TooLarge.unless(fits, format!("a feature's title takes up to {MAX_NAME_CHARS} characters, and its detail {MAX_PROBLEM_BYTES} bytes"))?;
        Code::BadInput.unless(
            !title.is_empty() || detail.is_empty(),
            format!("the feature {detail:?} needs a title"),
        )?;
        Code::BadInput.unless(
            tidy.iter().all(|other| other.title != title),
            format!("two features are named {title:?}"),
        )?;
        tidy.extend((!title.is_empty()).then_some(Feature { title, detail, is_wanted }));
    }
    Ok(tidy)
}

fn approved(prompt: &str, features: &[Feature], kind: TaskType) -> Answer<Brief> {
    let (wanted, declined): (Vec<_>, Vec<_>) = features.iter().partition(|feature| feature.is_wanted);
    Code::BadInput.unless(!wanted.is_empty(), "tick at least one feature")?;
    let listed = |features: &[&Feature]| -> String {
        features.iter().map(|feature| format!("\n- {}: {}", feature.title, feature.detail)).collect()
    };
    let mut task = format!(
        "{prompt}\n\nThe user has approved these features. Build each, and no other:{}",
        listed(&wanted)
    );
    if !declined.is_empty() {
        task += &format!(
            "\n\nThe user has declined these. Build no part of them, even where the description above asks for it:{}",
            listed(&declined)
        );
    }
    let features = wanted.iter().map(|feature| feature.title.clone()).collect();
    Ok(Brief {
        task,
        kind,
        may_be_question: false,
        crew: Crew::Planner(Speaker::Bob),
        features,
        files: Vec::new(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_is_addressed_only_by_its_own_name() {
        for (text, speaker, words) in [
            ("@Alex, make it red", Some(Speaker::Alex), "make it red"),
            ("＠qa检查一下", Some(Speaker::Qa), "检查一下"),
            ("ask @bob why", Some(Speaker::Bob), "ask @bob why"),
            ("@qa", Some(Speaker::Qa), "@qa"),
            (
                "mail me@bob.com, use @emma/icons, greet @alexander",
                None,
                "mail me@bob.com, use @emma/icons, greet @alexander",
            ),
        ] {
            assert!(addressee(text) == (speaker, words.to_owned()), "{text}");
        }
    }
}
