//! From what the user said or chose to work that has begun.

use std::sync::Arc;

use frontagent_core::TaskType;
use frontagent_text::shorten;

use super::Job;
use super::features::{approved, tidied};
use super::timeline::Change;
use crate::builder::games::design_of;
use crate::builder::templates;
use crate::config::Offered;
use crate::db::new_id;
use crate::error::{Answer, Reason, Thing, ensure, no_such};
use crate::limits::{
    MAX_CONSOLE_ERRORS, MAX_INSTRUCTION_BYTES, MAX_NAME_CHARS, MAX_PICTURES, MAX_PROBLEM_BYTES,
};
use crate::project_state::{Brief, Crew, Ending, Idea, Order, Phase, ProjectState, Transition, Work};
use crate::text::one_line;
use crate::types::{Card, CardAnswer, CardBody, CardStatus, Instruction, Mode, Speaker, Target};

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
    /// Finish what is unfinished, or else do the last piece of work again.
    Retry,
    /// A new game, with its brief.
    MakeGame(String),
    ChangeGame(String),
    /// Finish what is unfinished, or else the version in use.
    FinishGame,
}

pub(super) enum Next {
    Begin(Order),
    Resume,
}

impl Job {
    /// Stores nothing unless the order stands. Returns `None` if the answer itself was all there was to do.
    pub(super) async fn take_order(
        &self,
        ask: Ask,
        model: Option<String>,
    ) -> Answer<Option<(Work, Arc<Offered>)>> {
        let id = &self.project.id;
        let state = self.db().project_state(id).await?;
        let mut open = self.db().open_cards(id).await?;
        let is_pending =
            !open.is_empty() || state.work.as_ref().is_some_and(|work| work.phase != Phase::Done);
        let next = match ask {
            Ask::Message(said) => Next::Begin(self.order_from(said, is_pending).await?),
            Ask::Answer(position, answer) => {
                let card = open.extract_if(.., |card| card.position == position).next();
                match self.answer(card.ok_or_else(|| no_such(Thing::Card))?, answer, &state).await? {
                    Some(order) => Next::Begin(order),
                    None => return Ok(None),
                }
            }
            Ask::Review => Next::Begin(Order::Review),
            Ask::Retry if !self.is_game() => {
                Next::again(state.to_retry().ok_or_else(|| no_such(Thing::Work))?)
            }
            Ask::MakeGame(brief) => {
                self.add_words(fitting(&brief)?, None, Vec::new());
                Next::Begin(Order::Game(frontagent_game::Work::Resume))
            }
            Ask::ChangeGame(words) => {
                let words = fitting(&words)?;
                self.add_words(words, None, Vec::new());
                let request = Order::Game(frontagent_game::Work::Change(words.to_owned()));
                Next::Begin(if is_pending { triaged(words, request) } else { request })
            }
            Ask::Retry | Ask::FinishGame => match state.to_retry() {
                Some(work) if work.phase != Phase::Done => Next::again(work),
                _ => Next::Begin(Order::Game(frontagent_game::Work::Resume)),
            },
        };
        let offered = self.builder.ready_model(&self.account.id, Some(id), model.as_deref()).await?;
        let order = match &next {
            Next::Begin(order) => Some(order),
            Next::Resume => state.work.as_ref().map(|work| &work.order),
        };
        ensure(
            order.is_none_or(|order| order.pictures().is_empty()) || offered.sees_images(),
            Reason::ModelBlind,
        )?;
        Ok(Some((self.begin(next, open).await?, offered)))
    }

    /// Ends the triage that led here, if one did. Work that is no aside passes over the cards that wait.
    pub(super) async fn begin(&self, next: Next, waiting: Vec<Card>) -> Answer<Work> {
        let is_base_placeholder = self.is_placeholder().await?;
        let mut change = self.timeline.change().await?;
        if change.project.state().running().is_some() {
            change.project.apply(Transition::End(Ending::Done, None))?;
        }
        match next {
            Next::Resume => change.project.apply(Transition::Resume)?,
            Next::Begin(mut order) => {
                // An order that is given again may be older than the app, which it must not replace.
                if let Order::Build(brief) | Order::Race { brief, .. } = &mut order
                    && brief.kind == TaskType::Create
                    && !is_base_placeholder
                {
                    brief.kind = TaskType::Modify;
                }
                if !order.is_aside() {
                    self.pass_over(&mut change, waiting).await?;
                }
                change.project.apply(Transition::Begin { id: new_id(), order, is_base_placeholder })?;
            }
        }
        change.commit().await?.running().cloned().ok_or_else(|| no_such(Thing::Work))
    }

    /// The user has moved on from these cards, and from the sites of a race.
    async fn pass_over(&self, change: &mut Change<'_>, cards: Vec<Card>) -> Answer<()> {
        for card in cards {
            self.timeline.replace(Card { status: CardStatus::Skipped, ..card });
        }
        change.project.drop_unshared_sites().await
    }

    /// While a card waits or work is unfinished, free words go to triage first, so that they throw neither away.
    async fn order_from(&self, said: Instruction, is_pending: bool) -> Answer<Order> {
        let (addressed, words) = addressee(fitting(&said.content)?);
        let head = self.db().version(&self.project.id, None).await?;
        let mode = said.mode.unwrap_or(Mode::Team);
        let is_fix = said.errors.is_some();
        let pictures = said.pictures.unwrap_or_default();
        ensure(pictures.len() <= MAX_PICTURES, Reason::TooManyAttachments { most: MAX_PICTURES })?;
        for hash in &pictures {
            crate::images::ensure_sendable(hash, &self.builder.blobs(&self.project.id).read(hash).await?)?;
        }

        let kind = if is_fix { TaskType::Debug } else { self.kind_of_build().await? };
        let mut brief = Brief {
            kind,
            may_be_question: kind == TaskType::Modify,
            crew: match mode {
                Mode::Agents if addressed.is_none() && !is_fix => Crew::Relay,
                Mode::Agent | Mode::Agents => Crew::Solo,
                _ => Crew::Planner(Speaker::Alex),
            },
            task: words.clone(),
            features: Vec::new(),
            files: Vec::new(),
            pictures: pictures.clone(),
        };
        let mut target = said.target;
        if let Some(target) = &mut target {
            ensure(head.files.contains_key(&target.file), Reason::TargetGone)?;
            target.label = one_line(&target.label, MAX_NAME_CHARS);
            brief.task += &format!(
                "\n\nThis is about the element {:?}, at {}:{}.",
                target.label, target.file, target.line
            );
            brief.files.push(target.file.clone());
        }
        if let Some(errors) = said.errors {
            brief.task += &format!("\n\n{}", include_str!("fix.md"));
            for error in errors.iter().take(MAX_CONSOLE_ERRORS) {
                brief.task += &format!("\n{}", shorten(error, MAX_PROBLEM_BYTES));
            }
            brief.task += &format!("\n{}", head.shown.problems);
        }
        if is_fix || addressed == Some(Speaker::Qa) {
            brief.features = head.shown.failing_features;
        }
        self.add_words(&said.content, target, pictures.clone());

        let idea = Idea { prompt: words.clone(), pictures };
        let order = match addressed {
            Some(Speaker::Mike) => return Ok(Order::Sharpen(idea)),
            Some(Speaker::Emma) => return Ok(Order::ListFeatures(idea)),
            Some(Speaker::Bob) => {
                let question = Brief::question(&brief.task, &idea.pictures, Speaker::Bob);
                return Ok(Order::Build(Brief { files: brief.files, ..question }));
            }
            Some(Speaker::Qa) => {
                return Ok(Order::Build(Brief {
                    task: format!("{}\n{}", include_str!("try.md"), brief.task),
                    kind: TaskType::Modify,
                    may_be_question: false,
                    crew: Crew::Planner(Speaker::Qa),
                    ..brief
                }));
            }
            None if mode == Mode::Team && kind == TaskType::Create => Order::Sharpen(idea),
            None if mode == Mode::Race && !is_fix => {
                let rival = self.builder.platform.config.current().model(said.rival.as_deref())?;
                ensure(brief.pictures.is_empty() || rival.sees_images(), Reason::ModelBlind)?;
                Order::Race { brief, rival: rival.name.clone() }
            }
            _ => Order::Build(brief),
        };
        Ok(if is_pending && !is_fix { triaged(&words, order) } else { order })
    }

    fn add_words(&self, text: &str, target: Option<Target>, pictures: Vec<String>) {
        let card = Card::new(Speaker::User, CardStatus::Done, CardBody::Words { target, pictures });
        self.timeline.add(Card { text: text.to_owned(), ..card });
    }

    /// Returns what is to be done next. The choice of a race's version needs nothing more, and is stored here.
    async fn answer(
        &self,
        mut card: Card,
        answer: CardAnswer,
        state: &ProjectState,
    ) -> Answer<Option<Order>> {
        // The latest work is what made the card.
        let pictures = state.work.iter().flat_map(|work| work.order.pictures()).cloned().collect();
        card.status = CardStatus::Done;
        let order = match (&mut card.body, answer) {
            (CardBody::Prompts { picked, .. }, CardAnswer { prompt: Some(prompt), .. }) => {
                let prompt = fitting(&prompt)?.to_owned();
                *picked = Some(prompt.clone());
                Order::ListFeatures(Idea { prompt, pictures })
            }
            (CardBody::Features { prompt, features }, CardAnswer { features: Some(chosen), .. }) => {
                *features = tidied(chosen)?;
                let idea = Idea { prompt: prompt.clone(), pictures };
                Order::Build(approved(idea, features, self.kind_of_build().await?)?)
            }
            (CardBody::Race { entries, kept }, CardAnswer { keep: Some(version), .. })
                if entries.iter().any(|entry| entry.version == version) =>
            {
                *kept = Some(version);
                let mut change = self.timeline.change().await?;
                self.timeline.replace(card);
                change.project.apply(Transition::Keep(version))?;
                change.project.drop_unshared_sites().await?;
                change.commit().await?;
                return Ok(None);
            }
            _ => return Err(Reason::WrongAnswer.into()),
        };
        self.timeline.replace(card);
        Ok(Some(order))
    }

    async fn kind_of_build(&self) -> Answer<TaskType> {
        Ok(if self.is_placeholder().await? { TaskType::Create } else { TaskType::Modify })
    }

    /// Whether the version in use is a bare template, or a game that can't be played.
    async fn is_placeholder(&self) -> Answer<bool> {
        let id = &self.project.id;
        let files = self.db().version(id, None).await?.files;
        if self.is_game() {
            return Ok(!design_of(&self.builder, id, &files).await?.is_playable);
        }
        Ok(templates::is_bare(&self.project.template) && files == self.db().version(id, Some(1)).await?.files)
    }
}

impl Next {
    pub(super) fn again(work: &Work) -> Self {
        if work.can_go_on() && !work.order.is_aside() {
            Self::Resume
        } else {
            Self::Begin(work.order.clone())
        }
    }
}

fn triaged(words: &str, request: Order) -> Order {
    Order::Triage { words: words.to_owned(), request: Box::new(request) }
}

pub(crate) fn fitting(text: &str) -> Answer<&str> {
    ensure(!text.trim().is_empty(), Reason::EmptyMessage)?;
    ensure(text.len() <= MAX_INSTRUCTION_BYTES, Reason::MessageTooLong { bytes: MAX_INSTRUCTION_BYTES })?;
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
