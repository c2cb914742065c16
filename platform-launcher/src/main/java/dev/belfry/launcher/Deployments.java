package dev.belfry.launcher;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.Version;

/**
 * The service behind {@code plugin:install} and its kin. It takes an action and its arguments, and
 * returns a sentence for the operator or throws an {@link IllegalArgumentException} with one.
 *
 * <ul>
 *   <li>{@code install}: a {@code file} or {@code coordinates}, the latter perhaps with
 *       {@code repositories}. A {@code title} names the file in messages.
 *   <li>{@code uninstall} and {@code rollback}: the {@code name} of a bundle or of its jar.
 * </ul>
 */
record Deployments(Deployer deployer, DeployedBundles deployed, BundleContext context, Path scratch)
    implements BiFunction<String, Map<String, String>, String> {

  @Override
  public String apply(String action, Map<String, String> arguments) {
    String subject = Stream.of("title", "file", "coordinates", "name")
        .map(arguments::get)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse("");
    try {
      return switch (action) {
        case "install" -> "Installed " + describe(install(arguments)) + ".";
        case "uninstall" -> uninstall(subject);
        case "rollback" -> rollBack(subject);
        default -> throw new IllegalArgumentException(action);
      };
    } catch (IOException e) {
      Object reason = e instanceof FileSystemException ? e : e.getMessage();
      throw new IllegalArgumentException(
          "cannot %s %s: %s. Nothing was changed."
              .formatted(action.replace("rollback", "roll back"), subject, reason),
          e);
    }
  }

  /** A row for each jar, and for each bundle that only a rollback would bring back. */
  List<Map<String, String>> list() {
    try {
      List<Map<String, String>> rows = new ArrayList<>();
      for (Path jar : deployed.folder.jars()) {
        Bundle bundle = deployed.bundleOf(jar);
        String file = DeployedBundles.nameOf(jar);
        String note = deployer.problems().getOrDefault(jar, "");
        rows.add(
            bundle == null
                ? row("", "", "refused", file, note)
                : row(
                    bundle.getSymbolicName(),
                    bundle.getVersion().toString(),
                    bundle.getState() == Bundle.ACTIVE ? "running" : "stopped",
                    file,
                    note));
      }
      for (Path jar : deployed.allPrevious()) {
        String name = Jars.header(jar, Constants.BUNDLE_SYMBOLICNAME);
        if (deployed.jarOf(name).isEmpty()) {
          rows.add(row(name, "", "uninstalled", "", ""));
        }
      }
      return rows;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Map<String, String> row(
      String name, String version, String state, String file, String note) throws IOException {
    Path previous = deployed.previous(name);
    String before = Files.exists(previous) ? Jars.header(previous, Constants.BUNDLE_VERSION) : null;
    return Map.of(
        "bundle", name,
        "version", version,
        "state", state,
        "file", file,
        "previous", before == null ? "" : Version.parseVersion(before).toString(),
        "note", note);
  }

  private Bundle install(Map<String, String> arguments) throws IOException {
    String file = arguments.get("file");
    if (file != null) {
      if (!Files.isRegularFile(Path.of(file))) {
        throw new IOException("there is no such file");
      }
      return deployer.install(Path.of(file));
    }
    Path download = Files.createTempFile(scratch, "download", ".jar");
    try {
      new MavenRepositories(arguments.getOrDefault("repositories", ""))
          .fetch(arguments.getOrDefault("coordinates", ""), download);
      return deployer.install(download);
    } finally {
      Files.delete(download);
    }
  }

  private String uninstall(String name) throws IOException {
    Optional<Path> byFile = deployed.folder.jars().stream()
        .filter(jar -> DeployedBundles.nameOf(jar).equals(name))
        .findAny();
    deployer.uninstall(deployed
        .jarOf(name)
        .or(() -> byFile)
        .orElseThrow(() -> new IOException(
            builtIn(name).isPresent()
                ? "it is part of Belfry, and can only be stopped"
                : "the deploy folder has no bundle or jar of that name")));
    return "Uninstalled " + name + ".";
  }

  /** The first replacement of a built-in plugin goes back to that. */
  private String rollBack(String name) throws IOException {
    if (Files.exists(deployed.previous(name))) {
      return "Rolled back to " + describe(deployer.install(deployed.previous(name))) + ".";
    }
    Optional<Bundle> original = builtIn(name);
    if (original.isEmpty() || deployed.jarOf(name).isEmpty()) {
      throw new IOException("no earlier version of it is kept");
    }
    uninstall(name);
    return "Rolled back to the built-in " + describe(original.get()) + ".";
  }

  private Optional<Bundle> builtIn(String name) {
    return Stream.of(context.getBundles())
        .filter(bundle -> Installation.has(bundle) && name.equals(bundle.getSymbolicName()))
        .findAny();
  }

  private static String describe(Bundle bundle) {
    return bundle.getSymbolicName() + " " + bundle.getVersion();
  }
}
