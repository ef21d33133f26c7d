//! What becomes of messages that reach nobody, and of messaging that cannot be followed.

use expect_test::expect;
use serde_json::Value;

use crate::project::Project;

const RADIO: &str = r#"
//- src/main/java/radio/Station.java
package radio;
import io.awspring.cloud.sqs.annotation.SqsListener;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;
public class Station {
    void air(KafkaTemplate<String, String> kafka, RabbitTemplate rabbit, String band) {
        kafka.send("silence", "hum");
        kafka.send(band, "hum");
        rabbit.convertAndSend("mast", "unbound", "hum");
        rabbit.convertAndSend(band, "unbound", "hum");
    }
    @KafkaListener(topics = "${band}") void tune(String song) {}
    @SqsListener("requests") void request(String song) {}
    void mix(org.apache.camel.ProducerTemplate camel) { camel.sendBody("kafka:mix", "hum"); }
    void loop(KafkaTemplate<String, String> kafka, java.util.List<String> songs) { songs.forEach(kafka::sendDefault); }
}
"#;

#[test]
fn an_unheard_message_is_phantom_and_an_unknown_end_is_reported() {
    let records = Project::new(RADIO).export();
    let line_of = |id: &Value| records.iter().find(|node| node["id"] == *id).and_then(|node| node["line"].as_u64());
    let describe = |record: &Value| {
        if record["edge_type"] == "ASYNC_CALLS" {
            return Some((line_of(&record["from"])?, record["match"].to_string()));
        }
        (record["kind"] == "gap").then_some((record["line"].as_u64()?, record["reason"].to_string()))
    };
    let mut found: Vec<_> = records.iter().filter_map(describe).collect();
    found.sort();
    let lines: Vec<_> = found.iter().map(|(line, text)| format!("{line} {text}")).collect();
    expect![[r#"
        8 "phantom"
        9 "unresolved"
        10 "phantom"
        11 "unresolved"
        13 "a kafka listener's destination is not known: {band}"
        14 "messaging through SQS or SNS"
        15 "messaging through Camel"
        16 "messaging through a method reference""#]]
    .assert_eq(&lines.join("\n"));
}
