//! What runs although no code in the tree may call it.

use seamline_model::EntryPoint;

const TEST_PREFIXES: &[&str] = &["Test", "Benchmark", "Example", "Fuzz"];

/// The methods that the standard library calls through its interfaces, by their number of parameters.
const PROTOCOLS: &[&[&str]] = &[
    &[
        "Close",
        "Error",
        "GoString",
        "GobEncode",
        "Len",
        "LogValue",
        "MarshalBinary",
        "MarshalJSON",
        "MarshalText",
        "Pop",
        "String",
        "Unwrap",
        "Value",
    ],
    &[
        "As",
        "GobDecode",
        "Is",
        "Push",
        "Read",
        "ReadFrom",
        "RoundTrip",
        "Scan",
        "UnmarshalBinary",
        "UnmarshalJSON",
        "UnmarshalText",
        "Write",
        "WriteHeader",
        "WriteTo",
    ],
    &["Format", "Less", "MarshalXML", "ReadAt", "Seek", "ServeHTTP", "Swap", "UnmarshalXML", "WriteAt"],
];

pub(super) fn of_function(name: &str, package: &str, is_in_test: bool) -> Option<EntryPoint> {
    let has_prefix = |prefix: &&str| name.strip_prefix(prefix).is_some_and(|it| !it.starts_with(char::is_lowercase));
    match name {
        "main" if package == "main" => Some(EntryPoint::Main),
        "init" => Some(EntryPoint::Lifecycle),
        _ => (is_in_test && TEST_PREFIXES.iter().any(has_prefix)).then_some(EntryPoint::Test),
    }
}

pub(super) fn of_method(name: &str, parameters: usize) -> Option<EntryPoint> {
    PROTOCOLS.get(parameters)?.contains(&name).then_some(EntryPoint::LibraryOverride)
}
