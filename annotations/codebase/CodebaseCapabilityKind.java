package codebase;

/** What a type does beside its role. */
public enum CodebaseCapabilityKind {
    MESSAGE_LISTENER,
    MESSAGE_PRODUCER,
    HTTP_CLIENT,
    SCHEDULED_TASK,
    EXCEPTION_HANDLER,
}
