//! What the controller makes of a [`Stepped`].

use glam::{Quat, Vec3};

use crate::character::Stepped;
use crate::mover::Moved;
use crate::stages::Status;
use crate::support::math::{acute_angle, sqrt};

impl<Id: Copy> Stepped<Id> {
    pub(crate) fn of_free_move(moved: &Moved<Id>, was_grounded: bool) -> Self {
        Self {
            status: moved.status(),
            contacts: moved.contacts,
            ..Self::new(was_grounded)
        }
    }

    /// A step from this one's end in which nothing happened.
    pub(crate) fn at_rest(&self) -> Self {
        Self {
            status: self.status,
            contacts: self.contacts,
            ground: self.ground,
            pushed_by: self.pushed_by,
            wall: self.wall,
            ..Self::new(self.ground.is_walkable())
        }
    }

    /// The part of its platform's turn that is about `up`, in radians.
    #[inline]
    pub(crate) fn yaw(&self, up: Vec3) -> f32 {
        if self.turn == Quat::IDENTITY {
            return 0.0;
        }
        let turn = self.turn.as_dquat();
        let (sin, cos) = (turn.xyz().dot(up.as_dvec3()), turn.w);
        let length = sqrt(sin * sin + cos * cos).max(f64::MIN_POSITIVE);
        (2.0 * acute_angle(sin.abs() / length, cos.abs() / length)).copysign(sin * cos) as f32
    }
}

impl<Id: Copy + Eq> Stepped<Id> {
    /// Adds a step that followed this one in the same tick.
    pub(crate) fn append(&mut self, next: &Self) {
        next.contacts.iter().for_each(|&it| self.contacts.add(it));
        (self.ground, self.wall) = (next.ground, next.wall);
        self.step_height += next.step_height;
        if next.status != Status::Clear {
            (self.status, self.pushed_by) = (next.status, next.pushed_by);
        }
    }

    /// Leaves `collider` out of its contacts.
    pub(crate) fn forget(&mut self, collider: Id) {
        self.contacts = self
            .contacts
            .filter_map(|it| (it != collider).then_some(it));
        self.wall.take_if(|it| it.collider == collider);
        if let Status::Stuck { against, .. } = &mut self.status {
            against.take_if(|it| *it == collider);
        }
    }
}
