//! One step of the core, for the walkers that have been prepared.

use avoidance_parry::controller::{Controller, Stepper};
use avoidance_parry::glam::Vec3;
use avoidance_parry::{Contact, CrowdId};

use super::options::Options;
use super::problem::Problem;
use super::touches;
use super::walker::Walker;
use crate::world::{Facts, Movement, Nearby, RigidBodies, Role, ShapeId, World};

/// A walker whose own values were refused stays where it is, and has the error in its report.
pub fn tick(
    stepper: &mut Stepper<ShapeId>,
    walkers: &mut [(&mut Walker, Options)],
    dt: f32,
) -> Result<(), Problem> {
    let starts: Vec<_> = walkers.iter_mut().map(|it| it.0.start_step()).collect();
    step(stepper, walkers, dt)?;
    let crowd = if walkers.len() > 1 { &*walkers } else { &[] };
    let members: Vec<Facts> = crowd.iter().map(|it| as_member(it.0)).collect();
    for ((walker, options), start) in walkers
        .iter_mut()
        .zip(&starts)
        .filter(|(it, _)| it.0.controller.report().error.is_none())
    {
        let facts = |collider| match collider {
            CrowdId::World(body) => walker.nearby.facts(body).copied(),
            CrowdId::Member(member) => members.get(member.index()).copied(),
        };
        touches::list(
            &walker.controller,
            walker.form.is_floating,
            facts,
            &mut walker.touches,
        );
        walker.end_step(start, options.motor.is_some());
        walker.write_body(options, walker.controller.report().yaw);
        walker.announce_ride(dt);
    }
    Ok(())
}

fn step(
    stepper: &mut Stepper<ShapeId>,
    walkers: &mut [(&mut Walker, Options)],
    dt: f32,
) -> Result<(), Problem> {
    let mut bodies = RigidBodies {
        layers: walkers
            .iter()
            .fold(0, |all, it| all | it.0.body.get_collision_layer()),
    };
    let floors: Vec<_> = walkers
        .iter()
        .map(|it| Some(it.0.floor()?.normal))
        .collect();
    let (mut controllers, mut views) = (
        Vec::with_capacity(walkers.len()),
        Vec::with_capacity(walkers.len()),
    );
    for (index, (walker, _)) in walkers.iter_mut().enumerate() {
        walker.nearby.set_viewer(index);
        controllers.push(&mut walker.controller);
        views.push(&walker.nearby);
    }
    let before: Vec<_> = controllers.iter().map(|it| *it.state()).collect();
    let mut world = World::new(&views, bodies);
    stepper.step(&world, &mut controllers, dt)?;
    if (0..views.len()).any(|it| has_met_a_back(controllers[it], views[it], floors[it])) {
        for (controller, state) in controllers.iter_mut().zip(before) {
            *controller.state_mut() = state;
        }
        world.opens_backs = true;
        stepper.step(&world, &mut controllers, dt)?;
    }
    stepper.push_bodies(&mut bodies, &mut controllers);
    Ok(())
}

/// Whether the back of a one-sided triangle had a part in the step. A floor like the last one is taken for a front.
fn has_met_a_back(
    controller: &Controller<ShapeId>,
    nearby: &Nearby,
    last_floor: Option<Vec3>,
) -> bool {
    let stepped = &controller.report().stepped;
    let push = stepped
        .pushed_by()
        .map(|it| Contact::new(it.collider, it.point, it.normal));
    let others = [stepped.ground().contact(), stepped.wall(), push]
        .into_iter()
        .flatten();
    let mut last = last_floor;
    (others.chain(stepped.contacts().iter().copied())).any(|it| {
let is_new = last.replace(it.normal) != Some(it.normal) && last_floor != Some(it.normal);
matches!(it.collider, CrowdId::World(id) if is_new && nearby.is_behind(&it.with_collider(id), false))
})
}

fn as_member(walker: &Walker) -> Facts {
    Facts {
        rid: walker.body.get_rid(),
        object: Some(walker.body.instance_id()),
        role: Role::Character,
        movement: Movement::default(),
        carries: false,
        belt: None,
    }
}
