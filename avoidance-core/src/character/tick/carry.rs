//! What the world does to the character before its own move: it carries it, and then pushes it. The rest of the
//! tick happens in the frame of that carry, as if it stood still.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::record::Tick;
use crate::character::context::CharacterContext;
use crate::character::data::{CharacterState, GroundFeature, Input, Surface};
use crate::character::moves::Upright;
use crate::character::ride::{Exit, Movers, Travel};
use crate::contract::{Filtered, Overlap};
use crate::stages::{Contact, ContactSet, NearContact, Observer, Status};
use crate::support::List;
use crate::tolerances::{DEPENETRATION_DEPTH, MIN_SUPPORT_UP_DOT};

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Whether the tick needs no look at its start. A fast collider can pass there, and leave no trace at the end.
    #[inline]
    pub fn is_left_alone(&self, state: &CharacterState, movers: &Movers) -> bool {
        state.take_off.is_none()
            && state.inherited == Vec3::ZERO
            && !self.context.is_swept(movers, self.start)
    }

    /// What carries the character: its ground, or in the air the velocity that it has inherited.
    #[inline]
    pub fn carrier(&self, state: &CharacterState, movers: &Movers) -> Option<Travel> {
        let inherited =
            || (state.inherited != Vec3::ZERO).then(|| Travel::steady(state.inherited, self.dt));
        let Some(ground) = &state.ground else {
            return inherited();
        };
        let find = || (self.context).find_platform(movers, (self.start, ground), state.inherited);
        let found = (!movers.shifts.is_empty()).then(find).flatten();
        // Its ground has been taken away. A flat foot over an edge touches nothing either.
        let is_gone = self.here.contacts.is_empty() && !self.context.config.flat_foot;
        found.or_else(|| {
            inherited()
                .filter(|_| is_gone || self.is_lifted_off(ground) || self.was_on_heads(ground))
        })
    }

    /// What takes along a character in the air by other than the velocity that it has inherited: the deck that
    /// it was put over, or the vehicle that it stays with.
    #[inline(never)]
    pub fn escort(&self, state: &mut CharacterState, movers: &Movers) -> Option<Travel> {
        if state.is_new && !movers.shifts.is_empty() {
            return self.context.find_deck(movers);
        }
        let take_off = state.take_off.as_mut()?;
        let (travel, is_over) = self.context.find_vehicle(movers, take_off, state.inherited);
        *take_off = travel.moved(*take_off);
        is_over.then_some(travel)
    }

    /// Whether the foot is farther from where it touched `ground` than a step can have left it, as when a resize
    /// has pulled the feet up. It still has that ground's velocity, and can still jump from it.
    fn is_lifted_off(&self, ground: &Surface) -> bool {
        let (context, mover) = (self.context, &self.context.mover);
        context.height(context.foot(self.here.at) - ground.point.as_dvec3())
            > mover.radius + mover.padding
    }

    /// Whether `ground` was a wedge between other characters, which no still collider holds up.
    fn was_on_heads(&self, ground: &Surface) -> bool {
        let context = self.context;
        ground.feature == GroundFeature::Crease
            && context.touching(&self.here).all(|near| {
                context.mover.world.is_character(near.collider)
                    || context.height(near.normal()) < MIN_SUPPORT_UP_DOT
                    || context.motion_of(near.collider).is_some()
            })
    }

    /// Goes along with `travel` as far as still things allow, and enters its frame.
    #[inline(never)]
    pub fn carry(&mut self, travel: &Travel, state: &CharacterState, movers: &Movers) {
        let is_grounded = state.is_grounded();
        let (context, world) = (self.context, self.context.mover.world);
        let shift = travel.shift(context.foot(self.start));
        if (context
            .config
            .mover
            .check_range("the platform", (self.start + shift).as_vec3()))
        .is_err()
        {
            return;
        }
        let is_level = context.height(shift).abs() <= context.mover.noise();
        let velocity_at = |at: DVec3| travel.motion.velocity_at(at.as_vec3()).as_dvec3();
        if !is_grounded && is_level && movers.shifts.is_empty() {
            // With nothing to keep up with, a flight is one move. In two, a slope could lift it on each tick.
            (self.shortfall, self.frame) = (shift, velocity_at(self.start + shift));
            return;
        }
        let still = Filtered::new(world, |it| {
            context.motion_of(it).is_none() && !world.is_character(it)
        });
        let among_still = context.among(&still);
        self.here = among_still.mover.contacts_at(self.start);
        if self.is_inside() && state.crush.is_none() {
            self.leave(&among_still, &among_still.shortest_way_out(&self.here));
        }
        if self.here.depth() <= context.mover.tolerance {
            // By the rules of a walk, so that it is not carried up what is too steep.
            let carried = Upright(&among_still).slide(&self.here, shift);
            match is_grounded {
                true => self.follow(&carried, true),
                // In the air this is only a part of the way, and its own move finds what blocks it.
                false => self.pass(&carried),
            }
            self.carried = self.here.at - carried.start;
        }
        self.shortfall = shift - self.carried;
        self.here = context.mover.contacts_at(self.here.at);
        self.frame = velocity_at(self.here.at);
        if is_grounded {
            (self.stepped.carried, self.stepped.turn) =
                (self.carried.as_vec3(), travel.turn.as_quat());
        }
    }

    /// The stamp by which its next step tells whether the world has moved on. Its ground's matters most.
    #[inline]
    pub fn stamp(&self, movers: &Movers) -> Option<u32> {
        let any = movers.stamp?;
        let ground = (self.stepped.ground.contact())
            .and_then(|it| self.context.mover.world.motion(it.collider));
        Some(ground.and_then(|it| it.stamp()).unwrap_or(any))
    }

    /// Whether something has blocked a part of the carry.
    pub fn has_shortfall(&self) -> bool {
        self.shortfall.length() > self.context.mover.noise()
    }

    /// Whether it is too deep in anything to start a move.
    #[inline]
    pub fn is_inside(&self) -> bool {
        self.here.depth() > self.context.mover.depenetration_depth()
    }

    /// Gets out of the way of the scenery, or is crushed. Characters have no say in that, or a wall would pass
    /// over the one that they hold against it.
    #[cold]
    pub fn give_way(&mut self, state: &CharacterState, movers: &Movers) {
        let crush = state.crush;
        let (context, scenery) = (self.context, self.context.scenery());
        let alone = context.among(&scenery);
        let sees_others =
            (self.here.contacts.iter()).any(|it| context.mover.world.is_character(it.collider));
        let filtered = sees_others.then(|| alone.mover.contacts_at(self.here.at));
        let here = filtered.as_ref().unwrap_or(&self.here);
        if here.depth() <= context.mover.depenetration_depth() && !alone.is_swept(movers, here.at) {
            return;
        }
        let mut exit = alone.give_way(movers, here, crush);
        let is_sunk =
            exit.status.is_stuck() || context.height(exit.end - here.at) < -context.mover.padding;
        let is_edited = exit
            .cause
            .is_some_and(|it| context.motion_of(it.collider).is_none());
        let may_be_raised =
            is_sunk && is_edited && crush.is_none() && !state.is_new && !context.config.planar;
        if may_be_raised && let Some(on_top) = alone.raised_ground(here, state.is_grounded()) {
            exit = on_top;
        }
        self.leave(context, &exit);
        if let Some(it) = self
            .stepped
            .pushed_by
            .filter(|_| !state.is_grounded() && !is_edited)
        {
            // What it has flown into takes the velocity that it has inherited, as a wall does.
            let wall = context.horizontal(it.normal.as_dvec3());
            self.clip_by(
                [(Some(Contact::new(it.collider, it.point, it.normal)), wall)].into_iter(),
                self.here.at,
            );
        }
    }

    /// Gets out of the characters that it overlaps. With no way out it is stuck until they make room.
    #[cold]
    pub fn part_from_others(&mut self) {
        let (context, pusher) = (self.context, self.stepped.pushed_by);
        // One that a collider pushes into others is in a crowd, and must not leap out of it.
        let leap = |is_stuck| {
            pusher
                .is_none()
                .then(|| context.leave_heap(&self.here, is_stuck))?
        };
        let (mut way, mut exit) = (leap(false), Exit::recovered(&self.here, self.here.at));
        if way.is_none() {
            exit = context.shortest_way_out(&self.here);
            way = exit.status.is_stuck().then(|| leap(true)).flatten();
        }
        if let Some(way) = way {
            exit = Exit::recovered(&self.here, way.end.at);
            self.pass(&way);
        } else if exit.end == self.here.at
            && let Some(end) = context.own_place(&self.here, self.start, self.dt)
        {
            exit = Exit::recovered(&self.here, end);
        } else if self.may_be_shoved {
            context.pass_push_on(&mut exit, &self.here, pusher.is_some());
        }
        self.leave(context, &exit);
        let Some(pusher) = pusher else {
            return;
        };
        self.stepped.pushed_by = Some(pusher);
        // Even an overlap within the tolerance moves the other, so it is reported.
        let is_held = |it: &&NearContact<Id>| {
            let is_sure = self.stepped.status.is_stuck()
                || !self.expects_riders
                || !context.is_pending(it.collider);
            is_sure && it.depth() > DEPENETRATION_DEPTH * context.mover.tolerance
        };
        if let Some(holder) = self.here.contacts.first().filter(is_held) {
            let (collider, against) = (holder.collider, Some(pusher.collider));
            self.stepped.status = Status::Stuck { collider, against };
        }
    }

    /// Takes `exit` and looks round in `view`, unless the queries ran out on the way there. An earlier recovery is
    /// still reported.
    fn leave(&mut self, view: &CharacterContext<Id>, exit: &Exit<Id>) {
        let Some(cause) = exit.cause else {
            return;
        };
        let (collider, mut status) = (cause.collider, exit.status);
        if self.context.is_spent() {
            status = Status::Stuck {
                collider,
                against: None,
            };
        } else if exit.end != self.here.at {
            view.look_into(&mut self.here, exit.end);
            self.observer.passed(exit.end.as_vec3());
        }
        if status != Status::Clear {
            self.observer.fail_safe(collider, cause.depth);
            (self.stepped.status, self.crush) = (status, exit.crush);
            self.stepped.pushed_by = Some(Overlap::new(
                collider,
                cause.depth,
                cause.point,
                cause.normal,
            ));
        }
    }

    /// The rest of the tick of a character that is stuck. One that is crushed may still walk.
    #[cold]
    pub fn act_stuck(
        &mut self,
        state: &mut CharacterState,
        input: &Input,
        stood_on: Option<&Surface>,
    ) {
        let (context, world) = (self.context, self.context.mover.world);
        let stride = input.split(context.up, None, 0.0).stride;
        if let Some(way) =
            (self.crush).and_then(|it| context.walk_crushed(&self.here, it, stride, self.frame))
        {
            let moved = context.horizontal(way.end.at - self.here.at);
            self.velocity = if self.dt > 0.0 {
                moved / self.dt
            } else {
                DVec3::ZERO
            };
            self.follow(&way, true);
        }
        // What it is stuck in is no ground, and must not carry it. Its contacts show the deepest of those, and a look
        // past them shows the next. That is far less work than to measure all their pieces.
        let (mut holders, mut nearby) = (List::new(), ContactSet::unmeasured(self.here.at));
        add_deep(&mut holders, &self.here, context.mover.tolerance);
        loop {
            let known = holders;
            let is_outside = |collider| !known.contains(&collider);
            let others = Filtered::new(world, |it| is_outside(it) && !world.is_character(it));
            let among_others = context.among(&others);
            among_others.look_into(&mut nearby, self.here.at);
            if !add_deep(&mut holders, &nearby, context.mover.tolerance) {
                self.support = match stood_on {
                    Some(known) => among_others.support_as_before(&nearby, known),
                    None => among_others.support(&nearby, None),
                };
                break;
            }
        }
        if !self.expects_riders
            || !(context.holders(self.here.at).iter()).all(|it| context.is_pending(it.collider))
        {
            return self.store_stuck(state);
        }
        // They may never come where it expects them. A collider that has pushed it there is still reported.
        self.stepped
            .pushed_by
            .take_if(|it| world.is_character(it.collider));
        self.stepped.status = self
            .stepped
            .pushed_by
            .map_or(Status::Clear, |_| Status::Recovered);
        // Held for a second tick, it must not hang there.
        let was_held =
            state.velocity == (context.up * context.height(state.inherited.as_dvec3())).as_vec3();
        if self.support.surface().is_none() && was_held {
            self.support = context.wedged_support(&self.here).unwrap_or(self.support);
        }
        self.store(state);
    }
}

/// Adds the colliders of `nearby` that are over `tolerance` deep, while there is room. It says whether any was new.
fn add_deep<Id: Copy + Eq + Debug>(
    holders: &mut List<Id, 8>,
    nearby: &ContactSet<Id>,
    tolerance: f64,
) -> bool {
    let known = holders.len();
    for near in nearby.contacts.iter().filter(|it| it.depth() > tolerance) {
        if !holders.contains(&near.collider) {
            holders.push(near.collider);
        }
    }
    holders.len() > known
}
