//! Many moves at once, on rayon's threads.

use alloc::vec::Vec;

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
    pub fn move_batch<W>(&self, world: &W, requests: &[Request]) -> Outcomes<Moved<W::ColliderId>>
    where
        W: PhysicsQuery<ColliderId: Send> + Sync + ?Sized,
    {
        (requests.par_iter().with_min_len(MIN_SHARE))
            .map(|&request| self.move_with(world, request, &mut ()))
            .collect()
    }
}

impl Character {
    /// Steps each of `states` by its own of `inputs` in parallel, with the same bits as one after
    /// another. As in [`Mover::move_batch`], they do not see each other move.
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
        let pairs = states.par_iter_mut().zip(inputs).with_min_len(MIN_SHARE);
        Ok(pairs
            .map(|(state, &input)| self.step(world, state, input))
            .collect())
    }
}
