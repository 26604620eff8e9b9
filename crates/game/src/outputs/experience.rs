//! Where and with whom: scene_design, ui_architecture, story and character.

shapes! {
    pub struct SceneDesign {
        pub start_scene: String,
        pub scenes: Vec<Scene>,
        #[serde(default)]
        pub lighting: Vec<Lighting>,
    }

    pub struct Scene {
        pub id: String,
        /// What is seen there, and where
        pub description: String,
        /// The id of the image behind it
        pub background: String,
        /// The ids of the images of the things in it
        #[serde(default)]
        pub props: Vec<String>,
        /// What the player can do there
        #[serde(default)]
        pub actions: Vec<String>,
        /// The scenes that the player can go to from there
        #[serde(default)]
        pub exits: Vec<String>,
    }

    pub struct Lighting {
        pub scene: String,
        /// #rrggbb. White leaves the images as they are
        pub ambient: String,
        #[serde(default)]
        pub lights: Vec<Light>,
        #[serde(default)]
        pub effects: Vec<Effect>,
    }

    /// Its place is in fractions of the width and the height, and its radius of the longer side
    pub struct Light {
        pub x: f64,
        pub y: f64,
        pub radius: f64,
        /// #rrggbb
        pub color: String,
        /// 1 is usual
        pub intensity: f64,
    }

    pub struct Effect {
        pub kind: EffectKind,
        /// From 0 to 1
        pub strength: f64,
    }

    #[derive(Copy)]
    pub enum EffectKind {
        Vignette,
        Bloom,
        Pixelate,
        Sepia,
        Scanlines,
        Ripple,
    }

    pub struct UiArchitecture {
        /// 960 with a height of 540, or 540 with 960 for an upright phone
        pub width: u32,
        pub height: u32,
        pub theme: Theme,
        pub regions: Vec<Region>,
    }

    /// Colours as #rrggbb
    pub struct Theme {
        pub panel: String,
        /// On a panel
        pub text: String,
        /// Buttons and bars
        pub accent: String,
        pub on_accent: String,
    }

    /// A part of the interface, such as a top bar or a shop
    pub struct Region {
        pub name: String,
        /// Where it is, and what it is for
        pub description: String,
        /// null for every scene
        pub scene: Option<String>,
        /// The resources that it shows
        #[serde(default)]
        pub shows: Vec<String>,
        /// The keys of its labels and hints
        #[serde(default)]
        pub texts: Vec<String>,
    }

    pub struct Story {
        pub world: String,
        pub synopsis: String,
        pub events: Vec<StoryEvent>,
    }

    pub struct StoryEvent {
        pub id: String,
        /// What happens, and at what point of play
        pub summary: String,
        /// The id of who speaks
        pub character: Option<String>,
    }

    pub struct Cast {
        pub characters: Vec<Character>,
    }

    /// Its image has the same id
    pub struct Character {
        pub id: String,
        pub name: String,
        /// In the story, and in play
        pub role: String,
        pub look: String,
    }
}
