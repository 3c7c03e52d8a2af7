//! A crowd whose members push each other aside. One step has these parts:
//!
//! 1. [`tree`] sorts the members by place. All later work goes in that order, so the order in which
//!    the game lists them changes no bit.
//! 2. [`body`] finds where platforms carry each member, what it wishes, and the walls near it.
//! 3. [`neighbours`] lists the members that each can reach, and [`right_of_way`] says who gives way.
//! 4. [`make_room`] clears the way for those that the world moves, and [`piles`] spreads out those that
//!    started deep inside each other.
//! 5. [`solver`] corrects the horizontal strides, by mass.
//! 6. Each member makes a [`Character::step`](crate::Character::step) with its corrected stride.
//! 7. [`limit`] checks where they really ended, and steps again, by less, any that went too deep.

mod body;
mod jobs;
mod limit;
mod make_room;
mod member;
mod neighbours;
mod piles;
mod planes;
mod right_of_way;
mod solver;
#[cfg(test)]
mod tests;
mod threads;
mod tree;

use alloc::vec::Vec;
use core::fmt::Debug;

use glam::Vec3;

use self::body::{Body, Pose};
pub use self::jobs::JobSystem;
use self::limit::Limit;
use self::make_room::MakeRoom;
pub use self::member::CrowdMember;
use self::member::Outcome;
use self::neighbours::Neighbours;
use self::piles::Piles;
use self::solver::Solver;
#[cfg(feature = "rayon")]
pub use self::threads::Rayon;
use self::threads::Threads;
use self::tree::Tree;
use crate::stages::Trace;
use crate::{Contact, ContactRules, Error, PhysicsQuery, Response, Stepped};

/// The type of the rules that a step without any has.
type NoRules<Id> = fn(&Contact<Id>) -> Response;

/// Steps a whole crowd at once, so that its members push each other aside by mass.
///
/// The game owns the [`CrowdMember`]s, and names each by its index in their slice. This holds only
/// buffers and the last step's results, so members may come and go between steps, and a rollback
/// restores only their states. `Id` is the world's collider id.
///
/// Walls stay exact. Members overlap by at most half the smaller radius, and come apart when the
/// pressure ends. The result does not depend on their order.
///
/// Needs the `alloc` feature, which is on by default.
///
/// ```
/// # use avoidance_parry::{glam::Vec3, parry3d::shape::SharedShape, *};
/// # let mut world = World::new();
/// # world.insert(SharedShape::halfspace(Vec3::Y))?;
/// # let character = Character::new(0.4, 1.8, CharacterConfig::default())?;
/// // These two start inside each other.
/// let mut members = [0.0, 0.2].map(|x| CrowdMember::new(character, character.spawn(Vec3::X * x)));
/// let mut crowd = YieldingCrowd::new();
///
/// for _ in 0..120 {
///     for member in &mut members {
///         member.input = Gravity::new(20.0).input(&member.state, Vec3::ZERO, None, 1.0 / 60.0);
///     }
///     crowd.step(&mut members, |_index, _member| &world);
/// }
/// assert!(members[0].state.position().distance(members[1].state.position()) > 0.798);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "crowd_separation", alias = "soft_collision")]
pub struct YieldingCrowd<Id> {
    tree: Tree,
    /// For each member, its place in the tree's order, or why it has none.
    places: Vec<Result<u32, Error>>,
    // The rest is in the tree's order.
    bodies: Vec<Body>,
    neighbours: Vec<Neighbours>,
    piles: Piles,
    solver: Solver,
    make_room: MakeRoom,
    outcomes: Vec<Outcome<Id>>,
    limit: Limit,
    keeps_traces: bool,
}

impl<Id> Default for YieldingCrowd<Id> {
    fn default() -> Self {
        Self {
            tree: Tree::default(),
            places: Vec::new(),
            bodies: Vec::new(),
            neighbours: Vec::new(),
            piles: Piles::default(),
            solver: Solver::default(),
            make_room: MakeRoom::default(),
            outcomes: Vec::new(),
            limit: Limit::default(),
            keeps_traces: false,
        }
    }
}

impl<Id> YieldingCrowd<Id> {
    /// A crowd that records the path of each member.
    pub(crate) fn with_traces() -> Self {
        Self {
            keeps_traces: true,
            ..Self::default()
        }
    }

    fn make_outcomes(&mut self) {
        (self.outcomes).resize_with(self.tree.len(), || Outcome::new(self.keeps_traces));
    }
}

impl<Id: Copy + Eq + Debug> YieldingCrowd<Id> {
    /// A crowd that has made no step yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves every member through one tick of its input. Move the world's platforms first.
    ///
    /// `view` gives the world as the member of that index sees it, with no member's own colliders in
    /// it. It is called a few times for each, and may be shown the member with a corrected input.
    ///
    /// A bad state, input or mass fails only that member's step: see [`stepped`](Self::stepped). It
    /// allocates only for a larger crowd than ever before.
    pub fn step<W>(&mut self, members: &mut [CrowdMember], view: impl Fn(usize, &CrowdMember) -> W)
    where
        W: PhysicsQuery<ColliderId = Id>,
    {
        self.run(members, view, None::<&NoRules<Id>>);
    }

    /// Makes a [`step`](Self::step) in which `rules` say what each of the world's surfaces is.
    pub fn step_with_rules<W>(
        &mut self,
        members: &mut [CrowdMember],
        view: impl Fn(usize, &CrowdMember) -> W,
        rules: &impl ContactRules<Id>,
    ) where
        W: PhysicsQuery<ColliderId = Id>,
    {
        self.run(members, view, Some(rules));
    }

    pub(crate) fn run<W>(
        &mut self,
        members: &mut [CrowdMember],
        view: impl Fn(usize, &CrowdMember) -> W,
        rules: Option<&impl ContactRules<Id>>,
    ) where
        W: PhysicsQuery<ColliderId = Id>,
    {
        self.sort(members, Threads::One);
        let survey = |index| Body::survey(&members[index], &view(index, &members[index]), rules);
        self.bodies.clear();
        self.bodies.extend(self.tree.members().map(survey));
        self.solve(Threads::One);
        self.make_outcomes();
        for (place, index) in self.tree.members().enumerate() {
            let (body, outcome) = (&self.bodies[place], &mut self.outcomes[place]);
            let stride = self.solver.stride(place, body);
            members[index].step(|it| view(index, it), rules, body, stride, None, outcome);
        }
        self.finish(members, view, rules, Threads::One);
    }

    /// Makes a [`step`](Self::step) on rayon's threads, with the same bits.
    ///
    /// Needs the `rayon` feature.
    #[cfg(feature = "rayon")]
    pub fn par_step<W>(
        &mut self,
        members: &mut [CrowdMember],
        view: impl Fn(usize, &CrowdMember) -> W + Sync,
    ) where
        W: PhysicsQuery<ColliderId = Id>,
        Id: Send,
    {
        self.step_on(&Rayon, members, view);
    }

    /// Gives `trace` the path of a member's last step.
    pub(crate) fn swap_trace(&mut self, member: usize, trace: &mut Trace<Id>) {
        if let Ok(place) = self.place_of(member) {
            core::mem::swap(&mut self.outcomes[place].trace, trace);
        }
    }

    /// What happened between a member and the world in the last step.
    ///
    /// # Errors
    ///
    /// What [`Character::step`](crate::Character::step) refuses, a mass that is not finite and above
    /// 0, or an index that the last step did not have. The member has then not moved. If its state is
    /// sound, it still blocks the others.
    pub fn stepped(&self, member: usize) -> Result<&Stepped<Id>, Error> {
        let stepped = &self.outcomes[self.place_of(member)?].stepped;
        stepped.as_ref().map_err(|&error| error)
    }

    /// The members that this one pushed, was pushed by, or ended against in the last step; 16 at most.
    pub fn touched(&self, member: usize) -> impl Iterator<Item = usize> {
        self.place_of(member).into_iter().flat_map(move |place| {
            let (ends, tolerance) = (&self.limit.ends, self.bodies[place].tolerance);
            let links = self.neighbours[place].links().iter().enumerate();
            links
                .filter(move |&(slot, link)| {
                    self.solver.has_pushed(place, slot)
                        || ends[place].depth_in(&ends[link.other()]) >= -tolerance
                })
                .map(|(_, link)| self.tree.member(link.other()))
        })
    }

    /// Calls `visit` with each member whose capsule ended the last step within `distance` of `point`.
    ///
    /// # Errors
    ///
    /// A value that is not finite, or a negative distance.
    #[doc(alias = "neighbors", alias = "overlap_sphere")]
    pub fn near(
        &self,
        point: impl Into<[f32; 3]>,
        distance: f32,
        mut visit: impl FnMut(usize),
    ) -> Result<(), Error> {
        let ball = super::ball(Vec3::from(point.into()), distance)?;
        self.tree.visit(ball.bounds().into(), 0, &mut |place| {
            if super::meets(&self.limit.ends[place].capsule(), &ball) {
                visit(self.tree.member(place));
            }
            true
        });
        Ok(())
    }

    /// Makes the point `origin` the new (0, 0, 0) for every member's state and for [`near`](Self::near).
    /// See [`CharacterState::shift_origin`](crate::CharacterState::shift_origin).
    ///
    /// # Errors
    ///
    /// A point that is not finite.
    pub fn shift_origin(
        &mut self,
        members: &mut [CrowdMember],
        origin: impl Into<[f32; 3]>,
    ) -> Result<(), Error> {
        let origin = Vec3::from(origin.into());
        crate::error::finite_vector("origin", origin)?;
        for member in members {
            member.state.shift_origin(origin);
        }
        for end in &mut self.limit.ends {
            end.center -= origin.as_dvec3();
        }
        (self.tree).fit(self.limit.ends.iter().map(|end| end.bounds(0.0)));
        Ok(())
    }

    fn place_of(&self, member: usize) -> Result<usize, Error> {
        let place = self.places.get(member).ok_or(Error::UnknownMember)?;
        place.map(|place| place as usize)
    }

    fn sort(&mut self, members: &[CrowdMember], threads: Threads) {
        self.places.clear();
        (self.places).extend(members.iter().map(|it| it.validate_state().map(|()| 0)));
        let sound = (0..members.len()).filter(|&index| self.places[index].is_ok());
        self.tree.sort(members, sound, threads);
        for (place, index) in self.tree.members().enumerate() {
            self.places[index] = Ok(place as u32);
        }
    }

    fn solve(&mut self, threads: Threads) {
        self.find_neighbours(threads);
        if self.make_room.run(&mut self.bodies, &self.neighbours) {
            self.find_neighbours(threads);
        }
        (self.piles).spread(&self.bodies, &mut self.neighbours, &self.tree);
        self.solver.run(&self.bodies, &self.neighbours, threads);
    }

    fn find_neighbours(&mut self, threads: Threads) {
        let (tree, bodies) = (&mut self.tree, &self.bodies);
        tree.fit(bodies.iter().map(Body::bounds));
        self.neighbours.resize(bodies.len(), Neighbours::NONE);
        threads.for_each(&mut self.neighbours, |place, neighbours| {
            neighbours.find(place, bodies, tree);
        });
    }

    fn finish<W>(
        &mut self,
        members: &mut [CrowdMember],
        view: impl Fn(usize, &CrowdMember) -> W,
        rules: Option<&impl ContactRules<Id>>,
        on: Threads,
    ) where
        W: PhysicsQuery<ColliderId = Id>,
    {
        let (tree, bodies, outcomes) = (&self.tree, &self.bodies, &mut self.outcomes);
        let end = |body: &Body, outcome: &Outcome<Id>| Pose::new(body.pose.radius, &outcome.state);
        self.limit.ends.clear();
        (self.limit.ends).extend(bodies.iter().zip(&*outcomes).map(|(a, b)| end(a, b)));
        let step_again = |place: usize, stride, rise| {
            let (index, body) = (tree.member(place), &bodies[place]);
            members[index].step(
                |it| view(index, it),
                rules,
                body,
                Some(stride),
                rise,
                &mut outcomes[place],
            );
            end(body, &outcomes[place])
        };
        (self.limit).enforce(bodies, &self.neighbours, &self.solver, on, step_again);
        for (index, outcome) in self.tree.members().zip(&self.outcomes) {
            members[index].state = outcome.state;
        }
        (self.tree).fit(self.limit.ends.iter().map(|end| end.bounds(0.0)));
    }
}
