package dev.belfry.shell.command;

import dev.belfry.api.Report;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The bundles of the container that the commands run in. A bundle is named by its id or its
 * symbolic name. Every method fails with a {@link ShellFailure}.
 */
public interface Bundles {
  /**
   * A change that has been checked, and not yet made.
   *
   * @param endsShell whether it stops a bundle that the shell itself runs on
   */
  record Change(boolean endsShell, Runnable make) {}

  /** The symbolic names of those that are installed. */
  List<String> names();

  /** Installs from a URL, without starting, and returns the id. */
  long install(String location);

  /** With {@code once}, a restart forgets it. With {@code lazily}, the bundle's policy decides. */
  Change start(List<String> names, boolean once, boolean lazily);

  /** With {@code once}, a restart forgets it. */
  Change stop(List<String> names, boolean once);

  /** Stops and starts. */
  Change restart(String name);

  /** Without a URL, from where the bundle came. */
  Change update(String name, @Nullable String location);

  /** Without names, those that have been updated or uninstalled. */
  Change refresh(List<String> names);

  /** Without names, all. */
  Change resolve(List<String> names);

  /** Removes them from the framework. */
  Change uninstall(List<String> names);

  /** Has the launcher install, uninstall or roll back, and returns its sentence. */
  String deploy(String action, Map<String, String> arguments);

  /** What the deploy folder holds. */
  Report deployed();

  /** The latest lines of the log, each of which starts with a time and a level. */
  List<String> log();
}
