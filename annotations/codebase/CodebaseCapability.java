package codebase;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Gives this type a capability, beside the inferred ones. */
@Retention(RetentionPolicy.SOURCE)
@Target(ElementType.TYPE)
@Repeatable(CodebaseCapabilities.class)
public @interface CodebaseCapability {
    /** The capability. */
    CodebaseCapabilityKind value();
}
