//! The counts of a soak, and whether they keep the promise.

use avoidance_core::glam::Vec3;

use super::GeneratedWorld;
use crate::play::judge::Verdict;
use crate::play::{Clause, Failure, Played};
use crate::scene::{Mode, Scene};

/// The share of the free mover's moves that may be stalled.
const STALL_ALLOWANCE: f64 = 1e-5;
/// So that one rare fault does not fail a short soak, shares are taken of this many moves at least.
const MIN_MOVES_FOR_SHARE: u64 = 1_000_000;
/// A character may have one passing fault of each kind in this many moves.
const MOVES_PER_PASSING_FAULT: u64 = 1_000_000;
/// Faults of one kind within this many metres of each other are one spot.
const SPOT_REACH: f32 = 1.0;
/// More spots than this say no more than that something is wrong everywhere.
const MAX_SPOTS: usize = 1_000;

/// Every clause that a soak judges. Each mode is judged by those up to some place in this list.
const CLAUSES: [Clause; 14] = [
    Clause::Inside,
    Clause::Through,
    Clause::Stuck,
    Clause::Path,
    Clause::Stalled,
    Clause::Speed,
    Clause::Backward,
    Clause::Share,
    Clause::Shake,
    Clause::LeftGround,
    Clause::Step,
    Clause::Jump,
    Clause::Hang,
    Clause::Trap,
];
const CLASSIC_CLAUSES: usize = 3;
const FREE_CLAUSES: usize = 6;
/// These may never fail, however long the soak.
const STRICT_CLAUSES: [Clause; 4] = [Clause::Inside, Clause::Through, Clause::Stuck, Clause::Path];

/// A move that went wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// What went wrong, on the last tick of `scene`. After a trap, `scene` goes on with the attempts
    /// to leave it.
    pub failure: Failure,
    /// A scene that fails in the same way, shrunk to few pieces and ticks.
    pub scene: Scene,
    /// The kind of world that it was found in, if that was generated.
    pub world: Option<GeneratedWorld>,
    /// Its index in [`Soaked::spots`], if it is there.
    pub spot: Option<usize>,
}

/// A place of a level at which a clause failed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FaultSpot {
    /// Which.
    pub clause: Clause,
    /// The capsule's lowest point before the first move that failed, in the scene's coordinates.
    pub position: Vec3,
    /// How often it failed within a metre of there.
    pub count: u64,
}

/// What came of a soak. The public counts are of moves.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Soaked {
    /// All moves.
    pub moves: u64,
    /// Those that met a surface, or ended on the ground.
    pub touching: u64,
    /// Those that ended over 1 mm inside.
    pub inside: u64,
    /// Those whose axis crossed a surface.
    pub through: u64,
    /// Those that were stuck, silently or not.
    pub stuck: u64,
    /// Those that made under a tenth of a level motion that was free.
    pub stalled: u64,
    /// The stalled ones that no slope, platform, guarded ledge or classic slip explains. A character
    /// snags only by stalling for several ticks.
    pub snagged: u64,
    /// Those that went farther than asked.
    pub too_fast: u64,
    /// The deepest that a move ended.
    pub max_depth: f64,
    /// The first [`Options::keep`](super::Options::keep) of each kind, and only one of a kind from
    /// each walk.
    pub faults: Vec<Fault>,
    /// The first 1,000 places of all faults, kept or not. Generated worlds have none.
    pub spots: Vec<FaultSpot>,
    /// The first walks, for a picture.
    pub sample: Vec<Played>,
    /// The level and the settings of those walks.
    pub sample_level: Scene,
    mode: Mode,
    tallies: Vec<Tally>,
}

#[derive(Clone, Debug)]
struct Tally {
    clause: Clause,
    world: Option<GeneratedWorld>,
    count: u64,
}

impl Soaked {
    /// Whether the promise held. No move may be inside, through or stuck, or have an unbounded path.
    ///
    /// A character may have no [lasting](Clause::is_lasting) fault, and of each other kind one in a
    /// million moves, counted as a million at least.
    ///
    /// The free mover may never be too fast, and at most 0.001% of its moves may snag. Of a million
    /// moves or more, at most that share may be stalled for any reason.
    pub fn held(&self) -> bool {
        let is_within = |tally: &Tally| self.count(tally.clause) <= self.allowance(tally.clause);
        self.tallies.iter().all(is_within) && !self.stalls_too_often()
    }

    /// The clauses that were judged in the soak's mode.
    pub fn clauses(&self) -> &'static [Clause] {
        match self.mode {
            Mode::Character => &CLAUSES,
            Mode::Free => &CLAUSES[..FREE_CLAUSES],
            Mode::Classic => &CLAUSES[..CLASSIC_CLAUSES],
        }
    }

    /// How often `clause` failed. A character's lasting fault counts once for each episode.
    pub fn count(&self, clause: Clause) -> u64 {
        self.tallies_of(clause).map(|tally| tally.count).sum()
    }

    /// The part of that [`count`](Self::count) which comes from one kind of generated world.
    pub fn count_in(&self, clause: Clause, world: GeneratedWorld) -> u64 {
        let tally = self.tallies_of(clause).find(|it| it.world == Some(world));
        tally.map_or(0, |tally| tally.count)
    }

    pub(super) fn new(mode: Mode) -> Self {
        Self {
            mode,
            ..Self::default()
        }
    }

    pub(super) fn add_move(&mut self, verdict: &Verdict) {
        self.moves += 1;
        self.max_depth = self.max_depth.max(verdict.depth);
        self.stalled += u64::from(verdict.stalled);
        for failure in &verdict.failures {
            match failure.clause {
                Clause::Inside => self.inside += 1,
                Clause::Through => self.through += 1,
                Clause::Stuck => self.stuck += 1,
                Clause::Stalled => self.snagged += 1,
                Clause::Speed => self.too_fast += 1,
                _ => {}
            }
        }
    }

    pub(super) fn add_fault(&mut self, clause: Clause, world: Option<GeneratedWorld>) {
        let mut known = self.tallies.iter_mut();
        match known.find(|it| (it.clause, it.world) == (clause, world)) {
            Some(tally) => tally.count += 1,
            None => self.tallies.push(Tally {
                clause,
                world,
                count: 1,
            }),
        }
    }

    pub(super) fn add_spot(&mut self, clause: Clause, position: Vec3, level: &Scene) {
        match self.spot_at(clause, position, level) {
            Some(known) => self.spots[known].count += 1,
            None if self.spots.len() < MAX_SPOTS => self.spots.push(FaultSpot {
                clause,
                position,
                count: 1,
            }),
            None => {}
        }
    }

    pub(super) fn spot_at(&self, clause: Clause, position: Vec3, level: &Scene) -> Option<usize> {
        let reach = SPOT_REACH * level.length_unit;
        (self.spots.iter())
            .position(|it| it.clause == clause && it.position.distance(position) <= reach)
    }

    pub(super) fn stalls_too_often(&self) -> bool {
        let moves = self.moves.max(MIN_MOVES_FOR_SHARE);
        self.mode == Mode::Free && self.stalled as f64 > STALL_ALLOWANCE * moves as f64
    }

    fn tallies_of(&self, clause: Clause) -> impl Iterator<Item = &Tally> {
        self.tallies.iter().filter(move |it| it.clause == clause)
    }

    fn allowance(&self, clause: Clause) -> u64 {
        let is_strict = clause.is_lasting() || STRICT_CLAUSES.contains(&clause);
        match self.mode {
            Mode::Character if is_strict => 0,
            Mode::Character => self.moves.max(MIN_MOVES_FOR_SHARE) / MOVES_PER_PASSING_FAULT,
            _ if clause == Clause::Stalled => (STALL_ALLOWANCE * self.moves as f64) as u64,
            _ => 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(mode: Mode, moves: u64, faults: &[Clause]) -> bool {
        let mut soaked = Soaked::new(mode);
        soaked.moves = moves;
        for (&clause, &world) in faults.iter().zip(GeneratedWorld::ALL) {
            soaked.add_fault(clause, Some(world));
        }
        soaked.held()
    }

    #[test]
    fn a_character_may_have_one_passing_fault_of_a_kind_in_a_million() {
        use Clause::*;
        for clause in [Speed, Backward, Share, LeftGround, Step, Jump] {
            assert!(holds(Mode::Character, 100, &[clause]));
            assert!(!holds(Mode::Character, 1_999_999, &[clause; 2]));
            assert!(holds(Mode::Character, 2_000_000, &[clause; 2]));
        }
        assert!(holds(Mode::Character, 100, &[Share, Step]));
        for clause in [Inside, Through, Stuck, Path, Stalled, Shake, Hang, Trap] {
            assert!(!holds(Mode::Character, 1_000_000_000, &[clause]));
        }
    }

    #[test]
    fn the_free_mover_may_snag_rarely_and_never_gain_speed() {
        assert!(!holds(Mode::Free, 99_999, &[Clause::Stalled]));
        assert!(holds(Mode::Free, 100_001, &[Clause::Stalled]));
        assert!(!holds(Mode::Free, 1_000_000_000, &[Clause::Speed]));
    }
}
