package dev.belfry.sql.syntax;

import java.util.List;

/** The name of a table, view or sequence that is being created, and how long that is to last. */
public record NewRelation(QualifiedName name, boolean ifAbsent, Lifetime lifetime) {
  /** All but the first two are temporary. */
  public enum Lifetime {
    PERMANENT,
    UNLOGGED,
    SESSION,
    /** ON COMMIT DELETE ROWS. */
    ROWS_OF_TRANSACTION,
    /** ON COMMIT DROP. */
    TRANSACTION;

    public boolean isTemporary() {
      return this != PERMANENT && this != UNLOGGED;
    }

    static Lifetime read(TokenStream in) {
      if (in.accept("unlogged")) {
        return UNLOGGED;
      }
      for (String temporary : List.of("temp", "temporary")) {
        if (in.accept(temporary)
            || in.accept("local", temporary)
            || in.accept("global", temporary)) {
          return SESSION;
        }
      }
      return PERMANENT;
    }
  }

  static NewRelation read(TokenStream in, Lifetime lifetime) {
    boolean ifAbsent = in.accept("if", "not", "exists");
    return new NewRelation(QualifiedName.read(in), ifAbsent, lifetime);
  }

  public NewRelation lasting(Lifetime other) {
    return new NewRelation(name, ifAbsent, other);
  }
}
