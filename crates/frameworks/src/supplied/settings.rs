//! Configured values: `@Value`, `@ConfigProperty` and `@ConfigurationProperties`.

use seamline_flow::{Derivation, Shape, Supply, Value};
use seamline_model::facts::{self, Annotation, TypeFacts, TypeUse, Variable};
use seamline_model::{Part, Program, Str, SymbolKind, Template};
use seamline_service_config::{Config, is_secret};

use crate::tables::Meaning;
use crate::{annotations, injection};

const DEFAULT_VALUE: &str = "org.springframework.boot.context.properties.bind.DefaultValue";
const COLLECTIONS: &[&str] = &["java.util.Collection", "java.util.List", "java.util.Set"];
const MAPS: &[&str] = &["java.util.HashMap", "java.util.LinkedHashMap", "java.util.Map"];

/// The value of a variable that an annotation asks the configuration for.
pub(super) fn annotated<'c>(
    annotations: &[Annotation],
    ty: &TypeUse,
    config: impl FnOnce() -> &'c Config,
) -> Option<Value> {
    let ((), setting) = annotations::find(annotations, |meaning| (meaning == Meaning::Setting).then_some(()))?;
    let element = |name| text(setting.items(&[name]));
    let (template, derivation) = match (element("value"), element("name")) {
        (Some(text), _) => (evaluated(config(), text), keys(text)),
        (None, Some(key)) => (or_default(config(), key, element("defaultValue")), step(key)),
        (None, None) => (Template::hole("setting"), Derivation::default()),
    };
    let value = |template| Value::derived(template, derivation.clone());
    Some(match template.known() {
        Some(items) if is_collection(ty) => {
            Shape::List(items.split(',').map(|item| value(item.trim().into())).collect()).into()
        }
        _ if ty.is("java.util.Optional") => Shape::List(vec![value(template)]).into(),
        _ => value(template),
    })
}

/// The key to which a class, or the result of a bean method, is bound.
pub(super) fn prefix(annotations: &[Annotation]) -> Option<Str> {
    let ((), bound) = annotations::find(annotations, |meaning| (meaning == Meaning::BindsSettings).then_some(()))?;
    match bound.items(&["prefix", "value"]) {
        [] => Some(Str::default()),
        items => text(items).map(Str::from),
    }
}

/// What is bound to a field. Absent where the field keeps the value that the code gives it.
pub(super) fn bound(
    program: &dyn Program,
    config: &Config,
    prefix: &str,
    owner: &TypeFacts,
    field: &Variable,
) -> Option<Supply> {
    let key: Str = if prefix.is_empty() { field.name.clone() } else { format!("{prefix}.{}", field.name).into() };
    if let Some(class) = field.ty.id.filter(|_| is_nested(program, &field.ty)) {
        return Some(Supply::Bound { class, key });
    }
    let by_default = || {
        let params = injection::constructors(owner).flat_map(|constructor| &constructor.params);
        let mut annotations =
            params.filter(|param| param.name == field.name).chain([field]).flat_map(|param| &param.annotations);
        let default = annotations.find(|annotation| annotation.ty.is(DEFAULT_VALUE))?.value("value")?;
        Some(setting(&key, or_default(config, &key, text(default.items()))))
    };
    let hidden = || is_secret(&key).then(|| setting(&key, Template::hole(key.clone())));
    configured(program, config, &key, &field.ty).or_else(hidden).or_else(by_default).map(Supply::Value)
}

fn configured(program: &dyn Program, config: &Config, key: &str, ty: &TypeUse) -> Option<Value> {
    if is_nested(program, ty) {
        return Some(Value::instance(ty.id?, Some(key.into())));
    }
    let item_type = ty.args.last().cloned().unwrap_or_else(|| TypeUse { array_dimensions: 0, ..ty.clone() });
    let children = || {
        let child = |name: &str| {
            Some((Value::text(name.into()), configured(program, config, &format!("{key}.{name}"), &item_type)?))
        };
        config.children(key).into_iter().filter_map(child).collect::<Vec<_>>()
    };
    if MAPS.iter().any(|map| ty.is(map)) {
        Some(children()).filter(|entries| !entries.is_empty()).map(|entries| Shape::Map(entries).into())
    } else if is_collection(ty) {
        let mut items: Vec<Value> = children().into_iter().map(|(_, item)| item).collect();
        if items.is_empty() {
            items.extend(config.list(key).into_iter().map(|item| setting(key, item)));
        }
        (!items.is_empty()).then(|| Shape::List(items).into())
    } else {
        config.get(key).map(|template| setting(key, template))
    }
}

/// Whether it is one of the project's classes, whose own fields are bound.
fn is_nested(program: &dyn Program, ty: &TypeUse) -> bool {
    let node = ty.id.filter(|_| ty.in_project && ty.array_dimensions == 0).and_then(|id| program.symbol(id));
    node.is_some_and(|node| node.symbol().is_some_and(|symbol| symbol.kind != SymbolKind::Enum))
}

fn is_collection(ty: &TypeUse) -> bool {
    ty.array_dimensions > 0 || COLLECTIONS.iter().any(|collection| ty.is(collection))
}

pub(super) fn text(items: &[facts::Value]) -> Option<&str> {
    if let [facts::Value::Text(text)] = items { Some(text) } else { None }
}

pub(super) fn or_default(config: &Config, key: &str, default: Option<&str>) -> Template {
    let default = || default.filter(|_| !is_secret(key)).map(Template::from);
    config.get(key).or_else(default).unwrap_or_else(|| Template::hole(key))
}

pub(super) fn setting(key: &str, template: Template) -> Value {
    Value::derived(template, step(key))
}

fn step(key: &str) -> Derivation {
    Derivation::of(format!("${{{key}}}"))
}

/// The keys of a text's placeholders, without their defaults.
pub(super) fn keys(text: &str) -> Derivation {
    let keys = text.split("${").skip(1).filter_map(|rest| rest.split([':', '}']).next());
    keys.filter(|key| !key.is_empty()).fold(Derivation::default(), |derivation, key| derivation.and(&step(key)))
}

/// Expands placeholders. Of an `#{expression}`, only a sum of literals and placeholders is known.
fn evaluated(config: &Config, text: &str) -> Template {
    let expression = text.trim().strip_prefix("#{").and_then(|rest| rest.strip_suffix('}'));
    let sum = expression.map(|expression| expression.trim().strip_suffix(".split(',')").unwrap_or(expression));
    let expanded = match sum {
        Some(sum) => sum.split('+').flat_map(|term| term_of_sum(config, term.trim()).parts().to_vec()).collect(),
        None => config.expand(text),
    };
    let mut known = Template::default();
    for part in expanded.parts() {
        match part {
            Part::Text(text) if let Some((before, _)) = text.split_once("#{") => {
                known.extend([Part::Text(before.into()), Part::Hole("expression".into())]);
                break;
            }
            part => known.push(part.clone()),
        }
    }
    known
}

fn term_of_sum(config: &Config, term: &str) -> Template {
    let within = |start, end| term.strip_prefix(start)?.strip_suffix(end).filter(|inner: &&str| !inner.contains('\''));
    if let Some(text) = within("'", "'").or_else(|| within("${", "}").map(|_| term)) {
        return config.expand(text);
    }
    let key = within("environment['", "']").or_else(|| within("environment.getProperty('", "')"));
    key.map_or_else(|| Template::hole("expression"), |key| or_default(config, key, None))
}
