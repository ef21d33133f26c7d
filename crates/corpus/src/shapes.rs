//! Each repo's persistence diagrams, and the distances between them.

use rayon::prelude::*;
use seamline_analysis::{Diagram, bottleneck};

use crate::table::{Built, Columns, Draft};
use crate::{Repo, Result};

const DIAGRAMS: &str = "shape_pds.parquet";
const DISTANCES: &str = "wasserstein_h1.parquet";

/// Stored once for each pair, with the names in order.
#[derive(Debug, Clone)]
pub struct Distance {
    pub repos: [String; 2],
    /// The bottleneck distance between their diagrams of loops.
    pub h1: f64,
    /// The same for their diagrams of components.
    pub h0: f64,
}

/// `repos` are sorted by name.
pub(crate) fn write(draft: &Draft, repos: &[Repo], diagrams: &[Option<Diagram>]) -> Result<()> {
    let shaped: Vec<_> = repos.iter().zip(diagrams).filter_map(|(repo, it)| Some((&repo.name, it.as_ref()?))).collect();
    let rows = shaped.iter().flat_map(|&(repo, diagram)| [(repo, 0, &diagram.h0), (repo, 1, &diagram.h1)]);
    let columns = Columns::<(&String, u32, &Vec<(f64, f64)>)>::new()
        .with("repo", |row| row.0.clone())
        .with("dim", |row| row.1)
        .with("birth", |row| row.2.iter().map(|pair| pair.0).collect::<Vec<_>>())
        .with("death", |row| row.2.iter().map(|pair| pair.1).collect::<Vec<_>>());
    draft.write(DIAGRAMS, columns, rows)?;

    let pairs: Vec<_> =
        shaped.iter().enumerate().flat_map(|(at, a)| shaped[at + 1..].iter().map(move |b| (a, b))).collect();
    let distances = pairs.par_iter().map(|(a, b)| Distance {
        repos: [a.0.clone(), b.0.clone()],
        h1: bottleneck(&a.1.h1, &b.1.h1),
        h0: bottleneck(&a.1.h0, &b.1.h0),
    });
    let distances: Vec<_> = distances.collect();
    let columns = Columns::<Distance>::new()
        .with("repo_a", |row| row.repos[0].clone())
        .with("repo_b", |row| row.repos[1].clone())
        .with("distance", |row| row.h1)
        .with("distance_h0", |row| row.h0);
    draft.write(DISTANCES, columns, distances)
}

pub(crate) fn read(built: Built) -> Result<Vec<Distance>> {
    let table = built.open(DISTANCES)?;
    let names = table.column("repo_a")?.into_iter().zip(table.column("repo_b")?);
    let distances = table.column("distance")?.into_iter().zip(table.column("distance_h0")?);
    Ok(names.zip(distances).map(|(repos, (h1, h0))| Distance { repos: repos.into(), h1, h0 }).collect())
}
