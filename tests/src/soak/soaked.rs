//! The counts of a soak, and whether they keep the promise.

use avoidance_core::glam::Vec3;

use super::{GeneratedWorld, Rates};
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

/// How many of [`Clause::SOAKED`], from the first, judge the other modes.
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
    /// Those that the motor drove.
    pub driven: u64,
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
    /// How often a character was airborne for at most 0.2 s, with no jump, and came down within `snap`
    /// of the height that it had left. That is no fault.
    pub brief_losses: u64,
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
    /// For each of [`Clause::SOAKED`].
    judged: [u64; Clause::SOAKED.len()],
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

    /// Whether a character's faults are within `rates`, in place of the rule of [`held`](Self::held).
    /// A short soak counts as a million moves.
    pub fn is_within(&self, rates: &Rates) -> bool {
        let millions = self.moves.max(MIN_MOVES_FOR_SHARE) as f64 / 1e6;
        let is_within = |count: u64, rate: f64| count as f64 <= rate * millions;
        self.sum(|clause| !clause.is_of_feel()) == 0
            && is_within(self.snags(), rates.snags)
            && is_within(self.others(), rates.others)
            && is_within(self.brief_losses, rates.losses)
    }

    /// The snags and shakes, as [`Rates::snags`] limits them.
    pub fn snags(&self) -> u64 {
        self.sum(|clause| clause.is_of_feel() && clause.is_lasting())
    }

    /// All other faults of feel, as [`Rates::others`] limits them.
    pub fn others(&self) -> u64 {
        self.sum(|clause| clause.is_of_feel() && !clause.is_lasting())
    }

    /// On how many of a character's moves `clause` came to a verdict: it applied, and the move either
    /// plainly kept it or the oracle could tell what was owed.
    pub fn judged(&self, clause: Clause) -> u64 {
        clause.index().map_or(0, |index| self.judged[index])
    }

    /// The clauses that were judged in the soak's mode.
    pub fn clauses(&self) -> &'static [Clause] {
        match self.mode {
            Mode::Character => &Clause::SOAKED,
            Mode::Free => &Clause::SOAKED[..FREE_CLAUSES],
            Mode::Classic => &Clause::SOAKED[..CLASSIC_CLAUSES],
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
        self.brief_losses += u64::from(verdict.flickered);
        for (count, is_judged) in self.judged.iter_mut().zip(verdict.judged.flags()) {
            *count += u64::from(is_judged);
        }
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

    /// Adds the counts and the sample of the moves that come next.
    pub(super) fn add(&mut self, next: Self) {
        if self.moves == 0 {
            self.sample_level = next.sample_level;
        }
        self.sample.extend(next.sample);
        self.max_depth = self.max_depth.max(next.max_depth);
        self.moves += next.moves;
        self.touching += next.touching;
        self.driven += next.driven;
        self.inside += next.inside;
        self.through += next.through;
        self.stuck += next.stuck;
        self.stalled += next.stalled;
        self.snagged += next.snagged;
        self.too_fast += next.too_fast;
        self.brief_losses += next.brief_losses;
        for (count, more) in self.judged.iter_mut().zip(next.judged) {
            *count += more;
        }
        for tally in next.tallies {
            self.add_faults(tally.clause, tally.world, tally.count);
        }
    }

    pub(super) fn add_fault(&mut self, clause: Clause, world: Option<GeneratedWorld>) {
        self.add_faults(clause, world, 1);
    }

    fn add_faults(&mut self, clause: Clause, world: Option<GeneratedWorld>, count: u64) {
        let mut known = self.tallies.iter_mut();
        match known.find(|it| (it.clause, it.world) == (clause, world)) {
            Some(tally) => tally.count += count,
            None => self.tallies.push(Tally {
                clause,
                world,
                count,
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

    fn sum(&self, counts: impl Fn(Clause) -> bool) -> u64 {
        let tallies = self.tallies.iter().filter(|it| counts(it.clause));
        tallies.map(|it| it.count).sum()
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
        soaked(mode, moves, faults).held()
    }

    fn soaked(mode: Mode, moves: u64, faults: &[Clause]) -> Soaked {
        let mut soaked = Soaked::new(mode);
        soaked.moves = moves;
        for (&clause, &world) in faults.iter().zip(GeneratedWorld::ALL) {
            soaked.add_fault(clause, Some(world));
        }
        soaked
    }

    #[test]
    fn rates_limit_sums_of_kinds_and_allow_no_grave_fault() {
        use Clause::*;
        let rates: Rates = "snags=0.1,others=3,losses=50".parse().unwrap();
        let passes = |moves, faults: &[_]| soaked(Mode::Character, moves, faults).is_within(&rates);
        assert!(passes(100, &[Share, Step, Recovery]));
        assert!(!passes(1_300_000, &[Share, Step, Recovery, Path]));
        assert!(passes(20_000_000, &[Stalled, Shake]));
        assert!(!passes(19_000_000, &[Stalled, Shake]));
        for clause in [Inside, Through, Stuck, Hang, Trap] {
            assert!(!passes(1_000_000_000, &[clause]));
        }
        let mut flickering = soaked(Mode::Character, 2_000_000, &[]);
        for (count, is_within) in [(100, true), (101, false)] {
            flickering.brief_losses = count;
            assert_eq!(flickering.is_within(&rates), is_within);
            assert!(flickering.held());
        }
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
