//! Questions about one character's surroundings. None of them moves it.

use core::fmt::{self, Debug};

use glam::Vec3;

use super::data::{Controller, Locks, Size};
use super::host::Host;
use super::tick::{Sight, Stepper, Surroundings};
use crate::character::{Anchor, Character, CharacterState, Fit, GroundBelow};
use crate::contract::PhysicsQuery;
use crate::crowd::CrowdId;
use crate::error::Error;
use crate::mover::{Swept, Touching};
use crate::support::List;

/// Asks about one character's surroundings, with its own size, layers and teams and the world's surfaces.
/// [`Characters::queries`](crate::Characters::queries) makes one.
///
/// Each question refuses a value that is not finite or is out of range.
pub struct Queries<'a, H: Host> {
    member: &'a Controller<H::Id>,
    around: Surroundings<'a, H>,
}

impl<Id: Copy + Eq + Debug> Stepper<Id> {
    /// The queries of `member`, which was at `index` in the last step. The others are where that left them.
    pub fn queries<'a, H: Host<Id = Id>>(
        &'a self,
        host: &'a H,
        index: usize,
        member: &'a Controller<Id>,
    ) -> Queries<'a, H> {
        let around = self.company.around(host, index, member, Sight::AtRest);
        Queries { member, around }
    }
}

#[allow(clippy::missing_errors_doc, reason = "the type says it once")]
impl<H: Host> Queries<'_, H> {
    /// The first thing under it, within `max_distance` of its foot.
    pub fn ground_below(
        &self,
        max_distance: f32,
    ) -> Result<Option<GroundBelow<CrowdId<H::Id>>>, Error> {
        self.ask(|character, world, state| character.ground_below(world, state, max_distance))
    }

    /// The surfaces within `margin` of it, nearest first, whether or not it presses on them.
    pub fn touching(&self, margin: f32) -> Result<Touching<CrowdId<H::Id>>, Error> {
        self.ask(|character, world, state| character.touching(world, state, margin))
    }

    /// Whether it would be clear with its feet at `feet` and this `height`.
    pub fn fits(&self, feet: Vec3, height: f32) -> Result<Fit<CrowdId<H::Id>>, Error> {
        self.ask(|character, world, state| character.fits(world, state, feet, height))
    }

    /// The state that it would have at this `height`, with `anchor` in place. `None` if there is no room.
    pub fn resized(&self, height: f32, anchor: Anchor) -> Result<Option<CharacterState>, Error> {
        self.ask(|character, world, &(mut state)| {
            let fit = character.resize_from(world, &mut state, height, anchor)?;
            Ok((fit == Fit::Fits).then_some(state))
        })
    }

    /// The nearest place to `feet` at which it is clear, if one is found within `max_distance`.
    pub fn nearest_fit(&self, feet: Vec3, max_distance: f32) -> Result<Option<Vec3>, Error> {
        self.ask(|character, world, state| character.nearest_fit(world, state, feet, max_distance))
    }

    /// Where it would stop if it went straight from `feet` by `displacement`.
    pub fn sweep(&self, feet: Vec3, displacement: Vec3) -> Result<Swept<CrowdId<H::Id>>, Error> {
        self.ask(|character, world, state| character.sweep(world, state, feet, displacement))
    }

    fn ask<T>(
        &self,
        question: impl FnOnce(
            &Character,
            &dyn PhysicsQuery<ColliderId = CrowdId<H::Id>>,
            &CharacterState,
        ) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (member, state, no_locks) = (self.member, &self.member.state, Locks(List::new()));
        let character = match member.is_edited || member.tuning.size != Size::of(state) {
            true => Size::of(state).character(&member.settings)?,
            false => member.tuning.character,
        };
        let world = self.around.obstacles(None, &no_locks, state.capsule());
        (self.around).with_solid_parts(&world, (&character, state.character), |world| {
            question(&character, world, &state.character)
        })
    }
}

impl<H: Host> Debug for Queries<'_, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Queries")
            .field("member", &self.around.member)
            .finish_non_exhaustive()
    }
}
