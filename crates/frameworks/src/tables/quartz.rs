//! Quartz jobs.

use super::{Row, SCHEDULED, supertype};

pub(super) const ROWS: &[Row] = &[
    supertype("org.quartz", &["InterruptableJob", "Job", "StatefulJob"], SCHEDULED),
    supertype("org.springframework.scheduling.quartz", &["QuartzJobBean"], SCHEDULED),
];
