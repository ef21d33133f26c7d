package codebase;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** This method sends an HTTP request. Its inferred requests are dropped. */
@Retention(RetentionPolicy.SOURCE)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Repeatable(CodebaseHttpClients.class)
public @interface CodebaseHttpClient {
    /** How the request is sent. */
    CodebaseClientKind clientKind();

    /** The request's verb. */
    CodebaseHttpMethod method();

    /** Any name of the service that answers. */
    String targetService() default "";

    /** The path as that service serves it. */
    String path() default "";
}
