//! Many moves at once, on rayon's threads.

use alloc::vec::Vec;

use glam::Vec3;
use rayon::prelude::*;

use crate::{
    Character, CharacterState, Error, Input, Moved, Mover, PhysicsQuery, Request, Stepped,
};

/// A move takes under a microsecond, so fewer than this are not worth handing to another thread.
const MIN_SHARE: usize = 32;

/// The outcome of each item of a batch, in its order.
type Outcomes<T> = Vec<Result<T, Error>>;

impl Mover {
    /// Makes every move of `requests` in parallel, with the same bits as one after another.
    ///
    /// All see the same `world`, and none sees where another is going. To keep them apart, move them
    /// one by one over a [`Crowd`](crate::Crowd).
    ///
    /// Needs the `rayon` feature.
    pub fn move_batch<W>(&self, world: &W, requests: &[Request]) -> Outcomes<Moved<W::ColliderId>>
    where
        W: PhysicsQuery<ColliderId: Send> + Sync + ?Sized,
    {
        let items = requests.iter().map(|request| (request.position, request));
        let run = |&request: &Request| self.move_with(world, request, &mut ());
        by_place(items, self.shape().radius(), run)
    }
}

impl Character {
    /// Steps each of `states` by its own of `inputs` in parallel, with the same bits as one after
    /// another. As in [`Mover::move_batch`], they do not see each other move.
    ///
    /// Needs the `rayon` feature.
    ///
    /// # Errors
    ///
    /// The two lists differ in length. A bad state or input fails only its own step.
    pub fn step_batch<W>(
        &self,
        world: &W,
        states: &mut [CharacterState],
        inputs: &[Input],
    ) -> Result<Outcomes<Stepped<W::ColliderId>>, Error>
    where
        W: PhysicsQuery<ColliderId: Send> + Sync + ?Sized,
    {
        let (count, matches) = (inputs.len() as f32, inputs.len() == states.len());
        crate::error::require("the number of inputs", count, matches, "that of the states")?;
        let items = (states.iter_mut().zip(inputs)).map(|pair| (pair.0.position(), pair));
        let run = |(state, &input): (&mut CharacterState, &Input)| self.step(world, state, input);
        Ok(by_place(items, self.radius(), run))
    }
}

/// Runs neighbours one after another, while their part of the world is in the cache. The results
/// keep the order of `items`.
fn by_place<Item: Send, T: Send>(
    items: impl ExactSizeIterator<Item = (Vec3, Item)>,
    cell_size: f32,
    run: impl Fn(Item) -> T + Sync,
) -> Vec<T> {
    // In parallel, since touching fresh memory would else hold up a large batch.
    let mut results: Vec<Option<T>> = (0..items.len()).into_par_iter().map(|_| None).collect();
    let mut jobs: Vec<_> = (items.zip(&mut results))
        .map(|((position, item), result)| (z_order(position / cell_size), item, result))
        .collect();
    jobs.par_sort_unstable_by_key(|job| job.0);
    (jobs.into_par_iter().with_min_len(MIN_SHARE))
        .for_each(|(_, item, result)| *result = Some(run(item)));
    results.into_iter().map_while(|result| result).collect()
}

/// A number that is close for most points that are close: the bits of their cells, interleaved.
fn z_order(point: Vec3) -> u64 {
    let spread = |part: f32| {
        // Each step halves the runs of bits, until they stand three apart.
        let bits = u64::from(part as i32 as u16);
        let bits = (bits | bits << 16) & 0x0000_ff00_00ff;
        let bits = (bits | bits << 8) & 0x00f0_0f00_f00f;
        let bits = (bits | bits << 4) & 0x0c30_c30c_30c3;
        (bits | bits << 2) & 0x2492_4924_9249
    };
    spread(point.x) | spread(point.y) << 1 | spread(point.z) << 2
}
