//! Tells a level's designer where the trouble is.

use std::path::PathBuf;

use avoidance_conformance::play::{Clause, PlayError};
use avoidance_conformance::soak::{FaultSpot, Soaked};

use super::landmarks::Landmarks;
use super::level::Coordinates;
use crate::commands::output::say;
use crate::picture::Mark;
use crate::pits::{Fall, Pit, Pits};

/// A level that is open all over has hundreds, and the first say the most.
const MAX_FALLS: usize = 20;

/// Prints the pits, the falls and then the faults, numbered as the marks that it returns.
pub(super) struct Places {
    coordinates: Coordinates,
    /// The scene's lengths to a metre.
    unit: f32,
    landmarks: Landmarks,
    marks: Vec<Mark>,
}

impl Places {
    pub fn new(coordinates: Coordinates, unit: f32, landmarks: Landmarks) -> Self {
        Self {
            coordinates,
            unit,
            landmarks,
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
        self.list_falls(&found.falls);
        if !found.is_complete {
            say(
                "  The search stopped before the level's end. More --moves make it go on, and --start picks where it begins.",
            );
        }
    }

    fn list_falls(&mut self, falls: &[Fall]) {
        let (remote, near): (Vec<_>, Vec<_>) = falls.iter().partition(|it| it.is_out_of_reach);
        say(format_args!(
            "Places where a player falls out of the level: {}",
            near.len()
        ));
        for fall in near.iter().take(MAX_FALLS) {
            self.list(self.fall(fall), None);
        }
        if near.len() > MAX_FALLS {
            say(format_args!(
                "  Those are the first {MAX_FALLS}. --start keeps to what a player reaches from there."
            ));
        }
        if !remote.is_empty() {
            let count = remote.len();
            say(format_args!(
                "  Not counted: {count} on wall tops or ledges that no larger floor leads to."
            ));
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
        let by = self.landmarks.by(pit.position);
        let words = format!("no way out at {position}{by}, {area}, entered from {entry}");
        Mark::new(pit.position, words, pit.floor.clone())
    }

    fn fall(&self, fall: &Fall) -> Mark {
        let position = self.coordinates.show(fall.position);
        let by = self.landmarks.by(fall.edge[0]);
        let span = (fall.span / self.unit).round().max(1.0);
        let words = format!("falls out at {position}{by}, about {span} m across");
        Mark::fall(fall.position, words, fall.edge.clone())
    }

    fn fault(&self, spot: &FaultSpot) -> Mark {
        let mut words = format!(
            "{} at {}{}",
            symptom(spot.clause),
            self.coordinates.show(spot.position),
            self.landmarks.by(spot.position)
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
