package dev.belfry.sql.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.sql.spi.SqlExtension;

/**
 * An extension that serves, as CREATE EXTENSION knows it.
 *
 * @param origin the name of its bundle, or outside OSGi of its package
 */
public record AvailableExtension(
    String name, String version, String origin, boolean needsCreation) {
  /** The version of one that states none. */
  public static final String FIRST_VERSION = "1.0";

  public static AvailableExtension inBundle(SqlExtension extension, String bundle, String version) {
    return new AvailableExtension(
        extension.name(), extension.version().orElse(version), bundle, extension.needsCreation());
  }

  public static AvailableExtension inJar(SqlExtension extension) {
    Package own = extension.getClass().getPackage();
    return inBundle(
        extension,
        own.getName(),
        requireNonNullElse(own.getImplementationVersion(), FIRST_VERSION));
  }
}
