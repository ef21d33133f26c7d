//! Turns the tools' declarations into subcommands. Values stay text, which the tools decode and check.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches};
use seamline_query::{Command, Declaration, Format, LISTINGS, Parameter, Shape, TOOLS};
use serde_json::{Map, Value};

use crate::cli::{Action, FORMAT_HELP};

const FORMAT: &str = "format";

fn declared() -> impl Iterator<Item = (&'static Declaration, &'static Command)> {
    TOOLS.iter().chain(LISTINGS).flat_map(|tool| tool.commands.iter().map(move |command| (tool, command)))
}

fn open_parameters(tool: &Declaration, command: &Command) -> impl Iterator<Item = Parameter> {
    tool.parameters().into_iter().filter(|parameter| command.presets.iter().all(|(name, _)| *name != parameter.name))
}

/// The subcommands of `parent`, or without one those of `seamline` itself.
pub(crate) fn under(parent: Option<&str>) -> impl Iterator<Item = clap::Command> {
    let own = declared().filter_map(move |(tool, command)| {
        let (found, name) = command.name.split_once(' ').unzip();
        (found == parent).then_some((tool, command, name.unwrap_or(command.name)))
    });
    own.map(|(tool, command, name)| {
        let mut args = Vec::new();
        for parameter in open_parameters(tool, command) {
            match &parameter.shape {
                // An object's keys are flags of their own: `--role CONTROLLER`.
                Shape::Object(keys) => {
                    args.extend(keys.iter().flat_map(flags).map(|flag| flag.help_heading(parameter.name)));
                }
                _ if command.operands.contains(&parameter.name) => args.push(operand(&parameter)),
                _ => args.extend(flags(&parameter)),
            }
        }
        let format = Arg::new(FORMAT).long(FORMAT).value_name("FORMAT").value_parser(format_parser(tool));
        clap::Command::new(name).about(command.about).args(args).arg(format.default_value("text").help(FORMAT_HELP))
    })
}

fn format_parser(tool: &Declaration) -> impl TypedValueParser<Value = Format> + use<> {
    let formats = [
        ("text", Format::Text, true),
        ("json", Format::Json, true),
        ("mermaid", Format::Mermaid, tool.has_diagram),
        ("markdown", Format::Markdown, tool.has_markdown),
    ];
    PossibleValuesParser::new(formats.iter().filter(|(.., is_offered)| *is_offered).map(|(name, ..)| *name))
        .map(move |chosen| formats.iter().find(|(name, ..)| *name == chosen).map_or(Format::Text, |it| it.1))
}

fn argument(parameter: &Parameter) -> Arg {
    let arg = Arg::new(parameter.name).value_name(parameter.name.to_uppercase()).help(parameter.help);
    match parameter.shape.choices() {
        Some(names) => arg.value_parser(PossibleValuesParser::new(names)).ignore_case(true),
        None => arg,
    }
}

fn operand(parameter: &Parameter) -> Arg {
    let arg = argument(parameter).required(parameter.required);
    if matches!(parameter.shape, Shape::List(_)) { arg.num_args(1..) } else { arg }
}

fn flags(parameter: &Parameter) -> Vec<Arg> {
    let arg = argument(parameter).long(parameter.name.replace('_', "-")).required(parameter.required);
    match parameter.shape {
        Shape::Boolean => {
            let is_on = parameter.default == Some(Value::Bool(true));
            let off = negation(parameter.name);
            let off = Arg::new(&off).long(off).help(format!("Turn off: {}", parameter.help));
            // The one that repeats the default is needed only to overrule seamline.toml.
            let switches = [arg.hide(is_on).value_name(None), off.hide(!is_on).overrides_with(parameter.name)];
            switches.map(|switch| switch.action(ArgAction::SetTrue)).into()
        }
        Shape::List(_) => vec![arg.action(ArgAction::Append).value_delimiter(',')],
        Shape::Pairs => {
            let one = parameter.name.trim_end_matches('s');
            vec![arg.long(one).value_name("NAME=VALUE").action(ArgAction::Append).value_parser(pair)]
        }
        _ => vec![arg],
    }
}

/// A value that is not JSON is a string.
fn pair(text: &str) -> Result<(String, Value), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}

fn negation(name: &str) -> String {
    format!("no-{}", name.trim_start_matches("include_").replace('_', "-"))
}

/// The call that a subcommand stands for, if a tool declares it.
pub(crate) fn action(name: &str, matches: &ArgMatches) -> Option<Action> {
    if let Some((child, matches)) = matches.subcommand() {
        return action(&format!("{name} {child}"), matches);
    }
    let (tool, command) = declared().find(|(_, command)| command.name == name)?;
    let mut arguments = given(open_parameters(tool, command), matches);
    arguments.extend(command.presets.iter().map(|&(name, value)| (name.to_owned(), value.into())));
    let format = *matches.get_one::<Format>(FORMAT)?;
    Some(Action::Tool { tool, arguments: arguments.into(), format })
}

fn given(parameters: impl IntoIterator<Item = Parameter>, matches: &ArgMatches) -> Map<String, Value> {
    let value = |Parameter { name, shape, required, .. }| {
        let value = match shape {
            Shape::Object(keys) => Some(given(keys, matches)).filter(|keys| required || !keys.is_empty())?.into(),
            Shape::Boolean if matches.get_flag(name) => true.into(),
            Shape::Boolean => matches.get_flag(&negation(name)).then_some(Value::Bool(false))?,
            Shape::List(_) => matches.get_many::<String>(name)?.cloned().collect(),
            Shape::Pairs => matches.get_many::<(String, Value)>(name)?.cloned().collect(),
            _ => matches.get_one::<String>(name)?.as_str().into(),
        };
        Some((name.to_owned(), value))
    };
    parameters.into_iter().filter_map(value).collect()
}
