//! Test and benchmark runners.

use seamline_model::EntryPoint;

use super::{LIFECYCLE, Meaning, Row, annotation};

const TEST: &[Meaning] = &[Meaning::Entry(EntryPoint::Test)];

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    annotation("org.junit.jupiter.api", &["RepeatedTest", "Test", "TestFactory", "TestTemplate"], TEST),
    annotation("org.junit.jupiter.params", &["ParameterizedTest"], TEST),
    annotation("org.junit.jupiter.api", &["AfterAll", "AfterEach", "BeforeAll", "BeforeEach"], &[LIFECYCLE]),
    annotation("org.junit", &["Test"], TEST),
    annotation("org.junit", &["After", "AfterClass", "Before", "BeforeClass"], &[LIFECYCLE]),
    annotation("org.testng.annotations", &["Test"], TEST),
    annotation("org.testng.annotations",
        &["AfterClass", "AfterMethod", "AfterSuite", "AfterTest", "BeforeClass", "BeforeMethod", "BeforeSuite",
            "BeforeTest", "DataProvider"],
        &[LIFECYCLE]),
    annotation("org.springframework.test.context", &["DynamicPropertySource"], &[LIFECYCLE]),
    annotation("org.openjdk.jmh.annotations", &["Benchmark"], TEST),
];
