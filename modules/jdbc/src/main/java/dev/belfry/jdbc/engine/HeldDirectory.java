package dev.belfry.jdbc.engine;

import dev.belfry.api.BelfryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Says how to reach the data of a directory that somebody else has open. */
final class HeldDirectory {
  /** Where a gateway leaves its URL. */
  private static final String URL_FILE = "belfry.url";

  /** Is written at each open, so an older URL is that of a process that was killed. */
  private static final String OWNER_FILE = "belfry.owner";

  private HeldDirectory() {}

  static BelfryException explain(Path directory, BelfryException inUse) {
    String held = inUse.getMessage();
    String remedy = held.contains("process " + ProcessHandle.current().pid() + " ")
        ? "That is this process: pass its engine to BelfryDataSource.of, or open it with"
            + " BelfryDriver.open."
        : urlIn(directory)
            .map(url -> "Or connect to that process, with " + url + " and a user's password.")
            .orElse("Or have that process open a port, with `belfry serve` or Gateway.start,"
                + " and connect with jdbc:postgresql://127.0.0.1:5433/belfry");
    return new BelfryException(inUse.code(), held + " " + remedy, inUse);
  }

  private static Optional<String> urlIn(Path directory) {
    Path file = directory.resolve(URL_FILE);
    try {
      boolean isStale = Files.getLastModifiedTime(file)
              .compareTo(Files.getLastModifiedTime(directory.resolve(OWNER_FILE)))
          < 0;
      return isStale ? Optional.empty() : Optional.of(Files.readString(file).strip());
    } catch (IOException none) {
      return Optional.empty();
    }
  }
}
