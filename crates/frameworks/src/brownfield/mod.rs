//! What a project declares where inference fails it: the `@Codebase…` annotations, and `.java-codebase-rag.yml`.

mod axis;
mod marks;
mod overrides;
mod roles;

use seamline_model::ends::Ends;
use seamline_model::facts::{Annotation, MethodFacts, TypeFacts};
use seamline_model::summary::FileSummary;
use seamline_model::{EdgeKind, Extent, Gap, GapKind, Mentions, Modifiers, NodeId, Role, SourceLayer, SymbolKind};
use seamline_service_config::Config;

use crate::{Context, annotations};
use axis::{Axis, Facets};
pub use overrides::Overrides;
pub(crate) use roles::{capabilities, entry_point, role};

pub(crate) fn is_present(facts: &[TypeFacts], overrides: &Overrides) -> bool {
    facts.iter().any(|ty| Axis::ALL.iter().any(|&axis| is_declared(axis, ty, overrides)))
}

fn is_declared(axis: Axis, ty: &TypeFacts, overrides: &Overrides) -> bool {
    let table = overrides.ends(axis);
    let is_listed = |list: &[Annotation]| table.among(list.iter().chain(annotations::carried(list))).is_some();
    let methods = ty.methods.iter().chain(&ty.inherited_methods);
    let mut declarations = methods.flat_map(|method| std::iter::once(method).chain(&method.overrides));
    ty.kind != SymbolKind::Annotation
        && (table.for_type(ty).is_some()
            || is_listed(&ty.annotations)
            || declarations.any(|it| axis.mark().is_written_or_carried(&it.annotations) || is_listed(&it.annotations)))
}

/// Lets each layer in turn overrule the ends that the file has so far.
pub(crate) fn apply(file: &FileSummary, context: &Context<'_>, ends: &mut Ends) {
    for ty in &file.types {
        for axis in Axis::ALL.into_iter().filter(|&axis| is_declared(axis, ty, context.overrides)) {
            let config = context.config(file);
            Layers { axis, ty, context, config, ends }.apply();
        }
    }
}

/// Of one axis, on one type.
struct Layers<'a> {
    axis: Axis,
    ty: &'a TypeFacts,
    context: &'a Context<'a>,
    config: &'a Config,
    ends: &'a mut Ends,
}

impl<'a> Layers<'a> {
    fn apply(&mut self) {
        let (ty, mark) = (self.ty, self.axis.mark());
        let table = self.context.overrides.ends(self.axis);
        let methods = self.annotated_methods();

        self.amend_type(table.among(&ty.annotations), SourceLayer::LayerBAnn);
        for (method, lists) in &methods {
            let entry = lists.iter().find_map(|list| table.among(*list));
            self.amend(method.id, method.extent, entry, SourceLayer::LayerBAnn);
        }
        self.amend_type(table.among(annotations::carried(&ty.annotations)), SourceLayer::LayerAMeta);
        for (method, lists) in &methods {
            let entry = lists.iter().find_map(|list| table.among(annotations::carried(list)));
            self.amend(method.id, method.extent, entry, SourceLayer::LayerAMeta);
            self.replace(
                method,
                lists.iter().map(|list| mark.among(annotations::carried(list))),
                SourceLayer::LayerAMeta,
            );
            self.replace(method, lists.iter().map(|list| mark.among(*list)), SourceLayer::LayerCSource);
        }
        self.amend_type(table.for_type(ty), SourceLayer::LayerBFqn);
    }

    /// Each with the lists of annotations that count for it, the nearest first. Like a mapping, an inbound
    /// declaration is served by the classes that inherit it. An outbound one stays where it is written, and
    /// elsewhere only overrules what was inferred.
    fn annotated_methods(&self) -> Vec<(&'a MethodFacts, Vec<&'a [Annotation]>)> {
        let (ty, program) = (self.ty, self.context.program);
        let is_abstract = ty.modifiers.contains(Modifiers::ABSTRACT);
        let has_heirs =
            || [EdgeKind::Extends, EdgeKind::Implements].iter().any(|&kind| !program.sources(ty.id, kind).is_empty());
        let leaves_to_heirs = self.axis.is_inbound() && is_abstract && has_heirs();
        let mut of_ancestors = ty.ancestors.iter().flat_map(|ancestor| annotations::meanings(&ancestor.annotations));
        let serves = self.axis.is_inbound() && !is_abstract && !of_ancestors.any(|it| it.role() == Some(Role::Client));
        let inherits = |method: &MethodFacts| serves || self.axis.layer(self.ends, method.id).is_some();

        let is_heritable = |method: &MethodFacts| !method.modifiers.intersects(Modifiers::PRIVATE | Modifiers::STATIC);
        let own = ty.methods.iter().filter(|method| !(leaves_to_heirs && is_heritable(method)));
        let methods = own.chain(ty.inherited_methods.iter().filter(|method| inherits(method))).map(|method| {
            let overridden = method.overrides.iter().filter(|_| inherits(method));
            (method, std::iter::once(method).chain(overridden).map(|it| it.annotations.as_slice()).collect())
        });
        methods.collect()
    }

    /// An entry for a whole type amends the ends that its methods have. If none has any, it gives one to each.
    fn amend_type(&mut self, entry: Option<&Facets>, layer: SourceLayer) {
        if entry.is_none() {
            return;
        }
        let program = self.context.program;
        let own = program.targets(self.ty.id, EdgeKind::Declares).into_iter().filter_map(|id| program.symbol(id));
        let own: Vec<_> = own.collect();
        let inherited = self.ty.inherited_methods.iter().map(|method| (method.id, method.extent));
        let mut members: Vec<_> = own.iter().map(|node| (node.id, node.extent)).chain(inherited).collect();
        members.retain(|(id, _)| self.axis.layer(self.ends, *id).is_some());
        if members.is_empty() {
            let hidden = Modifiers::PRIVATE | Modifiers::SYNTHETIC;
            let methods = own.iter().filter(|node| {
                node.symbol().is_some_and(|it| it.kind == SymbolKind::Method && !it.modifiers.intersects(hidden))
            });
            members.extend(methods.map(|node| (node.id, node.extent)));
        }
        for (member, extent) in members {
            self.amend(member, extent, entry, layer);
        }
    }

    /// An entry of the configuration takes what it omits from the ends that it replaces.
    fn amend(&mut self, member: NodeId, extent: Extent, entry: Option<&Facets>, layer: SourceLayer) {
        let Some(entry) = entry.filter(|_| self.axis.layer(self.ends, member) <= Some(layer)) else { return };
        let entry = entry.clone().expanded(|text| self.config.expand(text));
        let mut amended: Vec<_> = self.axis.take(self.ends, member).into_iter().map(|it| entry.over(it)).collect();
        amended.dedup();
        self.declare(member, extent, if amended.is_empty() { vec![entry] } else { amended }, layer);
    }

    /// The nearest annotations are the only source of their axis.
    fn replace(
        &mut self,
        method: &MethodFacts,
        mut marks: impl Iterator<Item = Vec<&'a Annotation>>,
        layer: SourceLayer,
    ) {
        let Some(marks) = marks.find(|marks| !marks.is_empty()) else { return };
        let replaced = self.axis.take(self.ends, method.id);
        let served_by = replaced.into_iter().find_map(|it| it.framework).filter(|_| self.axis == Axis::HttpRoute);
        let declared = marks.into_iter().map(|mark| {
            let facets = Axis::read(mark).expanded(|text| self.config.expand(text));
            Facets { framework: facets.framework.clone().or_else(|| served_by.clone()), ..facets }
        });
        self.declare(method.id, method.extent, declared.collect(), layer);
    }

    fn declare(&mut self, member: NodeId, at: Extent, declared: Vec<Facets>, layer: SourceLayer) {
        // An inferred route's gap spans its handler, and a request's lies within the method.
        if at != self.ty.extent {
            self.ends.gaps.retain(|gap| {
                let spans = (gap.line, gap.end_line) == (at.line, at.end_line);
                match self.axis {
                    Axis::HttpRoute => !spans,
                    Axis::Client => spans || gap.line < at.line || gap.end_line > at.end_line,
                    Axis::AsyncRoute | Axis::Producer => true,
                }
            });
        }
        for facets in declared {
            if self.axis.put(self.ends, member, at, facets, layer).is_none() {
                self.ends.gaps.push(Gap {
                    kind: GapKind::Seam,
                    line: at.line,
                    end_line: at.end_line,
                    reason: "a route is declared here without a path or a topic".into(),
                    mentions: Mentions::in_text(crate::roles::simple_name(self.ty)),
                });
            }
        }
    }
}
