package dev.belfry.jdbc.engine;

import static dev.belfry.jdbc.engine.ConnectionRequest.PREFIX;
import static dev.belfry.jdbc.engine.ConnectionRequest.refusal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Where a URL says that the data is.
 *
 * @param key the same for all spellings of one place; empty for an engine that is already open
 * @param directory null unless it is on a disk
 */
record Location(String key, @Nullable Path directory) {
  static final String FORMS = "Use " + PREFIX + "DIR or " + PREFIX + "mem:NAME.";
  private static final String MEMORY = "mem:";

  /** No URL can have such a key, since a question mark ends a name. */
  private static final String PRIVATE = MEMORY + "?";

  private static final AtomicLong PRIVATE_COUNT = new AtomicLong();

  /** Reads what stands between the prefix and the question mark. */
  static Location parse(String text) {
    int semicolon = text.indexOf(';');
    int colon = text.indexOf(':');
    if (semicolon >= 0) {
      throw refusal("the URL has the option \"%s\" after a semicolon. Write ?name=value&name=value."
          .formatted(text.substring(semicolon + 1).replaceFirst("(?s)[=;].*", "")));
    } else if (text.equals(MEMORY)) {
      return new Location(PRIVATE + PRIVATE_COUNT.incrementAndGet(), null);
    } else if (text.isEmpty() || text.startsWith(MEMORY)) {
      return new Location(text, null);
    } else if (text.startsWith("//")) {
      throw refusal(
          "the URL names a host. " + FORMS + " For a server, use jdbc:postgresql://HOST.");
    } else if (text.equals("mem") || text.isBlank()) {
      throw refusal("the URL names no place with \"" + text + "\". " + FORMS);
    } else if (colon > 1 && text.substring(0, colon).matches("\\w+")) { // one letter is a drive
      throw refusal(
          "the URL has the unknown kind \"%s\". %s".formatted(text.substring(0, colon + 1), FORMS));
    }
    try {
      boolean isAtHome = text.equals("~") || text.startsWith("~/");
      Path directory =
          real(Path.of(isAtHome ? System.getProperty("user.home") + text.substring(1) : text)
              .toAbsolutePath());
      return new Location(directory.toString(), directory);
    } catch (InvalidPathException | IOException e) {
      throw refusal(
          "the URL's directory \"%s\" cannot be used: %s".formatted(text, e.getMessage()));
    }
  }

  boolean isMemory() {
    return directory == null && !key.isEmpty();
  }

  /** Whether it is memory without a name, which nobody else can ask for. */
  boolean isPrivate() {
    return key.startsWith(PRIVATE);
  }

  /** Follows the links in as much of a path as exists. */
  private static Path real(Path path) throws IOException {
    Path parent = path.getParent();
    return parent == null || Files.exists(path)
        ? path.toRealPath()
        : real(parent).resolve(path.getFileName()).normalize();
  }
}
