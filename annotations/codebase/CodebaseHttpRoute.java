package codebase;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** This method serves an HTTP request. Its inferred HTTP routes are dropped. */
@Retention(RetentionPolicy.SOURCE)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Repeatable(CodebaseHttpRoutes.class)
public @interface CodebaseHttpRoute {
    /** The whole path, with any context path: {@code /shop/orders/{id}}. */
    String path();

    /** The request's verb. */
    CodebaseHttpMethod method();
}
