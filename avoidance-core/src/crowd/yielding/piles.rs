//! Spreads out members that are deeper inside each other than the limit, as after a spawn.
//!
//! Pushes between neighbours would stir such a pile, and drive some pairs deeper. So each pile
//! swells evenly about its centre of mass, which moves every pair in it apart.

use alloc::vec::Vec;

use glam::{DVec3, Vec2, Vec3};

use super::body::Body;
use super::neighbours::{Neighbours, is_piled};
use super::right_of_way::TIE_BREAK;
use super::tree::Tree;
use crate::support::math::sqrt;
use crate::tolerances::NOISE;

/// The cosine and sine of the golden angle, whose multiples fill a disc evenly.
const GOLDEN_TURN: Vec2 = Vec2::new(-0.737_368_9, 0.675_490_3);

/// Enough to shift a pile out of a corner.
const WALL_PASSES: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Piles {
    /// A union-find forest over the places.
    parents: Vec<u32>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    pile: u32,
    place: u32,
    /// Its horizontal position in the pile, rounded. It is equal for those on one spot.
    spot: [i64; 2],
    stride: Vec3,
}

impl Piles {
    /// Gives each member of a pile its stride, and keeps the solver from pushing within a pile.
    pub fn spread(&mut self, bodies: &[Body], neighbours: &mut [Neighbours], tree: &Tree) {
        self.parents.clear();
        self.parents.extend(0..bodies.len() as u32);
        self.entries.clear();
        self.entries.reserve(bodies.len());
        if !neighbours.iter().any(|it| it.is_in_pile) {
            return;
        }
        self.group(bodies, neighbours, tree);
        for pile in self.entries.chunk_by_mut(|a, b| a.pile == b.pile) {
            swell(pile, bodies);
            avoid_walls(pile, bodies);
        }
        for entry in &self.entries {
            let (body, own) = (entry.body(bodies), &mut neighbours[entry.place as usize]);
            if body.teams.is_immovable {
                continue;
            }
            // Its own wish could take it deeper into someone that it has not listed.
            if own.is_buried() {
                (own.stride, own.pace) = (Vec3::ZERO, 0.0);
            }
            own.pace = own.pace.max(body.parting_stride());
            let stride = own.stride + entry.stride.reject_from_normalized(body.pose.up);
            own.stride = stride.clamp_length_max(own.pace);
            for link in own.links_mut() {
                if self.parents[link.other()] == entry.pile {
                    link.parting = link.parting.min(0.0);
                }
            }
        }
    }

    /// Lists the members of each pile together, and makes its root the parent of each.
    fn group(&mut self, bodies: &[Body], neighbours: &[Neighbours], tree: &Tree) {
        let piled = || (0..bodies.len()).filter(|&place| neighbours[place].is_in_pile);
        for place in piled() {
            for link in neighbours[place].links() {
                if is_piled(link.depth, &bodies[place], &bodies[link.other()]) {
                    self.join(place, link.other());
                }
            }
            // A full list holds only the closest, which would cut a thick pile into many.
            if neighbours[place].is_buried() {
                let center = bodies[place].pose.center.as_vec3();
                tree.visit((center, center).into(), 0, &mut |other| {
                    if neighbours[other].is_in_pile {
                        self.join(place, other);
                    }
                    !neighbours[other].is_in_pile
                });
            }
        }
        for place in piled() {
            let root = self.root(place);
            self.parents[place] = root as u32;
            let offset = (bodies[place].pose.center - bodies[root].pose.center).as_vec3();
            let (x, y) = bodies[root].pose.up.any_orthonormal_pair();
            let grain = NOISE as f32 * bodies[root].tolerance;
            self.entries.push(Entry {
                pile: root as u32,
                place: place as u32,
                spot: [x, y].map(|axis| (offset.dot(axis) / grain) as i64),
                stride: x * offset.dot(x) + y * offset.dot(y),
            });
        }
        (self.entries).sort_unstable_by_key(|entry| (entry.pile, entry.spot, entry.place));
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }

    fn root(&mut self, mut place: usize) -> usize {
        while self.parents[place] as usize != place {
            self.parents[place] = self.parents[self.parents[place] as usize];
            place = self.parents[place] as usize;
        }
        place
    }
}

impl Entry {
    fn body<'a>(&self, bodies: &'a [Body]) -> &'a Body {
        &bodies[self.place as usize]
    }
}

/// Turns each member's offset in the pile into a stride away from the middle, of at most length 1.
fn swell(pile: &mut [Entry], bodies: &[Body]) {
    let up = bodies[pile[0].pile as usize].pose.up;
    let (x, y) = up.any_orthonormal_pair();
    if pile.iter().all(|entry| entry.spot == pile[0].spot) {
        pile.iter_mut().for_each(|entry| entry.stride = Vec3::ZERO);
    }
    normalise(pile, bodies);
    for spot in pile.chunk_by_mut(|a, b| a.spot == b.spot) {
        let (mut way, count) = (Vec2::X, spot.len() as f64);
        for (rank, entry) in spot.iter_mut().enumerate().filter(|_| count > 1.0) {
            way = GOLDEN_TURN.rotate(way);
            entry.stride += (x * way.x + y * way.y) * sqrt((rank as f64 + 0.5) / count) as f32;
        }
    }
    for entry in pile.iter_mut() {
        entry.stride += up.cross(entry.stride) * TIE_BREAK;
    }
    normalise(pile, bodies);
}

/// Makes the strides leave the centre of mass where it is, and the longest of them 1.
fn normalise(pile: &mut [Entry], bodies: &[Body]) {
    let (mut moment, mut mass) = (DVec3::ZERO, 0.0);
    for entry in pile.iter() {
        let own = f64::from(entry.body(bodies).mass);
        (moment, mass) = (moment + entry.stride.as_dvec3() * own, mass + own);
    }
    let mean = (moment / mass).as_vec3();
    pile.iter_mut().for_each(|entry| entry.stride -= mean);
    let longest = longest(pile).max(f32::MIN_POSITIVE);
    pile.iter_mut().for_each(|entry| entry.stride /= longest);
}

fn longest(pile: &[Entry]) -> f32 {
    (pile.iter()).fold(0.0, |most, entry| most.max(entry.stride.length()))
}

/// Scales the strides to the parting speed. A pile at a wall swells away from it, and one that fills
/// a passage swells only along it. One that fills a room is left to its walls.
fn avoid_walls(pile: &mut [Entry], bodies: &[Body]) {
    let paces = pile.iter().map(|entry| entry.body(bodies).parting_stride());
    let pace = paces.filter(|&it| it > 0.0).reduce(f32::min).unwrap_or(0.0);
    pile.iter_mut().for_each(|entry| entry.stride *= pace);
    let (shift, across) = match shift_off_walls(pile, bodies, Vec3::ZERO) {
        Ok(shift) => (shift, Vec3::ZERO),
        Err(across) => match shift_off_walls(pile, bodies, across) {
            Ok(shift) => (shift, across),
            Err(_) => return,
        },
    };
    for entry in pile.iter_mut() {
        entry.stride += shift - across * entry.stride.dot(across);
    }
    let scale = pace / longest(pile).max(pace).max(f32::MIN_POSITIVE);
    pile.iter_mut().for_each(|entry| entry.stride *= scale);
}

/// What to add to every stride, less its part along `across`, so that none enters a wall. If nothing
/// will do, it gives the normal of a wall that is in the way.
fn shift_off_walls(pile: &[Entry], bodies: &[Body], across: Vec3) -> Result<Vec3, Vec3> {
    let (mut shift, mut blocker) = (Vec3::ZERO, None);
    for _ in 0..WALL_PASSES {
        blocker = None;
        for entry in pile {
            let body = entry.body(bodies);
            let stride = entry.stride - across * entry.stride.dot(across);
            for wall in body.walls() {
                let excess = wall.excess(stride + shift);
                if excess > NOISE as f32 * body.tolerance {
                    (shift, blocker) = (shift + wall.normal * excess, Some(wall.normal));
                }
            }
        }
        if blocker.is_none() {
            break;
        }
    }
    blocker.map_or(Ok(shift), Err)
}
