//! The clauses of the query contract, each as a world and probes that test nothing else.

mod sample;
mod shapes;
mod worlds;

use super::exam::Aspect;
use crate::Scene;
use sample::{Figure, Sampling};

#[derive(Debug)]
pub(super) struct Clause {
    pub name: String,
    pub aspects: &'static [Aspect],
    /// With the probes that are written out, if any.
    pub world: Scene,
    /// More probes, drawn at random round the world's first collider.
    samplings: &'static [Sampling],
    figures: &'static [Figure],
}

pub(super) fn clauses() -> Vec<Clause> {
    let mut clauses = shapes::clauses();
    clauses.extend(worlds::clauses());
    clauses
}

impl Clause {
    /// One scene for each capsule that the clause is tested with.
    pub fn scenes(&self) -> Vec<Scene> {
        if self.samplings.is_empty() {
            return vec![self.world.clone()];
        }
        let seed = (self.name.bytes()).fold(0_u64, |seed, byte| seed.rotate_left(7) ^ byte as u64);
        let mut random = fastrand::Rng::with_seed(seed);
        let scene = |figure| sample::with_probes(&self.world, figure, self.samplings, &mut random);
        self.figures.iter().copied().map(scene).collect()
    }
}
