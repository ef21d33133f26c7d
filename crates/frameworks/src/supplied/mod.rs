//! What a container gives the code, for the evaluator: beans, configured values and the addresses of services.

mod accessors;
mod customizers;
mod lookups;
mod settings;

use std::sync::Arc;

use seamline_flow::{Flow, Frame, Shape, Supplier, Supply, Value};
use seamline_model::facts::{Annotation, TypeFacts, Variable};
use seamline_model::summary::{FileSummary, Member};
use seamline_model::{EntryPoint, Modifiers, NodeId, Str};
use seamline_service_config::Config;

use crate::tables::Meaning;
use crate::{Context, annotations, beans, injection};

/// The evaluator, for one file.
pub(crate) fn flow<'a>(context: &Context<'a>) -> Flow<'a> {
    Flow::new(context.program, Container(*context))
}

struct Container<'a>(Context<'a>);

/// Where something is supplied.
struct Place<'p> {
    flow: &'p Flow<'p>,
    frame: &'p Frame,
    file: &'p FileSummary,
    /// The field or method.
    member: NodeId,
}

impl Supplier for Container<'_> {
    fn service(&self, symbol: NodeId) -> Option<Str> {
        let is_deployable = |name: &Str| self.0.estate.service(name).is_some_and(|service| service.is_deployable);
        self.0.program.service(symbol).filter(is_deployable)
    }

    fn field(&self, flow: &Flow<'_>, frame: &Frame, field: NodeId, key: Option<&str>) -> Option<Supply> {
        let file = self.file(field)?;
        let mut fields = file.types.iter().flat_map(|ty| ty.fields.iter().map(move |variable| (ty, variable)));
        let (ty, variable) = fields.find(|(_, variable)| variable.id == Some(field))?;
        let place = Place { flow, frame, file: &file, member: field };
        if let Some(value) = settings::annotated(&variable.annotations, &variable.ty, || self.config(&place)) {
            return Some(Supply::Value(value));
        }
        if has(&variable.annotations, Meaning::Inject) {
            return Some(Supply::Value(self.beans(&place, ty, variable)));
        }
        let prefix = key.map(Str::from).or_else(|| settings::prefix(&ty.annotations))?;
        settings::bound(self.0.program, self.config(&place), &prefix, ty, variable)
    }

    fn parameter(&self, flow: &Flow<'_>, frame: &Frame, member: NodeId, index: usize) -> Option<Value> {
        let file = self.file(member)?;
        let mut methods = file.types.iter().flat_map(|ty| ty.methods.iter().map(move |method| (ty, method)));
        let (ty, method) = methods.find(|(_, method)| method.id == member)?;
        let param = method.params.get(index)?;
        let place = Place { flow, frame, file: &file, member };
        let is_generated = method.modifiers.contains(Modifiers::SYNTHETIC);
        let field = ty.fields.iter().find(|field| is_generated && field.name == param.name);
        let around = field.map_or(&method.annotations, |field| &field.annotations);
        let setting = |annotations| settings::annotated(annotations, &param.ty, || self.config(&place));
        setting(&param.annotations).or_else(|| setting(around)).or_else(|| {
            let entry_point = self.0.program.symbol(member)?.symbol()?.entry_point;
            matches!(entry_point?, EntryPoint::Injection | EntryPoint::Bean).then(|| self.beans(&place, ty, param))
        })
    }

    fn result(&self, flow: &Flow<'_>, frame: &Frame, method: &Member, operands: &[Value]) -> Option<Value> {
        let config = || self.0.estate.config_for(&frame.file().path, flow.service(frame).as_deref());
        lookups::property(flow, method, operands, config)
            .or_else(|| accessors::of_library(method, config))
            .or_else(|| accessors::mapped(self.0.program, flow, method, operands, config))
            .or_else(|| lookups::address(flow, method, operands))
    }

    fn key(&self, method: NodeId) -> Option<Str> {
        let file = self.file(method)?;
        settings::prefix(&file.types.iter().flat_map(|ty| &ty.methods).find(|facts| facts.id == method)?.annotations)
    }
}

impl<'a> Container<'a> {
    fn file(&self, member: NodeId) -> Option<Arc<FileSummary>> {
        self.0.program.summary(member)
    }

    fn service_at(&self, place: &Place<'_>) -> Option<Str> {
        self.service(place.member).or_else(|| place.flow.service(place.frame))
    }

    fn config(&self, place: &Place<'_>) -> &'a Config {
        self.0.estate.config_for(&place.file.path, self.service_at(place).as_deref())
    }

    /// What an injection point is given. A library's bean is unknown.
    fn beans(&self, place: &Place<'_>, ty: &TypeFacts, variable: &Variable) -> Value {
        let program = self.0.program;
        let is_here =
            |point: &injection::Point<'_>| point.member == place.member && point.variable.name == variable.name;
        let point = injection::points(ty).into_iter().find(is_here);
        let mut ids = match point.as_ref().and_then(|point| Some((point.ty.id?, &point.injection))) {
            Some((wanted, injection)) => beans::beans(program, ty.id, wanted, injection),
            None => beans::supplied_to(program, ty.id, variable),
        };
        let is_at_hand = |id: &NodeId| {
            self.service(*id).is_none_or(|theirs| self.service_at(place).is_none_or(|ours| ours == theirs))
        };
        ids.retain(is_at_hand);
        if ids.is_empty() {
            let is_bean =
                |id: &NodeId| program.symbol(*id).and_then(|node| node.symbol()?.entry_point) == Some(EntryPoint::Bean);
            let found = customizers::of(program, variable).into_iter().filter(is_bean).filter(is_at_hand);
            let visible = found.filter(|id| program.sees(ty.id, *id));
            let builders: Vec<_> = visible.flat_map(|id| customizers::with_base_url(place.flow, id)).collect();
            if !builders.is_empty() {
                return Value::any_of(builders);
            }
        }
        let is_wrapped = point.is_some_and(|point| *point.ty != variable.ty);
        if !is_wrapped {
            ids = beans::of_nearest_setup(program, ty.id, ids);
        }
        let is_factory =
            |id| program.symbol(id).is_some_and(|node| node.symbol().is_some_and(|symbol| symbol.kind.is_callable()));
        let bean = |id| if is_factory(id) { place.flow.result_of(id) } else { Value::instance(id, None) };
        let mut values: Vec<Value> = ids.into_iter().map(bean).collect();
        if values.is_empty() && variable.ty.in_project {
            // Such as a class that `@EnableConfigurationProperties` names.
            values.extend(variable.ty.id.map(Value::subclass_instance));
        }
        if is_wrapped && !values.is_empty() { Shape::List(values).into() } else { Value::any_of(values) }
    }
}

fn has(annotations: &[Annotation], wanted: Meaning) -> bool {
    annotations::meanings(annotations).any(|meaning| meaning == wanted)
}
