//! Where and when: layout and timeline.

use super::{Condition, Input};

shapes! {
    pub struct Layout {
        /// Later ones are drawn over earlier ones
        pub objects: Vec<Object>,
        /// Of several for one input, the first that can be done is taken
        pub bindings: Vec<Binding>,
        #[serde(default)]
        pub triggers: Vec<Trigger>,
    }

    pub struct Object {
        pub id: String,
        /// null for every scene
        pub scene: Option<String>,
        pub kind: ObjectKind,
        /// Of its centre, in pixels
        pub x: f64,
        pub y: f64,
        pub width: f64,
        pub height: f64,
        /// A sprite's image, or the icon of a button, counter or bar
        pub image: Option<String>,
        /// The key of its words. A sprite's stand under it
        pub text: Option<String>,
        /// What a counter or a bar shows. On a sprite, it is a badge with the number
        pub resource: Option<String>,
        #[serde(default)]
        pub visible_when: Vec<Condition>,
        pub motion: Option<Motion>,
    }

    #[derive(Copy)]
    pub enum ObjectKind {
        Sprite,
        Button,
        Counter,
        Bar,
        Label,
        Panel,
    }

    #[derive(Copy)]
    pub enum Motion {
        Bob,
        Pulse,
        Sway,
        Spin,
    }

    /// If its action can't be done, nothing else of it happens
    pub struct Binding {
        pub object: String,
        pub on: Input,
        /// The object that a drag ends on
        pub target: Option<String>,
        pub action: Option<String>,
        /// A scene
        pub go_to: Option<String>,
        /// An event of the story, to play
        pub event: Option<String>,
        /// The key of a hint to show
        pub hint: Option<String>,
        pub sound: Option<String>,
    }

    /// Fires once, when its conditions first hold
    pub struct Trigger {
        pub when: Vec<Condition>,
        /// A scene
        pub go_to: Option<String>,
        /// An event of the story, to play
        pub event: Option<String>,
        pub sound: Option<String>,
    }

    pub struct Timeline {
        pub sequences: Vec<Sequence>,
    }

    /// It plays once: when its scene, conditions and time all hold, or when a binding or a trigger names it
    pub struct Sequence {
        /// The event of the story that it shows
        pub event: String,
        /// null for any scene
        pub scene: Option<String>,
        #[serde(default)]
        pub when: Vec<Condition>,
        /// Of play, since the start. null if only a binding or a trigger plays it
        pub after_seconds: Option<f64>,
        pub steps: Vec<Step>,
    }

    pub struct Step {
        pub kind: StepKind,
        /// The key of the words of a say or a toast
        pub text: Option<String>,
        /// Who says them
        pub character: Option<String>,
        pub sound: Option<String>,
    }

    /// A say stops the clock until the player clicks. A toast passes by itself
    #[derive(Copy)]
    pub enum StepKind {
        Say,
        Toast,
        Shake,
        Flash,
    }
}
