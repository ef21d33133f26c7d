package codebase;

/** A way to send a message, spelled as {@code producer_kind} is in the graph. */
public enum CodebaseProducerKind {
    kafka_send,
    stream_bridge_send,
}
