package dev.belfry.sql.spi;

import dev.belfry.sql.spi.error.SqlError;
import org.osgi.annotation.versioning.ConsumerType;

/** A procedural language, as in {@code DO LANGUAGE name 'code'}. Many threads call it at once. */
@ConsumerType
public interface Language {
  /** Its name in SQL, in lower case. */
  String name();

  /** Runs a block of code within the statement's transaction. It may wait. */
  void run(String code, CallContext context);

  /**
   * Compiles a function or procedure for one session. CREATE calls it too, to check the code. By
   * default the language is only for DO.
   */
  default RoutineBody compile(RoutineSource routine, NestedSql sql) {
    throw SqlError.NOT_SUPPORTED.because("language " + name() + " is only for DO");
  }
}
