package dev.belfry.spi;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.osgi.annotation.bundle.Attribute;
import org.osgi.annotation.bundle.Capability;

/**
 * Declares a plugin in its bundle's manifest, as a capability. A resolver can then find a bundle
 * for a slot, and {@code plugin:list} can name a plugin whose bundle is stopped or unresolved.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
@Capability(namespace = Plugin.NAMESPACE)
public @interface ProvidesPlugin {
  /** {@code queue}, {@code registry}, {@code index}, {@code scan} or {@code log}. */
  @Attribute(Plugin.NAMESPACE)
  String slot();

  /** What {@link Plugin#name} returns. */
  @Attribute
  String name();
}
