//! What is played: gameplay, economy, system_design and proposal.

shapes! {
    pub struct Gameplay {
        pub genre: String,
        /// What the player does every few seconds, step by step
        pub core_loop: Vec<String>,
        /// What the player works towards over the whole game
        pub long_loop: String,
        pub verbs: Vec<Verb>,
        /// How and how often the player is rewarded
        pub feedback: String,
    }

    /// One thing that the player can do
    pub struct Verb {
        pub id: String,
        pub input: Input,
        pub description: String,
    }

    #[derive(Copy)]
    pub enum Input {
        Click,
        Drag,
        Hover,
    }

    pub struct Economy {
        pub resources: Vec<Resource>,
        pub actions: Vec<Action>,
    }

    /// A whole number that stays between 0 and its max
    pub struct Resource {
        pub id: String,
        pub description: String,
        pub kind: ResourceKind,
        pub start: u32,
        pub max: Option<u32>,
    }

    /// A currency is earned, spent and shown. A meter, such as a score, health or time left, is shown and need not be spent. A flag is hidden state
    #[derive(Copy)]
    pub enum ResourceKind {
        Currency,
        Meter,
        Flag,
    }

    /// It can be done when its conditions hold and all its costs can be paid. One with no verb and no gains, such as damage, takes what is left
    pub struct Action {
        pub id: String,
        pub description: String,
        /// The verb by which the player does it. null for one that a timer or a trigger does
        pub verb: Option<String>,
        #[serde(default)]
        pub costs: Vec<Amount>,
        #[serde(default)]
        pub gains: Vec<Amount>,
        #[serde(default)]
        pub requires: Vec<Condition>,
        /// Times that it can be done in a game
        pub limit: Option<u32>,
        pub cooldown_seconds: Option<f64>,
    }

    pub struct Amount {
        pub resource: String,
        pub amount: u32,
        /// A resource by whose value the amount is multiplied
        pub per: Option<String>,
    }

    pub struct Condition {
        pub resource: String,
        pub is: Comparison,
        pub value: u32,
    }

    #[derive(Copy)]
    pub enum Comparison {
        AtLeast,
        AtMost,
    }

    pub struct SystemDesign {
        pub systems: Vec<System>,
        #[serde(default)]
        pub timers: Vec<Timer>,
        #[serde(default)]
        pub triggered: Vec<Triggered>,
        pub goals: Vec<Goal>,
        /// What needs code of its own. The game must be winnable without these. Usually none
        #[serde(default)]
        pub mechanics: Vec<Mechanic>,
    }

    pub struct System {
        pub name: String,
        pub description: String,
        pub actions: Vec<String>,
    }

    /// Tries its action again and again, in every scene
    pub struct Timer {
        pub action: String,
        pub every_seconds: f64,
    }

    /// Does its action once, when its conditions first hold and the action can be done
    pub struct Triggered {
        pub action: String,
        pub when: Vec<Condition>,
    }

    /// Ends the game when all its conditions hold. The first in the list counts
    pub struct Goal {
        pub id: String,
        pub outcome: Outcome,
        pub description: String,
        pub when: Vec<Condition>,
    }

    #[derive(Copy)]
    pub enum Outcome {
        Win,
        Loss,
    }

    pub struct Mechanic {
        pub id: String,
        pub description: String,
    }

    pub struct Proposal {
        pub name: String,
        pub pitch: String,
        /// Who it is for, and why it suits them
        pub audience: String,
        pub pillars: Vec<String>,
        /// What a first playtest must find out
        pub to_validate: Vec<String>,
        /// The one art style of every image, in a sentence
        pub style: String,
        /// 6 to 12 colours as #rrggbb, from which every image is made
        pub palette: Vec<String>,
    }
}
