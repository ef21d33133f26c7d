//! Follows a source set's dependencies through projects and libraries, to what it is compiled against.
//!
//! The graph grows breadth first, so the nearest version of an artifact wins, as in Maven. For Gradle, where the
//! highest wins, it is grown again until no version rises.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::declared::{DeclaredProject, TEST, TEST_FIXTURES, Tool};
use crate::dependency::{Artifact, Dependency, Exclusion, FIXTURES_CLASSIFIER, Packaging, Scope, TESTS_CLASSIFIER};
use crate::maven::{Model, Models};
use crate::{Project, SourceSet, SourceSetId, Str, path, version};

/// A raised version seldom raises another, and hardly ever a third.
const MAX_ROUNDS: usize = 4;

pub(crate) struct Resolver<'a> {
    projects: &'a [DeclaredProject],
    projects_by_name: FxHashMap<&'a str, Vec<usize>>,
    models: &'a mut Models,
    libraries: FxHashMap<(Artifact, Str, Tool), Rc<Library>>,
}

/// One version of an artifact, as far as the caches have it.
struct Library {
    version: Str,
    jar: Option<usize>,
    model: Option<Rc<Model>>,
    /// Its coordinates, if it ought to have a jar or POM that is not there.
    missing: Option<String>,
}

#[derive(Clone)]
enum Target {
    Set(SourceSetId),
    Library(Rc<Library>),
}

struct Node {
    target: Target,
    /// The node through which it was first reached, whose exclusions it inherits. The root is its own.
    parent: usize,
    exclusions: Vec<Exclusion>,
    /// The scope that the root declares or manages for it, which overrules that of any edge.
    scope: Option<Scope>,
    edges: Vec<(usize, Scope)>,
}

struct Graph<'a> {
    project: &'a DeclaredProject,
    /// In breadth-first order; the first is the source set being resolved.
    nodes: Vec<Node>,
    sets: FxHashMap<SourceSetId, usize>,
    artifacts: FxHashMap<Artifact, usize>,
    /// For Gradle, the versions that beat the first one met.
    raised: FxHashMap<Artifact, Str>,
    is_settled: bool,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(projects: &'a [DeclaredProject], models: &'a mut Models) -> Self {
        let mut projects_by_name = FxHashMap::<_, Vec<_>>::default();
        for (index, project) in projects.iter().enumerate() {
            projects_by_name.entry(project.name.as_str()).or_default().push(index);
        }
        Self { projects, projects_by_name, models, libraries: FxHashMap::default() }
    }

    pub(crate) fn resolve(&mut self, project: usize) -> Project {
        let declared = &self.projects[project];
        Project {
            folder: declared.folder.clone(),
            name: declared.name.to_string(),
            encoding: declared.encoding.clone(),
            launch: declared.launch.clone(),
            source_sets: (0..declared.sets.len()).map(|set| self.source_set(SourceSetId { project, set })).collect(),
        }
    }

    fn source_set(&mut self, id: SourceSetId) -> SourceSet {
        let mut graph = self.grow(id, FxHashMap::default());
        for _ in 1..MAX_ROUNDS {
            if graph.is_settled {
                break;
            }
            graph = self.grow(id, graph.raised);
        }
        let is_visible = graph.visible(id.set == 0);
        let declared = &graph.project.sets[id.set];
        let mut set = SourceSet {
            name: declared.name.clone(),
            folders: declared.folders.clone(),
            sees: Vec::new(),
            jars: Vec::new(),
            missing: graph.project.model.missing.clone(),
        };
        for (node, _) in graph.nodes.iter().zip(&is_visible).filter(|(_, is_visible)| **is_visible) {
            if let Target::Set(seen) = node.target {
                set.sees.push(seen);
            }
        }
        for index in graph.preorder().into_iter().filter(|&index| is_visible[index]) {
            if let Target::Library(library) = &graph.nodes[index].target {
                set.jars.extend(library.jar);
                set.missing.extend(library.missing.clone());
            }
        }
        set
    }

    fn grow(&mut self, root: SourceSetId, raised: FxHashMap<Artifact, Str>) -> Graph<'a> {
        let projects = self.projects;
        let project = &projects[root.project];
        let (sets, artifacts) = Default::default();
        let mut graph = Graph { project, nodes: Vec::new(), sets, artifacts, raised, is_settled: true };
        let own_sets: Vec<usize> = std::iter::once(root.set).chain(project.bases(root.set)).collect();
        for &set in &own_sets {
            graph.link_set(0, SourceSetId { set, ..root });
        }
        for dependency in own_sets.iter().flat_map(|&set| &project.sets[set].dependencies) {
            self.follow(&mut graph, 0, dependency);
        }
        let mut next = own_sets.len();
        while let Some(target) = graph.nodes.get(next).map(|node| node.target.clone()) {
            let dependencies = match &target {
                Target::Set(id) => {
                    graph.link_set(next, SourceSetId { set: 0, ..*id });
                    &projects[id.project].sets[id.set].dependencies[..]
                }
                Target::Library(library) => library.model.as_ref().map_or(&[][..], |model| &model.dependencies),
            };
            for dependency in dependencies.iter().filter(|dependency| dependency.is_passed_on()) {
                self.follow(&mut graph, next, dependency);
            }
            next += 1;
        }
        graph
    }

    fn follow(&mut self, graph: &mut Graph, from: usize, dependency: &Dependency) {
        let (artifact, tool) = (&dependency.artifact, graph.project.launch.tool);
        if graph.excludes(from, artifact) || (tool == Tool::Gradle && dependency.scope() == Scope::Runtime) {
            return;
        }
        let set = match graph.nodes[from].target {
            Target::Set(dependent) => self.set_for(dependency, dependent.project),
            Target::Library(_) => None,
        };
        if set.is_none() && (dependency.project.is_some() || artifact.packaging == Packaging::Archive) {
            return;
        }
        let known = match set {
            Some(set) => graph.sets.get(&set),
            None => graph.artifacts.get(artifact),
        };
        if let Some(&known) = known {
            graph.raise(known, dependency);
            return graph.nodes[from].edges.push((known, dependency.scope()));
        }

        // A project's own dependencies are already complete; its management overrules all others.
        let managed = if from == 0 { None } else { graph.project.model.managed(artifact) };
        let managed = managed.as_deref();
        let target = set.map_or_else(
            || {
                let managed_version = managed.map(|it| &it.version).filter(|it| !version::is_unknown(it));
                let wanted = managed_version.or(graph.raised.get(artifact)).unwrap_or(&dependency.version);
                Target::Library(self.library(artifact, wanted, tool))
            },
            Target::Set,
        );
        let scope = if from == 0 { Some(dependency.scope()) } else { managed.and_then(|it| it.scope) };
        let exclusions = dependency.exclusions.iter().chain(managed.iter().flat_map(|it| &it.exclusions));
        let index = graph.nodes.len();
        graph.nodes.push(Node {
            target,
            parent: from,
            exclusions: exclusions.cloned().collect(),
            scope,
            edges: Vec::new(),
        });
        graph.nodes[from].edges.push((index, dependency.scope()));
        graph.sets.extend(set.map(|set| (set, index)));
        if dependency.project.is_none() {
            graph.artifacts.entry(artifact.clone()).or_insert(index);
        }
    }

    /// The source set in the tree that a project's dependency means. Versions only break ties: the code at hand is
    /// a better guide than a jar of another release of it.
    fn set_for(&self, dependency: &Dependency, dependent: usize) -> Option<SourceSetId> {
        let Artifact { group, name, classifier, .. } = &dependency.artifact;
        let project = if let Some(folder) = &dependency.project {
            self.projects.binary_search_by(|project| project.folder.cmp(folder)).ok()?
        } else {
            let named = self.projects_by_name.get(name.as_str())?.iter().copied();
            let fitting =
                named.filter(|&it| it != dependent && (self.projects[it].group == *group || group.contains('$')));
            fitting.min_by_key(|&index| {
                let candidate = &self.projects[index];
                let distance = path::distance(&self.projects[dependent].folder, &candidate.folder);
                (distance, candidate.version != dependency.version)
            })?
        };
        let set = match classifier.as_str() {
            TESTS_CLASSIFIER | TEST => self.projects[project].set_named(TEST),
            FIXTURES_CLASSIFIER => self.projects[project].set_named(TEST_FIXTURES),
            _ => None,
        };
        Some(SourceSetId { project, set: set.unwrap_or(0) })
    }

    fn library(&mut self, artifact: &Artifact, wanted: &Str, tool: Tool) -> Rc<Library> {
        let models = &mut *self.models;
        let entry = self.libraries.entry((artifact.clone(), wanted.clone(), tool));
        Rc::clone(entry.or_insert_with(|| Rc::new(Library::find(models, artifact, wanted, tool))))
    }
}

impl Library {
    fn find(models: &mut Models, artifact: &Artifact, wanted: &Str, tool: Tool) -> Self {
        if !version::is_exact(wanted) {
            let newest = models.repository.newest(artifact, |version| version::satisfies(version, wanted));
            return Self::at(models, artifact, newest.as_ref().unwrap_or(wanted));
        }
        let exact = Self::at(models, artifact, wanted);
        // Plugins and rules that we cannot follow raise versions too, and Gradle downloads only the winner's jar.
        if tool == Tool::Gradle
            && exact.missing.is_some()
            && let Some(higher) = models.repository.newest(artifact, |it| version::compare(it, wanted).is_gt())
        {
            return Self::at(models, artifact, &higher);
        }
        exact
    }

    fn at(models: &mut Models, artifact: &Artifact, version: &Str) -> Self {
        let model = models.of_library(artifact, version);
        let wants_jar = artifact.packaging == Packaging::Jar;
        let jar = if wants_jar { models.repository.jar(artifact, version) } else { None };
        let is_missing = jar.is_none() && model.as_ref().is_none_or(|model| wants_jar && model.has_classes());
        Self { version: version.clone(), jar, model, missing: is_missing.then(|| artifact.coordinates(version)) }
    }
}

impl Graph<'_> {
    fn link_set(&mut self, from: usize, set: SourceSetId) {
        let index = *self.sets.entry(set).or_insert(self.nodes.len());
        if index == self.nodes.len() {
            let target = Target::Set(set);
            self.nodes.push(Node { target, parent: from, exclusions: Vec::new(), scope: None, edges: Vec::new() });
        }
        self.nodes[from].edges.push((index, Scope::Compile));
    }

    fn excludes(&self, from: usize, artifact: &Artifact) -> bool {
        let mut chain = std::iter::successors(Some(from), |&index| (index != 0).then(|| self.nodes[index].parent));
        chain.any(|index| self.nodes[index].exclusions.iter().any(|exclusion| exclusion.matches(artifact)))
    }

    fn raise(&mut self, known: usize, dependency: &Dependency) {
        let Dependency { artifact, version: wanted, .. } = dependency;
        let is_higher = |than: &Str| wanted != than && version::compare(wanted, than).is_gt();
        if self.project.launch.tool == Tool::Gradle
            && let Target::Library(library) = &self.nodes[known].target
            && version::is_exact(wanted)
            && is_higher(self.raised.get(artifact).unwrap_or(&library.version))
            && self.project.model.managed(artifact).is_none()
        {
            self.raised.insert(artifact.clone(), wanted.clone());
            self.is_settled = false;
        }
    }

    /// For each node, whether it is on the compile classpath. Tests see all.
    fn visible(&self, is_main: bool) -> Vec<bool> {
        let mut is_visible = vec![!is_main; self.nodes.len()];
        is_visible[0] = true;
        let mut pending = vec![0];
        while let Some(from) = pending.pop() {
            for &(to, scope) in &self.nodes[from].edges {
                let is_compiled_against = match self.nodes[to].scope.unwrap_or(scope) {
                    Scope::Compile | Scope::Provided => true,
                    Scope::Runtime => from == 0 && self.project.may_be_published,
                    Scope::Test => false,
                };
                if is_compiled_against && !is_visible[to] {
                    is_visible[to] = true;
                    pending.push(to);
                }
            }
        }
        is_visible
    }

    /// Maven's classpath order: each node, followed by all that it brought in.
    fn preorder(&self) -> Vec<usize> {
        let mut brought = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().skip(1) {
            brought[node.parent].push(index);
        }
        let (mut order, mut pending) = (Vec::new(), vec![0]);
        while let Some(index) = pending.pop() {
            order.push(index);
            pending.extend(brought[index].iter().rev());
        }
        order
    }
}
