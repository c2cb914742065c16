package dev.belfry.junit;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import java.sql.Connection;
import javax.sql.DataSource;
import org.osgi.annotation.versioning.ProviderType;

/** One test's database, until that test ends. Sessions left open are then closed. Thread-safe. */
@ProviderType
public interface TestDatabase {
  /** Its name. */
  String name();

  /** The {@code jdbc:belfry:} URL by which anything in this JVM reaches it, without a password. */
  String url();

  /** A source of new connections to it. */
  DataSource dataSource();

  /** The same connection at each call, which the test need not close. */
  Connection connection();

  /** Its Java API. */
  Database database();

  /** Its engine, which other tests share, with the roles and the engine's settings. */
  Belfry belfry();

  /** A free port on 127.0.0.1 for any PostgreSQL client. None is opened before this is asked. */
  int port();

  /** The user for {@link #port}, who has every right. */
  String user();

  /** That user's password, which differs from run to run. */
  String password();

  /** The {@code jdbc:postgresql:} URL for {@link #port}, with the user and the password. */
  String serverUrl();
}
