//! Declares the closed sets whose names are part of the interface.

/// An enum that is written, parsed and listed in one spelling, such as `"snake_case"`.
macro_rules! vocabulary {
    ($spelling:literal, $(#[$doc:meta])* pub enum $name:ident { $($variants:tt)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray, strum::VariantNames)]
        #[serde(rename_all = $spelling)]
        #[strum(serialize_all = $spelling)]
        pub enum $name { $($variants)* }
    };
}
