//! What a controller keeps of its surroundings from step to step never changes a move.

use fastrand::Rng;

use super::prelude::*;

/// A controller that has not changed for so many steps rests, even if it was disturbed just before.
const STEPS_TO_REST: usize = 12;

/// Controllers on this layer pass through each other.
const PEOPLE: u32 = 0b10;

fn offset(rng: &mut Rng, reach: f32) -> Vec3 {
    Vec3::new(rng.f32() - 0.5, 0.2 * rng.f32(), rng.f32() - 0.5) * 2.0 * reach
}

/// Uneven ground of `cells` by `cells` half metres, as a mesh or a heightfield.
fn ground(rng: &mut Rng, cells: usize) -> Collider {
    let row = |_| (0..=cells).map(|_| 0.1 * rng.f32()).collect();
    let (heights, width) = ((0..=cells).map(row).collect(), cells as f32 / 2.0);
    let field = Collider::heightfield(heights, Vec3::new(width, 1.0, width));
    if rng.bool() {
        return field;
    }
    let (corners, triangles) = field.shape().as_heightfield().unwrap().to_trimesh();
    Collider::trimesh(corners, triangles)
}

fn prop(rng: &mut Rng) -> Collider {
    let [x, y, z] = [(); 3].map(|()| 0.2 + rng.f32());
    match rng.u8(..4) {
        0 => Collider::cuboid(x, y, z),
        1 => Collider::sphere(x / 2.0),
        2 => Collider::cylinder(x / 2.0, y),
        _ => ground(rng, 4),
    }
}

/// A collider near `feet`: alone, on a body, or on the child of one.
fn insert(game: &mut Game, feet: Vec3, rng: &mut Rng) -> Entity {
    let place = Transform::from_translation(feet + offset(rng, 1.0));
    let (entity, kind) = (game.spawn((prop(rng), place)), rng.u8(..4));
    match kind {
        0 => {}
        1 => _ = game.entity(entity).insert(RigidBody::Static),
        2 => _ = game.entity(entity).insert(RigidBody::Kinematic),
        _ => {
            let body = game.spawn((RigidBody::Kinematic, Transform::IDENTITY));
            game.entity(body).add_child(entity);
        }
    }
    entity
}

fn toggle<C: Component>(entity: &mut EntityWorldMut, component: C) {
    if entity.take::<C>().is_none() {
        entity.insert(component);
    }
}

/// Moves or reshapes a collider.
fn change(entity: &mut EntityWorldMut, shape: Collider, rng: &mut Rng) {
    let mut transform = entity.get_mut::<Transform>().unwrap();
    match rng.u8(..5) {
        0 => transform.translation += offset(rng, 0.2) - Vec3::Y * 0.04,
        1 => transform.rotate_y(rng.f32()),
        2 => transform.scale = Vec3::splat(0.8 + 0.4 * rng.f32()),
        3 => _ = entity.insert(shape),
        _ => (entity.get_mut::<Collider>().unwrap()).set_shape(shape.shape().clone()),
    }
}

/// Makes one random edit of the `floor`, or of the `props` near `feet`.
fn edit(game: &mut Game, floor: Entity, props: &mut Vec<Entity>, feet: Vec3, rng: &mut Rng) {
    let kind = if props.is_empty() { 0 } else { rng.u8(..12) };
    if kind <= 2 {
        return props.push(insert(game, feet, rng));
    }
    // The latest are the nearest.
    let index = rng.usize(props.len().saturating_sub(3)..props.len());
    let mut entity = game.entity(props[index]);
    match kind {
        3 | 4 => game.entity(props.remove(index)).despawn(),
        5 => toggle(&mut entity, ColliderDisabled),
        6 => toggle(&mut entity, Sensor),
        7 => {
            let filters = if rng.bool() { !PEOPLE } else { u32::MAX };
            entity.insert(CollisionLayers::from_bits(1, filters));
        }
        8 | 9 => change(&mut entity, prop(rng), rng),
        _ => change(&mut game.entity(floor), ground(rng, 40), rng),
    }
}

fn person(place: Transform) -> impl Bundle {
    let layers = CollisionLayers::from_bits(PEOPLE, !PEOPLE);
    (CharacterController::default(), layers, place)
}

/// Steps `kept` beside a new controller with its state, which has kept nothing.
#[track_caller]
fn step_beside_a_new_one(game: &mut Game, kept: Entity, when: &str) {
    let (state, input): (ControllerState, ControllerInput) = (*game.get(kept), *game.get(kept));
    let fresh = game.spawn((person(*game.get(kept)), state, input));
    game.run(1);
    let seen = |entity| {
        let (state, it) = (game.get::<ControllerState>(entity), game.output(entity));
        let touches = (it.ground(), it.wall(), it.ledge(), it.contacts());
        (state, it.status(), touches)
    };
    assert_eq!(seen(kept), seen(fresh), "{when}");
    game.entity(fresh).despawn();
}

#[test]
fn it_moves_as_one_that_looks_afresh_among_random_edits() {
    let (mut blocked, mut woken) = (0, 0);
    for seed in 0..48 {
        let (rng, mut game, mut props) = (&mut Rng::with_seed(seed), Game::empty(), Vec::new());
        let floor = game.spawn((RigidBody::Static, ground(rng, 40), Transform::IDENTITY));
        let (kept, mut still) = (game.spawn(person(standing_at(Vec3::Y * 0.2))), 0);
        game.run(1);
        for step in 0..600 {
            // It walks back past the middle, and then stands for three times as long.
            let (feet, walks) = (game.feet(kept), step % 200 < 50);
            if step % 50 == 0 {
                game.input(kept).velocity = (offset(rng, 2.0) - feet) * f32::from(walks);
            }
            let rests = still >= STEPS_TO_REST;
            if rests || walks && rng.u8(..5) == 0 {
                edit(&mut game, floor, &mut props, feet, rng);
            }
            let before = *game.get::<ControllerState>(kept);
            step_beside_a_new_one(&mut game, kept, &format!("seed {seed}, step {step}"));
            let has_changed = *game.get::<ControllerState>(kept) != before;
            woken += usize::from(has_changed && rests && step % 50 != 0);
            still = if has_changed || rests { 0 } else { still + 1 };
            let contacts = game.output(kept).contacts();
            blocked += usize::from(contacts.iter().any(|it| it.collider != floor));
        }
    }
    assert!(blocked > 200, "props were in its way on {blocked} steps");
    assert!(woken > 100, "edits woke it {woken} times");
}
