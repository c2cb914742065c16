package dev.belfry.sql.syntax;

import com.google.common.base.Ascii;
import java.util.Optional;
import java.util.Set;

/** What ALTER, DROP and COMMENT may name. */
public enum ObjectKind {
  TABLE,
  INDEX,
  SEQUENCE,
  VIEW,
  MATERIALIZED_VIEW,
  SCHEMA,
  TYPE,
  DOMAIN,
  COLUMN,
  CONSTRAINT,
  TRIGGER,
  EXTENSION,
  DATABASE;

  /** Takes the words of one of these, if they come next. */
  static Optional<ObjectKind> read(TokenStream in, Set<ObjectKind> allowed) {
    for (ObjectKind kind : allowed) {
      if (in.accept(kind.toString().split(" ", -1))) {
        return Optional.of(kind);
      }
    }
    return Optional.empty();
  }

  /** As in a command tag. */
  public String tag() {
    return name().replace('_', ' ');
  }

  @Override
  public String toString() {
    return Ascii.toLowerCase(tag());
  }
}
