//! Controllers that push each other aside.

use super::log;
use super::prelude::bevy::reflect::GetPath;
use super::prelude::*;

fn yielder(game: &mut Game, feet: Vec3) -> Entity {
    let entity = game.player(feet);
    game.entity(entity).insert(Yielding::default());
    entity
}

fn on_a_floor() -> (Game, Entity) {
    let (mut game, player) = Game::on_a_floor();
    game.entity(player).insert(Yielding::default());
    (game, player)
}

/// Twenty places, a metre apart, from x = -5 to -2.
fn square() -> Vec<Vec3> {
    let place = |index: i16| vec3(f32::from(index / 5 - 5), 0., f32::from(index % 5 - 2));
    (0..20).map(place).collect()
}

/// A crowd at `places` that steers at a point beyond a door of 1.2 m, at x = 0.
fn at_a_door(places: &[Vec3]) -> (Game, Vec<Entity>) {
    fn steer(mut walkers: Query<(&Position, &mut ControllerInput)>) {
        for (position, mut input) in &mut walkers {
            let way = (Vec3::X * 12. - position.0).with_y(0.);
            input.velocity = way.normalize_or_zero() * 3.;
        }
    }
    let mut game = Game::empty();
    game.floor();
    game.spawn((RigidBody::Static, block([0., 0., 0.6], [0.3, 3., 20.])));
    game.spawn((RigidBody::Static, block([0., 0., -20.], [0.3, 3., -0.6])));
    game.0.add_systems(Update, steer);
    let crowd = places.iter().map(|&it| yielder(&mut game, it)).collect();
    (game, crowd)
}

#[test]
fn twenty_all_pass_a_door() {
    let (mut game, crowd) = at_a_door(&square());
    game.set_steps_a_frame(1.6);
    // 15 seconds.
    for _ in 0..600 {
        game.run(1);
        for (index, &walker) in crowd.iter().enumerate() {
            let feet = game.feet(walker);
            let to_wall = vec2((feet.x - 0.15).abs() - 0.15, 0.6 - feet.z.abs());
            assert!(to_wall.max(Vec2::ZERO).length() >= 0.4 - REST, "{feet}");
            assert!(feet.y.abs() <= REST, "{feet}");
            for &other in &crowd[..index] {
                assert!(feet.distance(game.feet(other)) >= 0.6 - REST);
            }
        }
    }
    for walker in crowd {
        assert!(game.feet(walker).x > 0.7, "{}", game.feet(walker));
    }
    assert_eq!(log::lines(), [""; 0]);
}

#[test]
fn the_order_of_spawns_and_of_tables_changes_no_bit() {
    let ends = |places: &[Vec3], named: usize| {
        let (mut game, crowd) = at_a_door(places);
        for &walker in &crowd[..named] {
            game.entity(walker).insert(Name::new("In another table"));
        }
        game.run(2 * RATE);
        Vec::from_iter(crowd.iter().map(|&walker| game.feet(walker)))
    };
    let mut places = square();
    let mut forward = ends(&places, 0);
    places.reverse();
    forward.reverse();
    assert_eq!(ends(&places, 7), forward);
}

#[test]
fn a_heavy_one_pushes_through_idle_ones() {
    let mut game = Game::empty();
    game.floor();
    let idle = Vec::from_iter(square().into_iter().map(|it| yielder(&mut game, it)));
    let heavy = yielder(&mut game, vec3(-6., 0., 0.1));
    game.get_mut::<Yielding>(heavy).mass = 700.;
    game.set_steps_a_frame(0.5);
    // At half its speed, three seconds take it past the last row.
    game.walk(heavy, Vec3::X * 3., 6 * RATE);
    assert!(game.feet(heavy).x > -1.5, "{}", game.feet(heavy));
    let is_moved = |&(it, start): &(Entity, Vec3)| game.feet(it).distance(start) > 0.2;
    assert!(idle.into_iter().zip(square()).filter(is_moved).count() >= 4);
}

#[test]
fn a_bad_set_up_gets_one_line_and_still_blocks() {
    let masses = [0., -1., f32::NAN, f32::INFINITY].map(|mass| ("mass", mass, None));
    for (cause, mass, height) in masses.into_iter().chain([("height", 70., Some(0.1))]) {
        let (mut game, player) = on_a_floor();
        let pusher = yielder(&mut game, vec3(-1., 0., 5.));
        let broken = game.player(Vec3::Z * 5.);
        (game.entity(broken)).insert((Name::new("Broken"), Yielding::new(mass)));
        game.input(broken).height = height;
        game.input(broken).velocity = Vec3::X;
        game.input(pusher).velocity = Vec3::X;
        game.input(player).velocity = Vec3::X;
        for _ in 0..RATE {
            game.run(1);
            assert!(game.feet(pusher).distance(Vec3::Z * 5.) >= 0.6 - REST);
        }
        log::assert_one_line(&["ERROR", "\"Broken\"", cause]);
        assert_near(game.feet(broken), [0., 0., 5.], 1e-6);
        assert_near(game.feet(player), [1., 0., 0.], REST);
    }
}

#[test]
fn it_and_one_that_does_not_yield_block_each_other() {
    let (mut game, soft) = on_a_floor();
    let solid = game.player(Vec3::X * 2.);
    game.walk(soft, Vec3::X * 3., RATE);
    game.input(soft).velocity = Vec3::ZERO;
    game.walk(solid, Vec3::X * -3., RATE);
    assert_near(game.feet(soft), [1.2, 0., 0.], REST);
    assert_near(game.feet(solid), [2., 0., 0.], REST);
}

#[test]
fn layers_and_sensors_let_it_through_walls_and_others_that_yield() {
    let (mut game, player) = on_a_floor();
    let [masked, ghost, pushed] = [2., 4., 9.].map(|x| yielder(&mut game, Vec3::X * x));
    let curtain = game.wall(6.);
    game.entity(player).insert(CollisionLayers::new(2, 1));
    game.entity(masked).insert(CollisionLayers::new(4, 1));
    game.entity(curtain).insert(CollisionLayers::new(8, 1));
    game.entity(ghost).insert(Sensor);
    game.walk(player, Vec3::X * 4., 2 * RATE);
    assert_near(game.feet(player), [8., 0., 0.], REST);
    assert_near(game.feet(masked), [2., 0., 0.], REST);
    assert_near(game.feet(ghost), [4., 0., 0.], REST);
    game.run(RATE);
    assert!(game.feet(pushed).distance(Vec3::X * 9.) > 0.2);
}

#[test]
fn both_are_told_of_a_bump() {
    let (mut game, player) = on_a_floor();
    let other = yielder(&mut game, Vec3::X * 0.81);
    game.walk(player, Vec3::X, 1);
    let hits = game.0.world().resource::<Messages<ControllerHit>>();
    for (entity, collider, side) in [(player, other, -1.), (other, player, 1.)] {
        let is_it = |it: &&ControllerHit| (it.entity, it.contact.collider) == (entity, collider);
        let hit = hits.iter_current_update_messages().find(is_it).unwrap();
        assert!(game.output(entity).contacts().contains(&hit.contact));
        assert_near(hit.contact.normal, [side, 0., 0.], 0.02);
        assert_near(hit.contact.point, [0.41, HALF_HEIGHT, 0.], 0.02);
    }
}

#[test]
fn alone_it_does_all_that_another_controller_does() {
    let play = |yields: bool| {
        let (mut game, player) = Game::on_a_floor();
        if yields {
            game.entity(player).insert(Yielding::default());
        }
        game.wall(2.);
        game.spawn(block([10., 0., -5.], [20., 10., 5.]));
        let mut seen = Vec::new();
        for frame in 0..2 * RATE {
            match frame {
                5 => game.input(player).jump = Some(5.),
                60 => game.input(player).height = Some(1.),
                90 => _ = game.entity(player).insert(standing_at(vec3(15., 4., 0.))),
                _ => {}
            }
            game.walk(player, vec3(3., 0., 1.), 1);
            let (output, shape) = (game.output(player), game.get::<Collider>(player));
            let height = shape.shape().as_capsule().unwrap().height();
            seen.push((
                game.feet(player),
                output.velocity(),
                output.is_grounded(),
                height,
            ));
        }
        assert!(game.output(player).status().is_stuck());
        log::assert_one_line(&["WARN", "fail-safe"]);
        seen
    };
    assert_eq!(play(true), play(false));
}

#[test]
fn an_inspector_can_edit_the_mass() {
    let (mut game, player) = on_a_floor();
    let registry = game.0.world().resource::<AppTypeRegistry>().read();
    let entry = registry.get_with_short_type_path("Yielding").unwrap();
    let component = entry.data::<ReflectComponent>().unwrap().clone();
    drop(registry);
    let mut entity = game.entity(player);
    let mut reflected = component.reflect_mut(&mut entity).unwrap();
    *reflected.path_mut("mass").unwrap() = 5_f32;
    assert_eq!(game.get::<Yielding>(player), &Yielding::new(5.));
}
