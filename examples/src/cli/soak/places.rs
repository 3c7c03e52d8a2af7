//! Tells a level's designer where the trouble is.

use std::path::PathBuf;

use avoidance_conformance::picture::Mark;
use avoidance_conformance::play::{Clause, PlayError};
use avoidance_conformance::soak::{FaultSpot, Pit, Pits, Soaked};

use super::level::Coordinates;
use crate::cli::output::say;

/// Prints the pits and then the faults, numbered as the marks that it returns.
pub(super) struct Places {
    coordinates: Coordinates,
    /// The scene's lengths to a metre.
    unit: f32,
    marks: Vec<Mark>,
}

impl Places {
    pub fn new(coordinates: Coordinates, unit: f32) -> Self {
        Self {
            coordinates,
            unit,
            marks: Vec::new(),
        }
    }

    pub fn into_marks(self) -> Vec<Mark> {
        self.marks
    }

    pub fn list_pits(&mut self, search: &Result<Pits, PlayError>) {
        const TITLE: &str = "Places that a player can enter and not leave";
        let found = match search {
            Ok(found) => found,
            Err(cause) => return say(format_args!("{TITLE}: not searched, since {cause}")),
        };
        let (count, area) = (found.pits.len(), self.square_metres(found.area));
        say(format_args!("{TITLE}: {count}, in {area} of floor"));
        for pit in &found.pits {
            self.list(self.pit(pit), None);
        }
        if !found.is_complete {
            say(
                "  The search stopped before the level's end. More --moves make it go on, and --start picks where it begins.",
            );
        }
    }

    /// `files` has the scene of each of the soak's faults.
    pub fn list_faults(&mut self, soaked: &Soaked, files: &[PathBuf]) {
        if !soaked.spots.is_empty() {
            say(format_args!("Places with faults: {}", soaked.spots.len()));
        }
        for (index, spot) in soaked.spots.iter().enumerate() {
            let fault = soaked.faults.iter().position(|it| it.spot == Some(index));
            self.list(self.fault(spot), fault.map(|number| &files[number]));
        }
    }

    fn list(&mut self, mark: Mark, file: Option<&PathBuf>) {
        let file = file
            .map(|it| format!(": {}", it.display()))
            .unwrap_or_default();
        say(format_args!(
            "{:3}  {}{file}",
            self.marks.len() + 1,
            mark.words
        ));
        self.marks.push(mark);
    }

    fn pit(&self, pit: &Pit) -> Mark {
        let [position, entry] = [pit.position, pit.entry].map(|it| self.coordinates.show(it));
        let area = self.square_metres(pit.area);
        let words = format!("no way out at {position}, {area}, entered from {entry}");
        Mark::new(pit.position, words, pit.floor.clone())
    }

    fn fault(&self, spot: &FaultSpot) -> Mark {
        let mut words = format!(
            "{} at {}",
            symptom(spot.clause),
            self.coordinates.show(spot.position)
        );
        if spot.count > 1 {
            words += &format!(", {} times", spot.count);
        }
        Mark::new(spot.position, words, Vec::new())
    }

    fn square_metres(&self, area: f32) -> String {
        format!("about {} m²", (area / (self.unit * self.unit)).ceil())
    }
}

/// What a player would see where `clause` fails.
fn symptom(clause: Clause) -> &'static str {
    match clause {
        Clause::Inside => "sank into the level",
        Clause::Through => "passed through a surface",
        Clause::Stuck => "got stuck",
        Clause::Path => "took a detour",
        Clause::Stalled => "snagged",
        Clause::Speed => "moved too fast",
        Clause::Backward => "was pushed backward",
        Clause::Share => "was slowed",
        Clause::Shake => "jittered",
        Clause::LeftGround => "lost the ground",
        Clause::Step => "took a step wrongly",
        Clause::Jump => "could not jump",
        Clause::Hang => "hung in the air",
        Clause::Trap => "was wedged",
        _ => "failed",
    }
}
