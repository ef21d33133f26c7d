package codebase;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Gives this type a role, in place of the inferred one. */
@Retention(RetentionPolicy.SOURCE)
@Target(ElementType.TYPE)
public @interface CodebaseRole {
    /** The role. */
    CodebaseRoleKind value();
}
