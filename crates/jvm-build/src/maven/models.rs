//! Finds the parents and BOMs of POMs, in the tree or in a cache, and builds each model once.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::pom::Pom;
use super::{Model, POM};
use crate::dependency::{Artifact, Dependency, Packaging};
use crate::repository::Repository;
use crate::xml::Element;
use crate::{BuildFiles, Problem, Str, path, version};

/// The longest chain of parents, or of imports, that is followed.
const MAX_CHAIN: usize = 32;

/// Where a POM is.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Place {
    Tree { folder: String },
    Cache { group: Str, name: Str, version: Str },
}

pub(crate) struct Models {
    pub(crate) repository: Repository,
    /// By folder.
    tree: BTreeMap<String, Rc<Pom>>,
    cached_poms: FxHashMap<Place, Option<Rc<Pom>>>,
    /// Also `None` while a model is being built, which cuts a cycle of imports.
    built: FxHashMap<Place, Option<Rc<Model>>>,
    import_depth: usize,
}

impl Models {
    pub(crate) fn new(files: &BuildFiles, repository: Repository, problems: &mut Vec<Problem>) -> Self {
        let mut tree = BTreeMap::new();
        for (file, text) in files.iter().filter(|(file, _)| path::name(file) == POM) {
            let (pom, error) = Pom::of_project(text);
            problems.extend(error.map(|error| error.in_file(file, text)));
            tree.insert(path::parent(file).to_owned(), Rc::new(pom));
        }
        Self { repository, tree, cached_poms: FxHashMap::default(), built: FxHashMap::default(), import_depth: 0 }
    }

    /// The model of each POM in the tree, with its folder.
    pub(super) fn of_tree(&mut self) -> Vec<(String, Rc<Model>)> {
        let folders: Vec<String> = self.tree.keys().cloned().collect();
        folders.into_iter().filter_map(|folder| Some((folder.clone(), self.model(&Place::Tree { folder })?))).collect()
    }

    pub(crate) fn of_library(&mut self, artifact: &Artifact, version: &str) -> Option<Rc<Model>> {
        let (group, name) = (artifact.group.clone(), artifact.name.clone());
        self.model(&Place::Cache { group, name, version: version.into() })
    }

    /// A model for the project in `folder`, whose versions are managed by these entries and then by these BOMs.
    pub(crate) fn managing(&mut self, folder: &str, entries: &[Dependency], boms: &[Dependency]) -> Model {
        let managed = entries.iter().map(|entry| (entry.artifact.clone(), Some(Rc::new(entry.clone())))).collect();
        let mut model = Model { managed: RefCell::new(managed), ..Model::default() };
        let place = Place::Tree { folder: folder.to_owned() };
        for bom in boms {
            self.import(&mut model, &place, bom);
        }
        model
    }

    fn pom(&mut self, place: &Place) -> Option<Rc<Pom>> {
        match place {
            Place::Tree { folder } => self.tree.get(folder).cloned(),
            Place::Cache { group, name, version } => {
                let read = || self.repository.pom(group, name, version).map(|text| Rc::new(Pom::of_library(&text)));
                self.cached_poms.entry(place.clone()).or_insert_with(read).clone()
            }
        }
    }

    fn model(&mut self, place: &Place) -> Option<Rc<Model>> {
        if let Some(known) = self.built.get(place) {
            return known.clone();
        }
        self.built.insert(place.clone(), None);
        let mut model = Model { lineage: vec![self.pom(place)?], ..Model::default() };
        self.add_parents(&mut model, place.clone());
        let imports = model.lineage.iter().flat_map(|pom| &pom.imports);
        for bom in imports.map(|element| model.dependency(element)).collect::<Vec<_>>() {
            self.import(&mut model, place, &bom);
        }
        model.dependencies = model.effective_dependencies();
        let model = Rc::new(model);
        self.built.insert(place.clone(), Some(Rc::clone(&model)));
        Some(model)
    }

    fn add_parents(&mut self, model: &mut Model, mut place: Place) {
        while let Some(written) = model.lineage.last().and_then(|pom| pom.parent.as_ref()) {
            let wanted = model.dependency(written);
            place = self.at_relative_path(&place, written).unwrap_or_else(|| self.locate(&place, &wanted));
            let Some(parent) = self.pom(&place) else {
                return model.missing.push(wanted.artifact.coordinates(&wanted.version));
            };
            if model.lineage.len() == MAX_CHAIN || model.lineage.iter().any(|pom| Rc::ptr_eq(pom, &parent)) {
                return;
            }
            model.lineage.push(parent);
        }
    }

    fn at_relative_path(&self, child: &Place, parent: &Element) -> Option<Place> {
        let Place::Tree { folder } = child else { return None };
        let written = parent.child("relativePath").map_or("..", Element::text);
        let folder = path::resolve(folder, written.trim_end_matches(POM)).filter(|found| found != folder)?;
        let pom = self.tree.get(&folder)?;
        (pom.name == parent.value("artifactId") && pom.group == parent.value("groupId"))
            .then_some(Place::Tree { folder })
    }

    /// A POM in the tree refers to the nearest one there that has these coordinates; otherwise it is to a cache.
    fn locate(&mut self, from: &Place, wanted: &Dependency) -> Place {
        let Artifact { group, name, .. } = wanted.artifact.clone();
        if let Place::Tree { folder: from } = from {
            let fitting =
                self.tree.iter().filter(|(folder, pom)| pom.name == name && pom.group == group && *folder != from);
            let nearest =
                fitting.min_by_key(|(folder, pom)| (path::distance(from, folder), pom.version != wanted.version));
            if let Some((folder, _)) = nearest {
                return Place::Tree { folder: folder.clone() };
            }
        }
        let mut version = wanted.version.clone();
        if !version::is_exact(&version) {
            let pom = Artifact::new(&group, &name, Packaging::Pom);
            version = self.repository.newest(&pom, |it| version::satisfies(it, &wanted.version)).unwrap_or(version);
        }
        Place::Cache { group, name, version }
    }

    fn import(&mut self, model: &mut Model, from: &Place, bom: &Dependency) {
        if self.import_depth == MAX_CHAIN {
            return;
        }
        let place = self.locate(from, bom);
        self.import_depth += 1;
        match self.model(&place) {
            Some(imported) => model.imports.push(imported),
            None if self.pom(&place).is_none() => model.missing.push(bom.artifact.coordinates(&bom.version)),
            None => {}
        }
        self.import_depth -= 1;
    }
}
