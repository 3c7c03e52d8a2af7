//! Lets a scene file write its fixed words, such as `"character"`, in any letter case.

use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};
use toml::de::{DeTable, DeValue};

use super::{Action, Footing, Mode, ResizeFrom, Standing};
use crate::Ability;

/// Rewrites each such word as its type spells it. Names and paths stay as they are, and so does a
/// word that is unknown, for the error to quote.
pub(super) fn normalize(table: &mut DeTable) {
    for (key, value) in table.iter_mut() {
        normalize_value(key.get_ref(), value.get_mut());
    }
}

fn normalize_value(key: &str, value: &mut DeValue) {
    match value {
        DeValue::Table(table) => normalize(table),
        DeValue::Array(items) => {
            (items.iter_mut()).for_each(|item| normalize_value(key, item.get_mut()))
        }
        DeValue::String(word) => {
            if let Some(spelling) = spelling(key, word) {
                *word = spelling.into();
            }
        }
        _ => {}
    }
}

fn spelling(key: &str, word: &str) -> Option<String> {
    match key {
        "shape" => Some(word.to_lowercase()),
        "mode" => variant::<Mode>(word),
        "needs" => variant::<Ability>(word),
        "action" => variant::<Action>(word),
        "resize_from" => variant::<ResizeFrom>(word),
        "status" => variant::<Standing>(word),
        "ground" => variant::<Footing>(word),
        _ => None,
    }
}

/// Also takes a variant as Rust spells it, such as `DeepOverlaps`.
fn variant<T: DeserializeOwned>(word: &str) -> Option<String> {
    let parts = word.char_indices().flat_map(|(index, letter)| {
        let joint = (index > 0 && letter.is_uppercase()).then_some('_');
        joint.into_iter().chain([letter])
    });
    let spellings = [word.to_lowercase(), String::from_iter(parts).to_lowercase()];
    (spellings.into_iter()).find(|it| T::deserialize(StrDeserializer::<Error>::new(it)).is_ok())
}
