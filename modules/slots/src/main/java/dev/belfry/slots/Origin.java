package dev.belfry.slots;

import dev.belfry.spi.Plugin;
import java.lang.module.ModuleDescriptor.Version;
import java.util.Objects;

/** The bundle, or outside OSGi the module or package, that a plugin comes from. */
public record Origin(String bundle, String version) {
  /** What the JDK knows of a plugin's jar. The version is empty if the jar states none. */
  static Origin of(Plugin plugin) {
    Class<?> type = plugin.getClass();
    Module module = type.getModule();
    return module.isNamed()
        ? new Origin(module.getName(), module.getDescriptor().rawVersion().orElse(""))
        : new Origin(
            type.getPackageName(),
            Objects.requireNonNullElse(type.getPackage().getImplementationVersion(), ""));
  }

  /** Whether this, arriving later, is a new release or a new build of {@code earlier}. */
  boolean supersedes(Origin earlier) {
    return bundle.equals(earlier.bundle)
        && !version.isEmpty()
        && !earlier.version.isEmpty()
        && Version.parse(version).compareTo(Version.parse(earlier.version)) >= 0;
  }

  @Override
  public String toString() {
    return (bundle + " " + version).strip();
  }
}
