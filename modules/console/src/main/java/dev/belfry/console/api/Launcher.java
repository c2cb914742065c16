package dev.belfry.console.api;

import java.util.List;
import java.util.Map;

/** What the launcher does with the deploy folder. */
public interface Launcher {
  /**
   * Installs, uninstalls or rolls back, and returns a sentence for the operator. Throws an
   * {@link IllegalArgumentException} with one if it has changed nothing.
   */
  String deploy(String action, Map<String, String> arguments);

  /** A map for each deployed bundle. */
  List<?> deployed();
}
