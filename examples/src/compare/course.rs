//! One world's race, and the scores that come of it.

use avoidance_conformance::oracle::Oracle;

use super::judge::Verdict;
use super::timing::{self, Time, Trace};
use super::walks::{self, TICK, WALK_MOVES, Walk};
use super::worlds::Arena;
use super::{Contender, Error, Score, Standings, promise};

/// A world with the walks that every mover makes in it.
pub struct Course {
    arena: Arena,
    oracle: Oracle,
    walks: Vec<Walk>,
}

impl Course {
    pub fn plan(arena: Arena, walk_count: usize, seed: u64) -> Result<Self, Error> {
        let oracle = Oracle::new(&arena.scene);
        let walks = walks::plan(&arena.ground, &oracle, walk_count, seed);
        let walks = walks.ok_or_else(|| Error::NoFloor(arena.name.clone()))?;
        Ok(Self {
            arena,
            oracle,
            walks,
        })
    }

    pub(super) fn race(&self, movers: &[Contender], rounds: usize) -> Result<Standings, Error> {
        let world = self.arena.name.clone();
        let enter = |mover: &Contender| {
            let entrant = mover.builder()?(&self.arena.scene);
            Some(entrant.map_err(|cause| Error::Refused {
                world: world.clone(),
                mover: mover.to_string(),
                cause,
            }))
        };
        let entrants = movers.iter().filter_map(enter);
        let mut entrants = entrants.collect::<Result<Vec<_>, _>>()?;
        let traces = timing::race(&mut entrants, &self.walks, rounds);
        let scores = movers.iter().zip(&traces);
        let scores = scores.map(|(&mover, traces)| self.score(mover, traces));
        Ok(Standings {
            scores: scores.collect::<Result<_, _>>()?,
            world,
        })
    }

    fn score(&self, mover: Contender, traces: &[Trace]) -> Result<Score, Error> {
        let mut verdict = Verdict::default();
        for (walk, trace) in self.walks.iter().zip(traces) {
            let asked = match mover.is_character() {
                true => walk.controls.map(|controls| controls.wish * TICK),
                false => walk.moves,
            };
            let mut from = walk.start;
            for (asked, end) in asked.into_iter().zip(&trace.ends) {
                verdict.add(&self.oracle, mover, [from, end.position], asked);
                from = end.position;
            }
        }
        let skin = mover.skin() as f32;
        let judge = || promise::judge(&self.arena.scene, &self.oracle, skin, &self.walks, traces);
        let faults = mover.is_character().then(judge).transpose();
        Ok(Score {
            mover,
            time: Time::of(traces),
            max_depth_mm: verdict.max_depth * 1e3,
            stall_percent: 100.0 * verdict.stalls as f64 / (traces.len() * WALK_MOVES) as f64,
            faults: faults.map_err(|cause| Error::Judge(self.arena.name.clone(), cause))?,
        })
    }
}
