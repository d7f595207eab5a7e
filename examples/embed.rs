//! Embeds a graph by Diffusion and by CINE, and measures both on edges that they never saw.

use graphkin::embed::modularity;
use graphkin::eval::{LinkScores, hide_edges};
use graphkin::generate::small_world;
use graphkin::{Cine, Diffusion, Embedder, Silent};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (shown, hidden) = hide_edges(&small_world(5000, 5, 0.1, 1)?, 0.15, 1)?;

    let vectors = Diffusion::default().dim(64).embed(&shown)?;
    println!("nearest to 17: {:?}", vectors.nearest(17, 3)?);
    println!("Diffusion: AUC {:.3}", LinkScores::prediction(&vectors, &shown, &hidden, 10, 1)?.auc);

    let fit = Cine::default().dim(64).fit(&shown, &Silent)?;
    println!("CINE: AUC {:.3}", LinkScores::prediction(&fit.embedding, &shown, &hidden, 10, 1)?.auc);
    println!(
        "{} communities, modularity {:.3}",
        fit.community_vectors.rows(),
        modularity(&shown, &fit.communities)?
    );
    Ok(())
}
