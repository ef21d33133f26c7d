//! What libraries do with strings, URIs and collections. To teach Seamline a method, add it to a row.

use super::collections::CollectionOp as C;
use super::strings::StringOp as S;
use super::uris::UriOp as U;

#[derive(Clone, Copy)]
pub(super) enum Op {
    /// Gives its receiver, or else its first argument.
    Same,
    /// Gives any of its arguments.
    Choose,
    /// Gives what cannot be known, or else its last argument.
    Ambient,
    String(S),
    Uri(U),
    Collection(C),
}

/// What a type's objects evaluate to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// No method changes one.
    Plain,
    /// A method that is not listed may change one in any way.
    StringBuilder,
    UriBuilder,
    Collection,
}

pub(super) struct Family {
    pub(super) kind: Kind,
    /// A `jakarta` package stands for its `javax` twin too.
    pub(super) types: &'static [&'static str],
    pub(super) methods: &'static [(&'static [&'static str], Op)],
}

#[rustfmt::skip]
pub(super) const FAMILIES: &[Family] = &[
    Family { kind: Kind::Plain, types: &["java.lang.String", "java.lang.CharSequence"], methods: &[
        (&["<init>", "intern", "toString", "valueOf"], Op::String(S::Print)),
        (&["concat"], Op::String(S::Append)),
        (&["format", "formatted"], Op::String(S::Format)),
        (&["join"], Op::String(S::Join)),
        (&["replace"], Op::String(S::Replace)),
        (&["replaceAll"], Op::String(S::ReplacePattern)),
        (&["toLowerCase"], Op::String(S::Lower)),
        (&["toUpperCase"], Op::String(S::Upper)),
        (&["strip", "trim"], Op::String(S::Trim)),
        (&["split"], Op::String(S::Split)),
    ] },
    Family { kind: Kind::StringBuilder,
        types: &["java.lang.StringBuilder", "java.lang.StringBuffer", "java.lang.AbstractStringBuilder"], methods: &[
        (&["<init>"], Op::String(S::NewBuilder)),
        (&["append"], Op::String(S::Append)),
        (&["insert"], Op::String(S::Insert)),
        (&["toString"], Op::Same),
    ] },
    Family { kind: Kind::Plain, types: &["java.lang.Object", "java.lang.Integer", "java.lang.Long"], methods: &[
        (&["intValue", "longValue", "parseInt", "parseLong", "toString", "valueOf"], Op::String(S::Print)),
    ] },
    Family { kind: Kind::Plain, types: &["java.lang.Enum", "org.springframework.http.HttpMethod"], methods: &[
        (&["name", "toString"], Op::String(S::Name)),
        (&["resolve", "valueOf"], Op::Same),
    ] },
    Family { kind: Kind::Plain, types: &["java.text.MessageFormat"], methods: &[
        (&["format"], Op::String(S::MessageFormat)),
    ] },
    Family { kind: Kind::Plain, types: &["fmt"], methods: &[(&["Sprintf"], Op::String(S::Format))] },
    Family { kind: Kind::Plain, types: &["String", "str", "strings", "strconv", "url", "net/url", "urllib.parse", "global"], methods: &[
        (&["String", "Itoa", "PathEscape", "encodeURI", "encodeURIComponent", "quote", "str", "toString"], Op::String(S::Print)),
        (&["TrimRight", "TrimSpace", "TrimSuffix", "rstrip", "strip", "trim"], Op::Same),
        (&["ToLower", "lower", "toLowerCase"], Op::String(S::Lower)),
        (&["ToUpper", "toUpperCase", "upper"], Op::String(S::Upper)),
    ] },
    Family { kind: Kind::Plain, types: &["java.lang.System"], methods: &[(&["getProperty"], Op::Ambient)] },
    Family { kind: Kind::Plain, types: &[
        "java.util.Objects", "com.google.common.base.MoreObjects", "com.google.common.base.Preconditions",
        "org.apache.commons.lang3.ObjectUtils", "org.apache.commons.lang3.StringUtils", "org.apache.commons.lang3.Validate",
    ], methods: &[
        (&["checkNotNull", "notBlank", "notEmpty", "notNull", "requireNonNull"], Op::Same),
        (&["defaultIfBlank", "defaultIfEmpty", "defaultIfNull", "firstNonNull", "requireNonNullElse"], Op::Choose),
        (&["toString"], Op::String(S::Print)),
    ] },
    Family { kind: Kind::Plain, types: &["java.net.URI", "java.net.URL"], methods: &[
        (&["<init>"], Op::Uri(U::New)),
        (&["create", "normalize", "of", "toASCIIString", "toExternalForm", "toString", "toURI", "toURL"], Op::Same),
        (&["resolve"], Op::Uri(U::Resolve)),
        (&["getHost"], Op::Uri(U::GetHost)),
    ] },
    Family { kind: Kind::UriBuilder, types: &[
        "org.springframework.web.util.UriBuilder", "org.springframework.web.util.UriComponentsBuilder",
    ], methods: &[
        (&["fromHttpUrl", "fromOriginHeader", "fromPath", "fromUri", "fromUriString", "newInstance"], Op::Uri(U::Start)),
        (&["uri", "uriComponents"], Op::Uri(U::Overlay)),
        (&["scheme"], Op::Uri(U::Scheme)),
        (&["host"], Op::Uri(U::Host)),
        (&["port"], Op::Uri(U::Port)),
        (&["path"], Op::Uri(U::Path)),
        (&["pathSegment"], Op::Uri(U::Segments)),
        (&["replacePath"], Op::Uri(U::ReplacePath)),
        (&["queryParam", "queryParamIfPresent", "replaceQueryParam"], Op::Uri(U::QueryParam)),
        (&["query", "queryParams", "replaceQuery", "replaceQueryParams"], Op::Uri(U::Query)),
        (&["build", "buildAndExpand", "uriVariables"], Op::Uri(U::Build)),
        (&["cloneBuilder", "encode", "fragment", "toUriString", "userInfo"], Op::Same),
    ] },
    Family { kind: Kind::Plain, types: &[
        "org.springframework.web.util.UriComponents", "org.springframework.web.util.UriTemplate",
    ], methods: &[
        (&["expand"], Op::Uri(U::Build)),
        (&["<init>", "encode", "normalize", "toString", "toUri", "toUriString"], Op::Same),
    ] },
    Family { kind: Kind::UriBuilder, types: &["jakarta.ws.rs.core.UriBuilder"], methods: &[
        (&["fromPath", "fromUri"], Op::Uri(U::Start)),
        (&["uri"], Op::Uri(U::Overlay)),
        (&["scheme"], Op::Uri(U::Scheme)),
        (&["host"], Op::Uri(U::Host)),
        (&["port"], Op::Uri(U::Port)),
        (&["path", "segment"], Op::Uri(U::Segments)),
        (&["replacePath"], Op::Uri(U::ReplacePath)),
        (&["queryParam", "replaceQueryParam"], Op::Uri(U::QueryParam)),
        (&["build", "buildFromEncoded", "buildFromMap"], Op::Uri(U::Build)),
        (&["clone", "fragment", "resolveTemplate", "resolveTemplates", "toTemplate"], Op::Same),
    ] },
    Family { kind: Kind::UriBuilder, types: &[
        "org.apache.hc.core5.net.URIBuilder", "org.apache.http.client.utils.URIBuilder",
    ], methods: &[
        (&["<init>"], Op::Uri(U::Start)),
        (&["setScheme"], Op::Uri(U::Scheme)),
        (&["setHost"], Op::Uri(U::Host)),
        (&["setPort"], Op::Uri(U::Port)),
        (&["setPath"], Op::Uri(U::ReplacePath)),
        (&["addParameter", "setParameter"], Op::Uri(U::QueryParam)),
        (&["build", "toString"], Op::Same),
    ] },
    Family { kind: Kind::Collection, types: &[
        "java.lang.Iterable", "java.util.ArrayList", "java.util.Arrays", "java.util.Collection", "java.util.HashSet",
        "java.util.Iterator", "java.util.LinkedHashSet", "java.util.LinkedList", "java.util.List", "java.util.Set",
        "java.util.Optional", "java.util.stream.Stream", "com.google.common.collect.ImmutableList",
    ], methods: &[
        (&["asList", "empty", "of", "ofNullable"], Op::Collection(C::ListOf)),
        (&["<init>"], Op::Collection(C::NewList)),
        (&["copyOf", "iterator", "parallelStream", "stream", "toArray"], Op::Same),
        (&["distinct", "filter", "findAny", "findFirst", "forEach", "ifPresent", "ifPresentOrElse", "peek", "sorted"],
            Op::Collection(C::Visit)),
        (&["map"], Op::Collection(C::Map)),
        (&["get", "getFirst", "getLast", "next", "orElseThrow"], Op::Collection(C::Get)),
        (&["orElse", "orElseGet"], Op::Collection(C::OrElse)),
        (&["add", "addAll"], Op::Collection(C::Add)),
    ] },
    Family { kind: Kind::Collection, types: &[
        "java.util.EnumMap", "java.util.HashMap", "java.util.LinkedHashMap", "java.util.Map", "java.util.TreeMap",
        "java.util.concurrent.ConcurrentHashMap", "com.google.common.collect.ImmutableMap",
    ], methods: &[
        (&["entry", "of"], Op::Collection(C::MapOf)),
        (&["ofEntries"], Op::Collection(C::MapOfEntries)),
        (&["<init>"], Op::Collection(C::NewMap)),
        (&["copyOf"], Op::Same),
        (&["get", "getOrDefault"], Op::Collection(C::Lookup)),
        (&["values"], Op::Collection(C::Values)),
        (&["compute", "computeIfAbsent", "merge", "put", "putAll", "putIfAbsent"], Op::Collection(C::Add)),
    ] },
    Family { kind: Kind::Plain, types: &["java.util.Collections"], methods: &[
        (&["emptyList", "singleton", "singletonList"], Op::Collection(C::ListOf)),
        (&["emptyMap", "singletonMap"], Op::Collection(C::MapOf)),
        (&["unmodifiableList", "unmodifiableMap", "unmodifiableSet"], Op::Same),
    ] },
    Family { kind: Kind::Plain, types: &[
        "java.util.concurrent.Callable", "java.util.function.BiFunction", "java.util.function.Function",
        "java.util.function.Supplier", "java.util.function.UnaryOperator",
    ], methods: &[(&["apply", "call", "get"], Op::Collection(C::Apply))] },
];
