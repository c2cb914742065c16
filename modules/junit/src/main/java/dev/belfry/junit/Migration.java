package dev.belfry.junit;

import javax.sql.DataSource;
import org.osgi.annotation.versioning.ConsumerType;

/** Fills the database that tests get copies of, say by calling Flyway or Liquibase. */
@ConsumerType
@FunctionalInterface
public interface Migration {
  /** Is called once. If it throws, every test that needs it fails with that cause. */
  void migrate(DataSource database) throws Exception;
}
