//! What the fuzz targets share.

use std::sync::LazyLock;

use unseen_core::{Generator, Item};

/// One small item of every puzzle.
pub static ITEMS: LazyLock<Vec<Item>> = LazyLock::new(|| {
    let catalog: Vec<serde_json::Value> = serde_json::from_str(&unseen_core::catalog()).unwrap();
    let item = |puzzle: &serde_json::Value| {
        let name = puzzle["name"].as_str().unwrap();
        let level = puzzle["levels"][0].as_i64().unwrap().max(3);
        Generator::new(name, "fresh", level, "{}", "fuzz").unwrap().draw(0).unwrap()
    };
    catalog.iter().map(item).collect()
});
