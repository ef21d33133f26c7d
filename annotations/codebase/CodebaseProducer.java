package codebase;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** This method sends a message. Its inferred messages are dropped. */
@Retention(RetentionPolicy.SOURCE)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Repeatable(CodebaseProducers.class)
public @interface CodebaseProducer {
    /** The topic, queue or destination. */
    String topic();

    /** How the message is sent. */
    CodebaseProducerKind producerKind() default CodebaseProducerKind.kafka_send;
}
