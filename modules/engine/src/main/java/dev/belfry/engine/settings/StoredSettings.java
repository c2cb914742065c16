package dev.belfry.engine.settings;

import dev.belfry.spi.io.DiskErrors;
import dev.belfry.storage.directory.DataDirectory;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The contents of {@code belfry.settings}.
 *
 * @param values what operators have set
 * @param configuration the last one of Configuration Admin that was accepted
 */
record StoredSettings(Map<String, String> values, Map<String, String> configuration) {
  private static final String VALUE = "value.";
  private static final String CONFIGURED = "configured.";

  static StoredSettings read(DataDirectory directory) throws IOException {
    Map<String, String> lines = directory.readSettings();
    return new StoredSettings(section(lines, VALUE), section(lines, CONFIGURED));
  }

  void write(DataDirectory directory) {
    Map<String, String> lines = new HashMap<>();
    values.forEach((key, value) -> lines.put(VALUE + key, value));
    configuration.forEach((key, value) -> lines.put(CONFIGURED + key, value));
    try {
      directory.writeSettings(lines);
    } catch (IOException e) {
      throw DiskErrors.failed("store the settings in " + directory.location(), e);
    }
  }

  private static Map<String, String> section(Map<String, String> lines, String prefix) {
    return lines.entrySet().stream()
        .filter(line -> line.getKey().startsWith(prefix))
        .collect(Collectors.toUnmodifiableMap(
            line -> line.getKey().substring(prefix.length()), Map.Entry::getValue));
  }
}
