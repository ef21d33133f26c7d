package codebase;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Holds several uses of {@link CodebaseCapability}. */
@Retention(RetentionPolicy.SOURCE)
@Target(ElementType.TYPE)
public @interface CodebaseCapabilities {
    /** The uses. */
    CodebaseCapability[] value();
}
