//! Tests of configuration, through the public interface.

mod config_server;
mod damage;
mod hosts;
mod loading;
mod project;
mod values;
