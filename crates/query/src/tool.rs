//! How a tool is declared, and how a call reaches it.

use serde_json::{Map, Value};

use crate::argument::Argument;
use crate::defaults::{self, Defaults};
use crate::failure::{Cause, Failure, Result};
use crate::host::Context;
use crate::notes::Notes;
use crate::reply::{Body, respond};
use crate::schema::{Help, schema};
use crate::spelling::{did_you_mean, quoted};
use crate::{Format, Host, Parameter, Reply, Shape, TOOLS, project};

/// Tools are served in sets, so that a client pays only for those that it wants.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, strum::Display, strum::EnumString, strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ToolSet {
    Core,
    Graph,
    Lsp,
    Corpus,
}

impl ToolSet {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
}

/// A tool is its request, declared with `arguments!`, and the function that answers it.
pub(crate) trait Tool: Argument {
    const NAME: &str;
    const SET: ToolSet;
    /// For an agent that is choosing a tool. The first sentence must stand alone.
    const DESCRIPTION: &str;
    const COMMANDS: &[Command];
    /// The `status` of a failure, for a tool whose every reply has one.
    const FAILURE_STATUS: Option<&str> = None;
    /// The arguments that `tools/list` gives without help or keys, to save room. `describe_api` has them in full.
    const TERSE: &[&str] = &[];
    /// Those that it leaves out, since no agent needs them.
    const UNLISTED: &[&str] = &[];
    /// Whether its reply can be drawn.
    const HAS_DIAGRAM: bool = false;
    const HAS_MARKDOWN: bool = false;
    /// A call that gives the first argument of a pair also overrules a project's default for the second.
    const OVERRULES: &[[&str; 2]] = &[];

    type Reply: Body;

    fn answer(self, context: &Context, notes: &mut Notes) -> Result<Self::Reply>;
}

/// A subcommand that calls a tool. Each argument that is not an operand or preset becomes a flag.
#[derive(Debug)]
pub struct Command {
    /// Two words make it a subcommand of the first.
    pub name: &'static str,
    pub about: &'static str,
    /// The arguments that are given by position.
    pub operands: &'static [&'static str],
    /// The arguments that the subcommand fixes, and their values.
    pub presets: &'static [(&'static str, &'static str)],
}

/// All that the transports know of a tool.
#[derive(Debug)]
pub struct Declaration {
    pub name: &'static str,
    pub set: ToolSet,
    pub description: &'static str,
    pub commands: &'static [Command],
    pub has_diagram: bool,
    pub has_markdown: bool,
    terse: &'static [&'static str],
    unlisted: &'static [&'static str],
    shape: fn() -> Shape,
    run: fn(&Value, &dyn Host, Format) -> Reply,
}

impl Declaration {
    pub(crate) const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            set: T::SET,
            description: T::DESCRIPTION,
            commands: T::COMMANDS,
            has_diagram: T::HAS_DIAGRAM,
            has_markdown: T::HAS_MARKDOWN,
            terse: T::TERSE,
            unlisted: T::UNLISTED,
            shape: T::shape,
            run: run::<T>,
        }
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        keys_of((self.shape)())
    }

    /// Answers one call, whichever sets the host serves.
    pub fn call(&self, host: &dyn Host, arguments: &Value, format: Format) -> Reply {
        (self.run)(arguments, host, format)
    }

    /// The JSON Schema that `tools/list` advertises.
    pub fn input_schema(&self) -> Map<String, Value> {
        let mut schema = self.schema(Help::Arguments);
        for name in self.terse {
            if let Some(property) = schema["properties"][name].as_object_mut() {
                property.retain(|key, _| key != "description" && key != "properties");
            }
        }
        if let Some(properties) = schema["properties"].as_object_mut() {
            properties.retain(|name, _| !self.unlisted.contains(&name.as_str()));
        }
        schema
    }

    pub(crate) fn schema(&self, help: Help) -> Map<String, Value> {
        let parameters = self.parameters().into_iter().chain([project::parameter()]);
        schema(&Shape::Object(parameters.collect()), help)
    }

    /// Names are advertised without dots, which several clients refuse, but are accepted with them.
    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        TOOLS.iter().find(|tool| tool.name == name.replace('.', "_")).ok_or_else(|| {
            let nearest = did_you_mean(name, TOOLS.iter().map(|tool| tool.name));
            Failure::new(format!("There is no tool {}.{nearest} `describe_api` lists the tools.", quoted(name)))
        })
    }
}

fn keys_of(shape: Shape) -> Vec<Parameter> {
    if let Shape::Object(parameters) = shape { parameters } else { Vec::new() }
}

fn run<T: Tool>(arguments: &Value, host: &dyn Host, format: Format) -> Reply {
    let values = arguments.as_object().into_iter().flat_map(Map::values);
    let items = values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    let texts = items.filter_map(Value::as_str);
    // Some clients send a list as a string.
    let listed: Vec<String> =
        texts.clone().flat_map(|text| serde_json::from_str::<Vec<String>>(text).unwrap_or_default()).collect();
    let words: Vec<&str> = texts.chain(listed.iter().map(String::as_str)).collect();
    let parameters = keys_of(T::shape());
    let given = defaults::given(arguments, &parameters);
    let refuse = |problem| Failure::new(format!("`{}` {problem}", T::NAME));
    let mut reply = respond(host, format, T::FAILURE_STATUS, &words, |context, notes| {
        let given = given.clone().map_err(refuse)?;
        let defaults = Defaults::under(&given, host.defaults(T::NAME)?, T::NAME, &parameters, T::OVERRULES)?;
        let request = T::decode(defaults.fill(given)).map_err(refuse)?;
        let answer = request.answer(context, notes).map_err(|failure| defaults.blame(failure))?;
        defaults.mention(notes);
        Ok(answer)
    });
    let is_given = |name: &&str| given.as_ref().is_ok_and(|given| given.contains_key(*name));
    reply.facts.tool = Some(T::NAME);
    reply.facts.arguments = parameters.iter().map(|parameter| parameter.name).filter(is_given).collect();
    reply
}

/// Answers one call. Whatever goes wrong is in the reply.
pub fn call(host: &dyn Host, tool: &str, arguments: &Value, format: Format) -> Reply {
    let served = || match Declaration::named(tool)? {
        tool if host.tool_sets().contains(&tool.set) => Ok(tool),
        Declaration { name, set, .. } => Err(Failure::caused(
            Cause::Unsupported,
            format!("`{name}` is in the `{set}` set, which is not served. Add it to `seamline serve --tools`."),
        )),
    };
    match served() {
        Ok(tool) => tool.call(host, arguments, format),
        Err(failure) => failure.into_reply(host, format),
    }
}
