package dev.belfry.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Has a singleton's method called for each notification on some channels. It takes nothing, a
 * {@code PGNotification}, or the payload as any type that Spring converts a string to.
 *
 * <p>One thread calls all such methods, in the order of the commits. What one throws is logged.
 * They listen on a connection of the application's {@code DataSource}, so they also work with a
 * server, and miss what is sent while that connection is being replaced.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface BelfryListener {
  /** The channels, exactly as {@code pg_notify} names them. They may have placeholders. */
  String[] value();
}
