package dev.belfry.engine.osgi;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.engine.settings.SettingSources;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.osgi.framework.BundleContext;

/** Where a container's data is, and what the container says about its settings. */
record Configuration(Path directory, Map<String, String> values) {
  private static final String DATA = SettingSources.DATA;
  private static final String OVERRIDES = "belfry.overrides";
  private static final String FILE = "belfry.properties";

  /** Keys that the container adds to every configuration. */
  private static final String CONTAINER_KEYS =
      "(service|component|felix|osgi|org)\\..*|.*\\.target";

  static Configuration of(BundleContext context, Map<String, ?> admin) {
    // The launcher keeps its own files, this configuration among them, in the directory it names.
    boolean launched = context.getProperty(OVERRIDES) != null;
    Object wanted = admin.get(DATA);
    Object named = wanted == null || launched ? context.getProperty(DATA) : wanted;
    Map<String, String> values = new HashMap<>();
    admin.forEach((key, value) -> {
      if (!key.equals(DATA) && !key.matches(CONTAINER_KEYS)) {
        values.put(key, String.valueOf(value));
      }
    });
    Path directory = Path.of(named == null ? "belfry-data" : named.toString()).toAbsolutePath();
    if (wanted != null
        && !new File(wanted.toString()).getAbsoluteFile().equals(directory.toFile())) {
      values.put(DATA, wanted.toString());
    }
    return new Configuration(directory, Map.copyOf(values));
  }

  /** For an engine that stays on another directory, and will therefore refuse these values. */
  Configuration refusedBy(Path serving) {
    Map<String, String> refused = new HashMap<>(values);
    refused.put(DATA, directory.toString());
    return new Configuration(serving, Map.copyOf(refused));
  }

  /** Adds {@code belfry.properties} and the launcher's {@code --set}. */
  SettingSources sources(BundleContext context) {
    Path file = directory.resolve(FILE);
    try {
      return new SettingSources(
          parse(Files.isRegularFile(file) ? Files.readString(file) : ""),
          values,
          parse(requireNonNullElse(context.getProperty(OVERRIDES), "")),
          () -> DeclaredSettings.ofAll(context));
    } catch (IOException | IllegalArgumentException e) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "cannot read %s as UTF-8 properties: %s".formatted(file, e),
          e);
    }
  }

  private static Map<String, String> parse(String text) throws IOException {
    Properties properties = new Properties();
    properties.load(new StringReader(text.replaceFirst("^\uFEFF", "")));
    return Map.copyOf(Maps.transformValues(Maps.fromProperties(properties), String::strip));
  }
}
