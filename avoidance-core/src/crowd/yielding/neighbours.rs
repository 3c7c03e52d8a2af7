//! The members that one member can reach in a tick, and how each pair is to give way.

use glam::Vec3;

use super::body::{Body, Pose};
use super::limit::max_depth;
use super::right_of_way;
use super::tree::Tree;
use crate::crowd::Pair;
use crate::support::math::sqrt;
use crate::tolerances::{NOISE, REPAIR_DEPTH};

/// Twelve equal members can be within a shove's reach of one, when all are pressed to the limit.
pub(super) const MAX_NEIGHBOURS: usize = 16;

/// An overlap is left at this many times its depth a second. A walker leaves overlaps of a few
/// strides at most, so those that it shoves do not spring away faster than it walks.
const PARTING_RATE: f32 = 7.0;

/// The least share of the parting speed, so that the last millimetres do not take for ever.
const MIN_PARTING: f32 = 1.0 / 16.0;

/// One side of a pair.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    other: u32,
    /// How far they overlap at the start; negative where they are apart.
    pub depth: f32,
    /// Horizontal, from the other to this one. It is zero for two that cannot push each other.
    pub normal: Vec3,
    /// How far they must part along `normal`; negative for how far they may close.
    pub parting: f32,
    /// This member's share of a correction.
    pub share: f32,
    /// The tangent by which that correction is turned about up.
    pub turn: f32,
    /// Whether the two block each other, so that neither is pushed.
    pub blocks: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Neighbours {
    links: [Link; MAX_NEIGHBOURS],
    count: u8,
    /// The least room to a member in reach that did not fit in the list.
    pub unlisted_room: Option<f32>,
    /// Whether it is deeper than the limit in any of them.
    pub is_in_pile: bool,
    /// The stride that the solver starts from.
    pub stride: Vec3,
    /// The longest stride that its own wish and overlaps account for.
    pub pace: f32,
}

impl Neighbours {
    pub const NONE: Self = Self {
        links: [Link::inert(0, 0.0); MAX_NEIGHBOURS],
        count: 0,
        unlisted_room: None,
        is_in_pile: false,
        stride: Vec3::ZERO,
        pace: 0.0,
    };

    pub fn links(&self) -> &[Link] {
        &self.links[..self.count.into()]
    }

    pub fn links_mut(&mut self) -> &mut [Link] {
        &mut self.links[..self.count.into()]
    }

    /// Whether it is in a pile so thick that it cannot list all who are round it.
    pub fn is_buried(&self) -> bool {
        self.is_in_pile && self.unlisted_room.is_some()
    }

    /// Lists those with the least room, and gives how many members it had to measure.
    pub fn find(&mut self, place: usize, bodies: &[Body], tree: &Tree) -> usize {
        let body = &bodies[place];
        (self.count, self.unlisted_room) = (0, None);
        let (mut rooms, mut measured, mut too_deep) = ([0.0; MAX_NEIGHBOURS], 0, 0);
        tree.visit(body.bounds(), place, &mut |other| {
            let theirs = &bodies[other];
            let depth = body.pose.depth_in(&theirs.pose);
            if other != place
                && -depth < body.reach + theirs.reach
                && body.teams.meet(&theirs.teams) != Pair::Passes
            {
                let room = max_depth(body, theirs) - depth;
                self.offer(Link::inert(other as u32, depth), room, &mut rooms);
                too_deep += usize::from(is_piled(depth, body, theirs));
            }
            measured += 1;
            // Stopping here keeps the cost of a pile in proportion to its size.
            too_deep <= MAX_NEIGHBOURS
        });
        self.is_in_pile = too_deep > 0;
        (self.stride, self.pace) = (body.wish, body.wish.length());
        for link in &mut self.links[..self.count.into()] {
            let other = &bodies[link.other()];
            link.aim(body, other, place < link.other());
            self.pace = self.pace.max(link.pace(body, other));
        }
        measured
    }

    fn offer(&mut self, link: Link, room: f32, rooms: &mut [f32; MAX_NEIGHBOURS]) {
        let mut slot = usize::from(self.count);
        if slot < MAX_NEIGHBOURS {
            self.count += 1;
        } else {
            let roomier = |best, slot| {
                if rooms[slot] > rooms[best] {
                    slot
                } else {
                    best
                }
            };
            slot = (0..MAX_NEIGHBOURS).fold(0, roomier);
            let dropped = room.max(rooms[slot]);
            self.unlisted_room = Some(self.unlisted_room.map_or(dropped, |it| it.min(dropped)));
            if room >= rooms[slot] {
                return;
            }
        }
        (self.links[slot], rooms[slot]) = (link, room);
    }
}

impl Link {
    const fn inert(other: u32, depth: f32) -> Self {
        Self {
            other,
            depth,
            normal: Vec3::ZERO,
            parting: 0.0,
            share: 0.0,
            turn: 0.0,
            blocks: false,
        }
    }

    /// The place of the other member.
    #[inline]
    pub fn other(&self) -> usize {
        self.other as usize
    }

    /// Finds the plane between the two, and how they share a push across it.
    fn aim(&mut self, body: &Body, other: &Body, is_first: bool) {
        let (up, offset) = (body.pose.up, body.pose.offset_from(&other.pose));
        let (height, radii) = (offset.dot(up), body.pose.radius + other.pose.radius);
        if height.abs() >= radii {
            return;
        }
        // Seen from above, the two are discs that touch at this distance.
        let touching = sqrt((radii * radii - height * height).into()) as f32;
        let (across, closing) = (offset - up * height, body.wish - other.wish);
        let nearest = first_touch(across, closing.reject_from_normalized(up), touching);
        let (normal, distance) = nearest.normalize_and_length();
        self.normal = if distance > NOISE as f32 * body.tolerance {
            normal
        } else if self.depth <= max_depth(body, other) {
            // One is right above the other. A pile on one spot gets its directions elsewhere.
            up.any_orthonormal_vector() * if is_first { 1.0 } else { -1.0 }
        } else {
            return;
        };
        self.parting = touching - across.dot(self.normal);
        self.parting = match self.is_too_close(body, other) {
            // Aiming past the touch ends the parting, which would else only ever slow down.
            true => self.parting + body.tolerance.min(other.tolerance),
            false => self.parting.min(0.0),
        };
        self.blocks = body.teams.meet(&other.teams) == Pair::Blocks;
        if self.blocks {
            // Of two that overlap and stand still, each takes half.
            self.share = 0.5;
            return;
        }
        self.share = right_of_way::share(body, other, self.normal);
        self.turn = right_of_way::sidestep(body, other, self.normal);
    }

    /// This member's share of the overlap of a blocking pair, whose strides are `own` and `theirs`. Each
    /// takes back what it has come toward the other.
    #[inline]
    pub fn blocked_share(&self, own: Vec3, theirs: Vec3) -> f32 {
        let (own, theirs) = (
            (-own.dot(self.normal)).max(0.0),
            theirs.dot(self.normal).max(0.0),
        );
        if own + theirs > 0.0 {
            own / (own + theirs)
        } else {
            self.share
        }
    }

    fn is_too_close(&self, body: &Body, other: &Body) -> bool {
        self.depth > REPAIR_DEPTH as f32 * body.tolerance.min(other.tolerance)
    }

    /// The longest stride that this overlap accounts for.
    fn pace(&self, body: &Body, other: &Body) -> f32 {
        if !self.is_too_close(body, other) {
            return 0.0;
        }
        let most = body.parting_stride();
        let parting = (self.depth * PARTING_RATE * body.dt).max(most * MIN_PARTING);
        // One that a platform carries into another shoves it at the platform's speed.
        parting.min(most).max(body.drift.distance(other.drift))
    }
}

/// Whether two that overlap by `depth` were past the limit already before the world moved them.
#[inline]
pub(super) fn is_piled(depth: f32, body: &Body, other: &Body) -> bool {
    let limit = max_depth(body, other);
    depth > limit && depth_before_drift(body, other) > limit
}

/// How far two overlapped before the world moved them.
pub(super) fn depth_before_drift(body: &Body, other: &Body) -> f32 {
    let center = body.pose.center - (body.drift - other.drift).as_dvec3();
    Pose {
        center,
        ..body.pose
    }
    .depth_in(&other.pose)
}

/// Where `offset` is when it first comes within `touching` on its way along `travel`, or else where
/// it is shortest. A plane that faces this way does not block two that would miss each other.
fn first_touch(offset: Vec3, travel: Vec3, touching: f32) -> Vec3 {
    let (outside, closing) = (
        offset.length_squared() - touching * touching,
        -offset.dot(travel),
    );
    let speed_squared = travel.length_squared();
    if outside <= 0.0 || closing <= 0.0 || speed_squared == 0.0 {
        return offset;
    }
    let early = sqrt(
        (closing * closing - speed_squared * outside)
            .max(0.0)
            .into(),
    ) as f32;
    offset + travel * ((closing - early) / speed_squared).min(1.0)
}
