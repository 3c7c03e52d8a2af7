//! Two movers on the stand-alone world: ours and the original.

use avoidance_conformance::Scene;
use avoidance_conformance::backend::{Refused, build};
use avoidance_conformance::backends::parry::Parry;
use avoidance_conformance::original::Original;

use super::timing::Entrant;
use super::walks::SHAPE;

pub fn ours(scene: &Scene) -> Result<Entrant, Refused> {
    let parry = build::<Parry>(scene)?;
    Ok(Box::new(move |heat| heat.slide_in(&parry.world().view())))
}

pub fn original(scene: &Scene) -> Result<Entrant, Refused> {
    let parry = build::<Parry>(scene)?;
    Ok(Box::new(move |heat| {
        let (world, original) = (parry.world().view(), Original::new(SHAPE));
        heat.slide(|from, by| original.move_by(&world, from, by).position);
    }))
}
