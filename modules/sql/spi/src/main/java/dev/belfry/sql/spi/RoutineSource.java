package dev.belfry.sql.spi;

import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** A function or procedure of a database, with the types that it is called with. Immutable. */
@ProviderType
public interface RoutineSource {
  /** Which way a parameter's value goes. */
  enum Mode {
    IN,
    OUT,
    INOUT;

    /** Whether the caller of a function gives it. */
    public boolean isInput() {
      return this != OUT;
    }

    /** Whether it is part of the result. */
    public boolean isOutput() {
      return this != IN;
    }
  }

  /** One parameter. Its name may be empty. */
  record Parameter(String name, Mode mode, SqlType type) {}

  long oid();

  String name();

  /** Its name and its parameters' types, for messages. */
  String signature();

  String code();

  List<Parameter> parameters();

  /** A parameter's type with the domain, if any, that it is declared with. */
  NestedSql.DeclaredType declaredTypeOf(int parameter);

  /** The type of its value, or of each of its rows. Several outputs are one row. */
  SqlType result();

  boolean returnsSet();

  boolean isProcedure();

  /** Whether a trigger calls it. Its result is then the row type of the trigger's table. */
  boolean isTrigger();
}
