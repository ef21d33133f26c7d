package codebase;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Holds several uses of {@link CodebaseHttpRoute}. */
@Retention(RetentionPolicy.SOURCE)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface CodebaseHttpRoutes {
    /** The uses. */
    CodebaseHttpRoute[] value();
}
