//! Going along with a platform, or in the air with the velocity that one has handed on. The rest of
//! the tick then happens in that frame, as if it stood still.

use core::cell::Cell;
use core::fmt::Debug;

use glam::{DVec3, Quat, Vec3};

use super::record::Tick;
use crate::character::ground::PlatformMove;
use crate::character::moves::Upright;
use crate::contract::Filtered;
use crate::stages::{NearContact, Observer, Status};

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Moves with `platform` as far as still things allow, and enters its frame. A rider `is_grounded`.
    #[inline(never)]
    pub fn carry(&mut self, platform: &PlatformMove, is_grounded: bool) {
        let (context, start) = (self.context, self.here.at);
        let shift = platform.shift(start + context.up * context.mover.radius);
        let target = (start + shift).as_vec3();
        if (context.config.mover.check_range("the platform", target)).is_err() {
            return;
        }
        // What goes along is already where the rider is going, and must not stand in its way. Nor must
        // other characters, who may not have been carried yet.
        let world = context.mover.world;
        let passed = Cell::new(None);
        let others = Filtered::new(world, |collider| {
            !platform.carries(world.motion(collider), target)
                && !world.is_character(collider)
                && passed.get() != Some(collider)
        });
        let among_others = context.among(&others);
        self.here = among_others.mover.contacts_at(start);
        if let Some(collider) = self.moved_in_behind(shift) {
            passed.set(Some(collider));
            self.here = among_others.mover.contacts_at(start);
        }
        self.depenetrate(&among_others);
        if !self.stepped.status.is_stuck() {
            // By the rules of a walk, so that it is not carried up what is too steep.
            let carried = Upright(&among_others).slide(&self.here, shift);
            match is_grounded {
                true => self.follow(&carried, true),
                // In the air this is only a part of the way, and its own move finds what blocks it.
                false => self.pass(&carried),
            }
            self.carried = self.here.at - carried.start;
        }
        self.shortfall = shift - self.carried;
        self.here = context.mover.contacts_at(self.here.at);
        self.frame = platform
            .motion
            .velocity_at(self.here.at.as_vec3())
            .as_dvec3();
        if is_grounded {
            (self.stepped.carried, self.stepped.turn) =
                (self.carried.as_vec3(), platform.turn.as_quat());
        }
    }

    /// A push before the carry cannot see what goes along, and may lead into it. If there is no way out
    /// of that, the tick starts again with no carry, from the old position and `crush`.
    #[cold]
    pub fn undo_push_if_stuck(&mut self, crush: Option<DVec3>) {
        let (context, mover) = (self.context, &self.context.mover);
        let Status::Stuck { collider, .. } = self.stepped.status else {
            return;
        };
        if mover.world.is_character(collider) {
            return;
        }
        self.shortfall += core::mem::take(&mut self.carried);
        (self.stepped.carried, self.stepped.turn) = (Vec3::ZERO, Quat::IDENTITY);
        self.crush = crush;
        self.here.measure(mover, self.start, mover.padding);
        self.observer.passed(self.here.at.as_vec3());
        self.depenetrate(context);
    }

    /// The collider that has moved into the place that the rider is leaving by `shift`, and never reaches the
    /// rider. Colliders move first, so it would else push.
    fn moved_in_behind(&self, shift: DVec3) -> Option<Id> {
        let (context, mover) = (self.context, &self.context.mover);
        let is_deep = |near: &&NearContact<Id>| near.depth() > mover.depenetration_depth();
        let near = self.here.contacts.first().filter(is_deep)?;
        let travel = context
            .motion_of(near.collider)?
            .velocity_at(near.point)
            .as_dvec3()
            * self.dt;
        // One that closes faster could have passed through the rider.
        if travel.distance(shift) > mover.radius {
            return None;
        }
        let end = mover.contacts_at(self.here.at + shift);
        let reaches = (end.contacts.iter().filter(is_deep)).any(|it| it.collider == near.collider);
        (!reaches).then_some(near.collider)
    }

    /// Whether something has blocked a part of the carry.
    pub fn has_shortfall(&self) -> bool {
        let mover = &self.context.mover;
        self.shortfall.length() > mover.noise()
    }
}
