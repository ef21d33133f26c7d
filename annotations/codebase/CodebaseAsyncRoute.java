package codebase;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** This method receives messages. Its inferred listeners are dropped. */
@Retention(RetentionPolicy.SOURCE)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Repeatable(CodebaseAsyncRoutes.class)
public @interface CodebaseAsyncRoute {
    /** The topic, queue or destination. */
    String topic();
}
