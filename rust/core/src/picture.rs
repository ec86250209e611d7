//! Boards as labelled boxes, so that a report can draw a puzzle that it knows nothing about.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Red,
    Blue,
    Dark,
    /// Scenery, such as a peg or a river.
    Frame,
    /// A label with no box.
    Text,
}

impl Tone {
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Red => "red",
            Self::Blue => "blue",
            Self::Dark => "dark",
            Self::Frame => "frame",
            Self::Text => "text",
        }
    }
}

/// One unit is a cell that fits a short label, and y runs downwards.
#[derive(Debug, Clone)]
pub struct Shape {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
    pub label: String,
    pub tone: Tone,
}

impl Shape {
    pub fn cell(x: f32, y: f32, label: impl ToString, tone: Tone) -> Self {
        Self { x, y, width: 1.0, height: 1.0, label: label.to_string(), tone }
    }

    /// Cells side by side, each as wide as its label needs.
    pub fn row(cells: impl Iterator<Item = (String, Tone)>) -> Vec<Self> {
        let mut x = 0.0;
        let place = |(label, tone): (String, Tone)| {
            let width = (label.len() as f32 / 3.0).max(1.0);
            let shape = Self::cell(x, 0.0, label, tone).sized(width, 1.0);
            x += width + 0.2;
            shape
        };
        cells.map(place).collect()
    }

    pub fn sized(self, width: f32, height: f32) -> Self {
        Self { width, height, ..self }
    }
}
