//! What is shown and heard: asset_manifest and copywriting.

shapes! {
    pub struct AssetManifest {
        pub images: Vec<Image>,
        #[serde(default)]
        pub sounds: Vec<Sound>,
    }

    pub struct Image {
        pub id: String,
        pub kind: ImageKind,
        /// All that an artist who sees nothing else needs to know
        pub description: String,
        /// In the game's pixels. A background has the game's size
        pub width: u32,
        pub height: u32,
    }

    #[derive(Copy)]
    pub enum ImageKind {
        Background,
        Character,
        Sprite,
        Icon,
    }

    pub struct Sound {
        pub id: String,
        pub wave: Wave,
        /// In hertz, played one after another
        pub notes: Vec<f64>,
        /// For all the notes
        pub seconds: f64,
    }

    #[derive(Copy)]
    pub enum Wave {
        Sine,
        Triangle,
        Square,
        Noise,
    }

    pub struct Copywriting {
        /// Such as en or zh-CN
        pub language: String,
        pub texts: Vec<Text>,
    }

    pub struct Text {
        pub key: String,
        /// {id} stands for a resource's value
        pub text: String,
    }
}
