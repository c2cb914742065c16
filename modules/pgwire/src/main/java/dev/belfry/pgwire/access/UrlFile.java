package dev.belfry.pgwire.access;

import dev.belfry.api.Belfry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Tells another process, which finds the data directory held, where the gateway listens. */
public final class UrlFile {
  private static final String NAME = "belfry.url";

  private final @Nullable Path file;
  private final String text;

  /** A failure is only logged, since the gateway serves without it. */
  public UrlFile(Belfry belfry, String url) {
    file = DataFolder.of(belfry).map(folder -> folder.resolve(NAME)).orElse(null);
    text = url + "\n";
    try {
      if (file != null) {
        // A temporary file is its owner's alone, as all in the directory are.
        Path draft = Files.writeString(Files.createTempFile(file.getParent(), NAME, ".new"), text);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      warn(e);
    }
  }

  /** Leaves that of a later gateway alone. */
  public void remove() {
    try {
      if (file != null && Files.exists(file) && Files.readString(file).equals(text)) {
        Files.delete(file);
      }
    } catch (IOException e) {
      warn(e);
    }
  }

  private void warn(IOException failure) {
    LoggerFactory.getLogger(UrlFile.class).warn("cannot update {}: {}", file, failure.toString());
  }
}
