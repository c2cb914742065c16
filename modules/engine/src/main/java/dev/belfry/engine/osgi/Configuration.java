package dev.belfry.engine.osgi;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where the data is and how to open it. {@code belfry.properties} in the data directory is
 * overridden by Configuration Admin, and that by the launcher's {@code --set}.
 */
record Configuration(Path directory, Map<String, String> values) {
  private static final String DATA = "belfry.data";
  private static final String OVERRIDES = "belfry.overrides";
  private static final String FILE = "belfry.properties";

  /** Keys that the container adds to every configuration. */
  private static final String CONTAINER_KEYS =
      "(service|component|felix|osgi|org)\\..*|.*\\.target";

  static Configuration read(UnaryOperator<@Nullable String> framework, Map<String, ?> admin) {
    Object named = admin.containsKey(DATA) ? admin.get(DATA) : framework.apply(DATA);
    Path directory = Path.of(named == null ? "belfry-data" : named.toString()).toAbsolutePath();
    Path file = directory.resolve(FILE);
    Map<String, String> values = new HashMap<>();
    try {
      parse(Files.isRegularFile(file) ? Files.readString(file) : null, values);
      admin.forEach((key, value) -> {
        if (!key.equals(DATA) && !key.matches(CONTAINER_KEYS)) {
          values.put(key, String.valueOf(value));
        }
      });
      parse(framework.apply(OVERRIDES), values);
    } catch (IOException | IllegalArgumentException e) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "cannot read %s as UTF-8 properties: %s".formatted(file, e),
          e);
    }
    return new Configuration(directory, Map.copyOf(values));
  }

  Settings settings() {
    return Settings.of(values);
  }

  private static void parse(@Nullable String text, Map<String, String> values) throws IOException {
    if (text != null) {
      Properties properties = new Properties();
      properties.load(new StringReader(text.replaceFirst("^\uFEFF", "")));
      properties.forEach(
          (key, value) -> values.put(key.toString(), value.toString().strip()));
    }
  }
}
