//! How handlers get at the parts of a request or a message.

use seamline_model::facts::{Annotation, MethodFacts, Value};
use seamline_model::{NodeId, Str};

use super::Effect::{self, Reads};
use super::{Row, fits};

/// The place of a value in a request or a message.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Carrier {
    Path(Str),
    /// A segment of the path, counted from its end.
    Segment(usize),
    Query(Str),
    /// Anywhere in the path or the query.
    Url,
    /// An object whose fields are the query's parameters.
    Form,
    Header,
    Body,
    /// The request itself.
    Whole,
}

/// No prefixes here: the index is asked for each name.
pub(super) const READS: &[Row<Effect>] = &[
    (
        "javax.servlet.ServletRequest* javax.servlet.http.HttpServletRequest*",
        "getCookies getHeader getHeaderNames getHeaders getInputStream getParameter getParameterMap getParameterNames \
         getParameterValues getPart getParts getPathInfo getQueryString getReader getRequestURI getRequestURL",
        Reads,
    ),
    (
        "org.springframework.web.context.request.WebRequest org.springframework.web.context.request.ServletWebRequest",
        "getHeader getHeaderValues getParameter getParameterMap getParameterValues",
        Reads,
    ),
    ("org.springframework.web.multipart.MultipartRequest", "getFile getFileMap getFiles", Reads),
    (
        "org.springframework.web.reactive.function.server.ServerRequest org.springframework.web.servlet.function.ServerRequest",
        "body bodyToFlux bodyToMono cookies formData headers multipartData param params pathVariable pathVariables \
         queryParam queryParams",
        Reads,
    ),
    ("org.springframework.http.server.reactive.ServerHttpRequest", "getCookies getPath getQueryParams", Reads),
    ("org.springframework.web.server.ServerWebExchange", "getFormData getMultipartData", Reads),
    ("javax.ws.rs.core.UriInfo", "getPath getPathParameters getQueryParameters getRequestUri", Reads),
    ("javax.ws.rs.core.HttpHeaders", "getCookies getHeaderString getRequestHeader getRequestHeaders", Reads),
];

/// Annotations go by their simple names, which Spring, JAX-RS and Feign share.
const IN_PATH: &str = "PathParam PathVariable RestPath DestinationVariable";
const IN_QUERY: &str = "FormParam MatrixParam MatrixVariable Param QueryParam RequestParam RestForm RestQuery";
const IN_FORM: &str = "BeanParam ModelAttribute ParameterObject QueryMap SpringQueryMap";
const IN_HEADER: &str = "CookieParam CookieValue Header HeaderMap HeaderParam Headers RequestHeader RestHeader";
const IN_BODY: &str = "FormDataParam Payload RequestBody RequestPart";
/// The framework fills these from elsewhere.
const SUPPLIED: &str = "Auth AuthenticationPrincipal Autowired CurrentSecurityContext RegisteredOAuth2AuthorizedClient \
    RequestAttribute SessionAttribute Suspended Value";

const REQUESTS: &str = "javax.servlet.ServletRequest javax.servlet.http.HttpServletRequest javax.ws.rs.core.HttpHeaders \
    javax.ws.rs.core.UriInfo org.springframework.web.context.request.* org.springframework.web.multipart.MultipartHttp* \
    org.springframework.web.reactive.function.server.ServerRequest org.springframework.web.server.ServerWebExchange \
    org.springframework.web.servlet.function.ServerRequest org.springframework.http.server.reactive.ServerHttpRequest";
const BODIES: &str = "java.io.InputStream java.io.Reader org.springframework.http.HttpEntity \
    org.springframework.http.RequestEntity org.springframework.web.multipart.MultipartFile";
const VALUES: &str = "java.lang.* java.util.Collection java.util.List java.util.Optional java.util.Set";
/// What a listener is given besides its message.
const CHANNELS: &str = "com.rabbitmq.client.Channel javax.jms.Session org.apache.kafka.clients.consumer.Consumer \
    org.springframework.kafka.support.Acknowledgment";

/// Those of a parameter, here or in a method that this one overrides.
pub(crate) fn annotations(method: &MethodFacts, at: usize) -> impl Iterator<Item = &Annotation> {
    std::iter::once(method)
        .chain(&method.overrides)
        .filter_map(move |it| it.params.get(at))
        .flat_map(|it| &it.annotations)
}

/// Where a parameter's annotation puts it.
pub(crate) fn declared_carrier(method: &MethodFacts, at: usize) -> Option<Carrier> {
    let param = method.params.get(at)?;
    annotations(method, at).find_map(|annotation| {
        let name = match annotation.value("value").or_else(|| annotation.value("name")) {
            Some(Value::Text(name)) => Some(name.into()),
            None if !param.ty.name.ends_with("Map") => Some(param.name.clone()),
            _ => None,
        };
        match annotation.ty.simple_name() {
            it if fits(IN_PATH, it) => Some(name.map_or(Carrier::Url, Carrier::Path)),
            it if fits(IN_QUERY, it) => Some(name.map_or(Carrier::Url, Carrier::Query)),
            it if fits(IN_FORM, it) => Some(Carrier::Form),
            it if fits(IN_HEADER, it) => Some(Carrier::Header),
            it if fits(IN_BODY, it) => Some(Carrier::Body),
            _ => None,
        }
    })
}

/// Absent for a parameter that does not come from the sender. `supplies` tells what the project's own code fills.
pub(crate) fn carrier(
    method: &MethodFacts,
    at: usize,
    is_http: bool,
    supplies: &mut dyn FnMut(NodeId) -> bool,
) -> Option<Carrier> {
    let (param, declared) = (method.params.get(at)?, declared_carrier(method, at));
    let ty = param.ty.name.as_str();
    if declared.is_some() {
        return declared;
    }
    if !is_http {
        return (!fits(CHANNELS, ty)).then_some(Carrier::Body);
    }
    if fits(REQUESTS, ty) {
        return Some(Carrier::Whole);
    }
    let marks = annotations(method, at).flat_map(|it| it.declaration.iter().flat_map(|ty| &ty.annotations).chain([it]));
    let marks: Vec<_> = marks.map(|annotation| &annotation.ty).collect();
    let mut own = marks.iter().copied().chain([&param.ty]).filter(|ty| ty.in_project).filter_map(|ty| ty.id);
    if marks.iter().any(|it| fits(SUPPLIED, it.simple_name()) || it.simple_name() == "Context") || own.any(supplies) {
        return None;
    }
    let mut on_method = std::iter::once(method).chain(&method.overrides).flat_map(|it| &it.annotations);
    // JAX-RS reads the body into the parameter that has no annotation.
    if fits(BODIES, ty) || on_method.any(|annotation| fits("javax.ws.rs.*", &annotation.ty.name)) {
        Some(Carrier::Body)
    } else if param.ty.in_project || param.ty.id.is_none() && ty.starts_with(char::is_uppercase) {
        Some(Carrier::Form)
    } else {
        fits(VALUES, ty).then(|| Carrier::Query(param.name.clone()))
    }
}
