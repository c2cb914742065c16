package dev.belfry.pgwire.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Cluster;
import dev.belfry.api.SqlState;
import dev.belfry.sql.user.Users;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Gives a data directory that has no users its administrator. */
public final class FirstUser {
  private static final String NAME = "belfry";
  private static final String PASSWORD_FILE = "belfry.password";

  private static final long LOOK_INTERVAL_MILLIS = 50;

  private FirstUser() {}

  /**
   * Does so at once or, in a cluster, as soon as this member leads. Returns what stops waiting for
   * that.
   */
  public static Runnable ensure(Belfry belfry, @Nullable String password) {
    Cluster cluster = belfry.management().cluster().orElse(null);
    if (cluster == null) {
      create(belfry, password);
      return () -> {};
    }
    Thread waiter =
        new Thread(() -> createOnceLeading(belfry, cluster, password), "belfry-first-user");
    waiter.setDaemon(true);
    waiter.start();
    return waiter::interrupt;
  }

  private static void createOnceLeading(Belfry belfry, Cluster cluster, @Nullable String password) {
    try {
      for (; ; Thread.sleep(LOOK_INTERVAL_MILLIS)) {
        try {
          if (!Users.of(belfry).isEmpty()) {
            return;
          } else if (cluster.isLeader()) {
            create(belfry, password);
          }
        } catch (BelfryException e) {
          LoggerFactory.getLogger(FirstUser.class).debug("the first user has to wait", e);
        }
      }
    } catch (InterruptedException gatewayClosed) {
      Thread.currentThread().interrupt();
    }
  }

  /** Without a password, one is generated and saved before the user exists, so it is never lost. */
  private static synchronized void create(Belfry belfry, @Nullable String password) {
    Users users = Users.of(belfry);
    if (users.isEmpty()) {
      users.put(
          NAME,
          password == null || password.isEmpty() ? generate(directoryOf(belfry)) : password,
          true);
    }
  }

  private static String generate(Path directory) {
    String password = Secrets.text();
    Path file = directory.resolve(PASSWORD_FILE);
    try {
      // A temporary file is its owner's alone from the start, where the file system can say so.
      Path draft = Files.createTempFile(directory, PASSWORD_FILE, ".new");
      Files.writeString(draft, password + "\n", UTF_8, WRITE, SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        try (FileChannel entries = FileChannel.open(directory, READ)) {
          entries.force(true);
        }
      }
    } catch (IOException e) {
      throw new BelfryException(
          SqlState.IO_ERROR,
          "cannot save the first password in %s: %s. Set BELFRY_PASSWORD instead."
              .formatted(file, e),
          e);
    }
    LoggerFactory.getLogger(FirstUser.class)
        .info("the password of the user {} is in {}", NAME, file);
    return password;
  }

  private static Path directoryOf(Belfry belfry) {
    return DataFolder.of(belfry)
        .orElseThrow(() -> new BelfryException(
            SqlState.WRONG_STATE,
            "an engine without a disk has nowhere to save a first password."
                + " Give Gateway.start one, or set BELFRY_PASSWORD."));
  }
}
