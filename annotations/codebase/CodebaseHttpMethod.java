package codebase;

/** The verb of an HTTP request. */
public enum CodebaseHttpMethod {
    GET,
    POST,
    PUT,
    PATCH,
    DELETE,
    HEAD,
    OPTIONS,
}
