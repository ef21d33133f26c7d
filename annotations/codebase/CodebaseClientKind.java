package codebase;

/** A way to send an HTTP request, spelled as {@code client_kind} is in the graph. */
public enum CodebaseClientKind {
    feign_method,
    rest_template,
    web_client,
}
