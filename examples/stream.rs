//! Fits DynamicTriad and RNNE to a week of a changing network, and updates each with the next day.

use graphkin::eval::Forecast;
use graphkin::generate::small_world;
use graphkin::{DynamicEmbedder, DynamicModel, DynamicTriad, Rnne, Silent, Snapshots};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let day = |day: u64| small_world(1000 + 20 * day as usize, 3, 0.1, day);
    let week = Snapshots::new((0..7).map(day).collect::<Result<Vec<_>, _>>()?);
    for method in [&DynamicTriad::default() as &dyn DynamicEmbedder, &Rnne::default()] {
        let forecast = Forecast::of(method, &week, 1, 0, &Silent)?;
        println!("{}: forecast AUC {:.3}", method.name(), forecast.embedding.all);

        // `save` and `load` do the same through a file.
        let saved = method.fit(&week, &Silent)?.model.ok_or("both methods have a model")?.to_bytes();
        let mut model = DynamicModel::from_bytes(&saved)?;
        model.update(&day(7)?, &Silent)?;
        println!("  nearest to the newcomer 1130: {:?}", model.current().nearest(1130, 2)?);
        println!("  moved most: {:?}", model.moved_most(2));
        model
            .closure_probability(10, 14)
            .inspect(|chance| println!("  10 and 14 link next with chance {chance:.3}"));
        model.changed_nodes().inspect(|nodes| println!("  {} nodes changed", nodes.len()));
    }
    Ok(())
}
