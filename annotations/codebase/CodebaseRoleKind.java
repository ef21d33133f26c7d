package codebase;

/** What a type is for. */
public enum CodebaseRoleKind {
    CONTROLLER,
    SERVICE,
    REPOSITORY,
    COMPONENT,
    CONFIG,
    ENTITY,
    CLIENT,
    MAPPER,
    DTO,
}
