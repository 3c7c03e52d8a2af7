//! `Characters`, on the parry world. Each expected value follows from the scene and the default settings.

mod inputs;
mod neighbours;
mod network;
mod one_way;
mod platforms;
mod queries;
mod report;
mod rig;
mod sizes;
mod swimming;

#[test]
fn the_game_holds_on_parry() {
    avoidance_conformance::game::check::<avoidance_conformance::game::ParryGame>();
}
