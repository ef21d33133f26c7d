//! Transports that are seen and not followed. Each use of one is a gap.

use seamline_model::ends::Ends;
use seamline_model::facts::{Annotation, TypeFacts};
use seamline_model::summary::Call;
use seamline_model::{Gap, GapKind, Mentions};

use super::is_within;

struct Transport {
    name: &'static str,
    kind: GapKind,
    /// Packages or types.
    within: &'static [&'static str],
    /// The methods that send, or the annotations that declare a client.
    marks: &'static [&'static str],
}

const fn http(name: &'static str, within: &'static [&'static str], marks: &'static [&'static str]) -> Transport {
    Transport { name, kind: GapKind::Request, within, marks }
}

const fn rpc(name: &'static str, within: &'static [&'static str], marks: &'static [&'static str]) -> Transport {
    Transport { name, kind: GapKind::Seam, within, marks }
}

const VERB_METHODS: &[&str] = &["delete", "get", "head", "options", "patch", "post", "put"];
const VERB_ANNOTATIONS: &[&str] = &["DELETE", "GET", "HEAD", "HTTP", "OPTIONS", "PATCH", "POST", "PUT"];

#[rustfmt::skip]
const CALLED: &[Transport] = &[
    http("Apache HttpClient",
        &["org.apache.http.client", "org.apache.http.impl", "org.apache.hc.client5", "org.apache.commons.httpclient"],
        &["execute", "executeMethod", "executeOpen"]),
    http("AsyncHttpClient", &["org.asynchttpclient"], &["executeRequest", "prepareDelete", "prepareGet", "preparePost", "preparePut"]),
    http("HttpURLConnection", &["java.net.URL"], &["openConnection"]),
    http("Hutool", &["cn.hutool.http.HttpRequest", "cn.hutool.http.HttpUtil"],
        &["createGet", "createPost", "createRequest", "delete", "get", "post", "put"]),
    http("Jersey's client", &["com.sun.jersey.api.client"], &["resource"]),
    http("Jetty's client", &["org.eclipse.jetty.client"], &["GET", "POST", "newRequest"]),
    http("Micronaut's client", &["io.micronaut.http.client"], &["exchange", "retrieve", "toBlocking"]),
    http("OkHttp", &["okhttp3", "com.squareup.okhttp"], &["newCall"]),
    http("Reactor Netty", &["reactor.netty.http.client"], &["create"]),
    http("Unirest", &["kong.unirest.Unirest", "kong.unirest.core.Unirest", "com.mashape.unirest.http.Unirest"], VERB_METHODS),
    http("Vert.x's client", &["io.vertx.ext.web.client", "io.vertx.mutiny.ext.web.client"],
        &["delete", "deleteAbs", "get", "getAbs", "post", "postAbs", "put", "putAbs", "request", "requestAbs"]),
    rpc("RSocket", &["org.springframework.messaging.rsocket.RSocketRequester"], &["route"]),
    rpc("SOAP", &["org.springframework.ws.client"], &["marshalSendAndReceive", "sendAndReceive", "sendSourceAndReceiveToResult"]),
];

#[rustfmt::skip]
const DECLARED: &[Transport] = &[
    http("Micronaut's client", &["io.micronaut.http.client.annotation"], &["Client"]),
    http("Retrofit", &["retrofit2.http", "retrofit.http"], VERB_ANNOTATIONS),
    rpc("Dubbo", &["org.apache.dubbo.config.annotation", "com.alibaba.dubbo.config.annotation"], &["DubboReference", "Reference"]),
    rpc("gRPC", &["net.devh.boot.grpc.client.inject", "io.quarkus.grpc"], &["GrpcClient"]),
];

/// Its stubs are generated into the project's own packages, so they are known by name: `OrdersGrpc.newStub(...)`.
const GRPC: Transport = rpc("gRPC", &[], &["newBlockingStub", "newBlockingV2Stub", "newFutureStub", "newStub"]);

impl Transport {
    fn has(&self, owner: &str, mark: &str) -> bool {
        self.marks.contains(&mark) && self.within.iter().any(|outer| is_within(owner, outer))
    }

    fn note(&self, line: u32, involved: &str, ends: &mut Ends) {
        let reason = format!("a call through {} is not followed", self.name);
        let gap = Gap { kind: self.kind, line, end_line: line, reason, mentions: Mentions::in_text(involved) };
        if !ends.gaps.contains(&gap) {
            ends.gaps.push(gap);
        }
    }
}

/// Whether a file that uses this type or member of a library may have such a call.
pub(super) fn is_transport(fqn: &str) -> bool {
    let (owner, member) = fqn.split_once('#').unwrap_or((fqn, ""));
    let is_platform = owner.starts_with("java.");
    let is_used = |it: &Transport| {
        it.within.iter().any(|outer| is_within(owner, outer))
            && (!is_platform || it.marks.iter().any(|mark| member.starts_with(mark)))
    };
    owner.ends_with("Grpc") || CALLED.iter().any(is_used)
}

pub(super) fn add_call(call: &Call, ends: &mut Ends) {
    let (owner, name) = (call.callee.owner.as_str(), call.callee.name.as_str());
    let is_stub = owner.ends_with("Grpc") && GRPC.marks.contains(&name);
    if let Some(transport) = CALLED.iter().find(|it| it.has(owner, name)).or(is_stub.then_some(&GRPC)) {
        transport.note(call.line, owner.rsplit('.').next().unwrap_or(owner), ends);
    }
}

pub(super) fn is_declared_on(ty: &TypeFacts) -> bool {
    declarations(ty).next().is_some()
}

pub(super) fn add_declared(ty: &TypeFacts, ends: &mut Ends) {
    declarations(ty).for_each(|(transport, annotation, name)| transport.note(annotation.line, name, ends));
}

/// With the name of the type or method that stands for the other side.
fn declarations(ty: &TypeFacts) -> impl Iterator<Item = (&'static Transport, &Annotation, &str)> {
    let variables = ty.fields.iter().chain(ty.methods.iter().flat_map(|method| &method.params));
    let annotated = std::iter::once((&ty.annotations, crate::roles::simple_name(ty)))
        .chain(ty.methods.iter().map(|method| (&method.annotations, method.name.as_str())))
        .chain(variables.map(|variable| (&variable.annotations, variable.ty.simple_name())));
    annotated.flat_map(|(annotations, name)| {
        annotations.iter().filter_map(move |annotation| {
            let transport = DECLARED.iter().find(|it| it.has(&annotation.ty.name, annotation.ty.simple_name()))?;
            Some((transport, annotation, name))
        })
    })
}
