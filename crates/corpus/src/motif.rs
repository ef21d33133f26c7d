//! Motifs: three symbols joined by two edges, and the places where that recurs.

use std::fmt::Display;

use rustc_hash::FxHashMap;
use seamline_analysis::MotifShape;
use seamline_model::{EdgeKind, Key, Role, SymbolKind};
use strum::VariantArray;

use crate::table::{Built, Columns, Draft};
use crate::{Repo, Result, Symbol};

/// What tells the nodes of a motif apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::VariantArray, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Typing {
    /// The kinds of symbols.
    Kind,
    /// The roles of whole types.
    Role,
}

impl Typing {
    /// That of the motifs, and that of their instances.
    fn files(self) -> [&'static str; 2] {
        match self {
            Self::Kind => ["motifs.parquet", "motif_instances.parquet"],
            Self::Role => ["role_motifs.parquet", "role_motif_instances.parquet"],
        }
    }

    fn name(self, node_kind: u8) -> &'static str {
        match self {
            Self::Kind => SymbolKind::VARIANTS[usize::from(node_kind)].into(),
            Self::Role => Role::VARIANTS[usize::from(node_kind)].into(),
        }
    }
}

#[derive(Debug, Clone, Copy, strum::Display, strum::EnumString)]
pub(crate) enum Shape {
    /// From the first node through the centre to the last.
    #[strum(serialize = "path")]
    Path,
    /// Both edges leave the centre.
    V,
    /// Both end at it.
    W,
}

/// The rows of three symbols. The centre is the second.
pub type Instance = [usize; 3];

#[derive(Debug, Clone)]
pub struct Motif {
    pub id: String,
    pub signature: String,
    pub(crate) shape: Shape,
    /// The centre's edge with the first node, and that with the last.
    pub arms: [EdgeKind; 2],
    pub support: u64,
    pub repo_coverage: Vec<String>,
    /// Some of them, from each repo in turn.
    pub instances: Vec<Instance>,
}

/// Motifs know `DECLARES` by its other name.
pub fn edge_name(kind: EdgeKind) -> &'static str {
    if kind == EdgeKind::Declares { "CONTAINS" } else { kind.into() }
}

impl Motif {
    pub(crate) fn new(found: &seamline_analysis::Motif, typing: Typing, repos: &[Repo]) -> Self {
        let mut motif = Self {
            id: String::new(),
            signature: String::new(),
            shape: match found.shape() {
                MotifShape::Path => Shape::Path,
                MotifShape::V => Shape::V,
                MotifShape::W => Shape::W,
            },
            arms: [0, 1].map(|arm| EdgeKind::VARIANTS[usize::from(found.arms[arm].edge_kind)]),
            support: found.support,
            repo_coverage: found.repos.iter().map(|&repo| repos[repo as usize].name.clone()).collect(),
            instances: found
                .instances
                .iter()
                .map(|it| [it.ends[0], it.centre, it.ends[1]].map(|at| at as usize))
                .collect(),
        };
        let kinds = [found.arms[0].node_kind, found.centre_kind, found.arms[1].node_kind];
        motif.signature = format!("{}  {}", motif.shape, motif.arrows(kinds.map(|kind| typing.name(kind))));
        motif.id = format!("m:{:012x}", Key::of(&motif.signature).0 >> 16);
        motif
    }

    /// The motif with an instance's names. An end in another repo than the centre's says which.
    pub fn spell(&self, instance: &Instance, symbols: &[Symbol]) -> String {
        let home = &symbols[instance[1]].repo;
        self.arrows(instance.map(|at| match &symbols[at] {
            symbol if symbol.repo == *home => symbol.short_name().to_owned(),
            symbol => format!("{} (in {})", symbol.short_name(), symbol.repo),
        }))
    }

    fn arrows(&self, [first, centre, last]: [impl Display; 3]) -> String {
        let [a, b] = self.arms.map(edge_name);
        match self.shape {
            Shape::Path => format!("{first} -{a}-> {centre} -{b}-> {last}"),
            Shape::V => format!("{centre} -{a}-> {first} ; {centre} -{b}-> {last}"),
            Shape::W => format!("{first} -{a}-> {centre} ; {last} -{b}-> {centre}"),
        }
    }

    /// Distinct and sorted.
    pub fn edge_kinds(&self) -> Vec<&'static str> {
        let mut names = self.arms.map(edge_name).to_vec();
        names.sort_unstable();
        names.dedup();
        names
    }
}

pub(crate) fn write(draft: &Draft, typing: Typing, motifs: &[Motif], symbols: &[Symbol]) -> Result<()> {
    let [of_motifs, of_instances] = typing.files();
    let columns = Columns::<&Motif>::new()
        .with("motif_id", |it| it.id.clone())
        .with("signature", |it| it.signature.clone())
        .with("size_nodes", |_| 3_u32)
        .with("size_edges", |_| 2_u32)
        .with("support", |it| it.support.cast_signed())
        .with("repo_coverage", |it| it.repo_coverage.clone())
        .with("edge_kinds", |it| it.edge_kinds().into_iter().map(str::to_owned).collect::<Vec<_>>())
        .with("shape", |it| it.shape.to_string())
        .with("first_edge", |it| it.arms[0].to_string())
        .with("last_edge", |it| it.arms[1].to_string());
    draft.write(of_motifs, columns, motifs)?;
    let columns = Columns::<(&Motif, &Instance)>::new()
        .with("motif_id", |(motif, _)| motif.id.clone())
        .with("symbol_id", |(_, it)| symbols[it[1]].id.to_string())
        .with("repo", |(_, it)| symbols[it[1]].repo.to_string())
        .with("file", |(_, it)| symbols[it[1]].file.clone())
        .with("line", |(_, it)| symbols[it[1]].line)
        .with("symbol_rows", |(_, it)| it.map(|at| at as u32).to_vec());
    let instances = motifs.iter().flat_map(|motif| motif.instances.iter().map(move |it| (motif, it)));
    draft.write(of_instances, columns, instances)
}

pub(crate) fn read(built: Built, typing: Typing) -> Result<Vec<Motif>> {
    let [of_motifs, of_instances] = typing.files();
    let table = built.open(of_instances)?;
    let mut instances: FxHashMap<String, Vec<Instance>> = FxHashMap::default();
    for (id, rows) in table.column("motif_id")?.into_iter().zip(table.column::<Vec<u32>>("symbol_rows")?) {
        let rows = <[u32; 3]>::try_from(rows).map_err(|_| table.damaged("an instance has not three symbols"))?;
        instances.entry(id).or_default().push(rows.map(|at| at as usize));
    }
    let table = built.open(of_motifs)?;
    let (shapes, supports) = (table.parsed("shape")?, table.column::<i64>("support")?);
    let (firsts, lasts) = (table.parsed("first_edge")?, table.parsed("last_edge")?);
    let texts =
        table.column("motif_id")?.into_iter().zip(table.column("signature")?).zip(table.column("repo_coverage")?);
    let motif = |(at, ((id, signature), repo_coverage)): (usize, ((String, _), _))| Motif {
        instances: instances.remove(&id).unwrap_or_default(),
        id,
        signature,
        shape: shapes[at],
        arms: [firsts[at], lasts[at]],
        support: supports[at].cast_unsigned(),
        repo_coverage,
    };
    Ok(texts.enumerate().map(motif).collect())
}
