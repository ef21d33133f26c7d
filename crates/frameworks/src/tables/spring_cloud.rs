//! Spring Cloud's applications and Feign clients.

use seamline_model::{Precedence, Role};

use super::{HTTP_CLIENT, Meaning, Row, annotation};

/// A Feign client outranks its fallback.
const FEIGN_CLIENT: &[Meaning] = &[Meaning::FeignClient, Meaning::Precedence(Precedence::Primary)];

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    annotation("org.springframework.cloud.openfeign", &["FeignClient"], HTTP_CLIENT),
    annotation("org.springframework.cloud.netflix.feign", &["FeignClient"], HTTP_CLIENT),
    annotation("org.springframework.cloud.openfeign", &["FeignClient"], FEIGN_CLIENT),
    annotation("org.springframework.cloud.netflix.feign", &["FeignClient"], FEIGN_CLIENT),
    annotation("org.springframework.cloud.client.loadbalancer", &["LoadBalanced"], &[Meaning::Qualifier]),
    annotation("feign", &["RequestLine"], &[Meaning::RequestLine]),
    annotation("org.springframework.cloud.client", &["SpringCloudApplication"],
        &[Meaning::Role(Role::Config), Meaning::Bean, Meaning::Application]),
];
