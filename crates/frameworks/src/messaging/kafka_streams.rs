//! Kafka Streams: the topics that a topology reads and writes.

use seamline_model::ends::Ends;

use super::Framework;
use super::kafka::KAFKA;
use super::reader::{Reader, Transport};

pub(super) const FRAMEWORK: Framework = Framework { libraries: &[PACKAGE], add };

const SINK: Transport = Transport { producer_kind: "kafka_streams_send", ..KAFKA };

const PACKAGE: &str = "org.apache.kafka.streams.";
const BUILDER: &str = "org.apache.kafka.streams.StreamsBuilder";

fn add(reader: &Reader, ends: &mut Ends) {
    for site in reader.sites() {
        if site.is(&[BUILDER], &["globalTable", "stream", "table"]) {
            reader.subscribe(KAFKA, site, 0, ends);
        } else if site.call.callee.name == "to" && reader.is_call_into(PACKAGE, site) {
            reader.send(SINK, site, ends, |frame| SINK.messages(reader.names(&site.arg(frame, 0))));
        }
    }
}
