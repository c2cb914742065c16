package dev.belfry.sql.spi;

import org.osgi.annotation.versioning.ConsumerType;

/** A procedural language, as in {@code DO LANGUAGE name 'code'}. Many threads call it at once. */
@ConsumerType
public interface Language {
  /** Its name in SQL, in lower case. */
  String name();

  /** Runs a block of code within the statement's transaction. It may wait. */
  void run(String code, CallContext context);
}
