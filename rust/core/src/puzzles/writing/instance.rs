//! An instance.

pub struct Writing {
    pub endings: Vec<Ending>,
}

pub struct Ending {
    pub text: String,
    /// As they are compared.
    pub words: Vec<String>,
}
