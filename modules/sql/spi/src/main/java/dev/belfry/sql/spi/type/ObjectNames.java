package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** The names and OIDs of a database's objects, as one session sees them. */
@ProviderType
public interface ObjectNames {
  /** Outside any session, no object has a name. */
  ObjectNames NONE = new ObjectNames() {
    @Override
    public long oidOf(Kind kind, String name) {
      throw SqlError.UNKNOWN_OBJECT.because("outside SQL, " + quote(name) + " must be an OID");
    }

    @Override
    public Optional<String> nameOf(Kind kind, long oid) {
      return Optional.empty();
    }

    @Override
    public Optional<String> typeName(long oid, @Nullable Integer modifier) {
      return Optional.empty();
    }
  };

  /** Reads a value as storing it would, in a column of a type that is spelled as in a statement. */
  default Object read(String text, String type) {
    throw SqlError.UNKNOWN_OBJECT.because("outside SQL there is no type " + quote(type));
  }

  /** The schemas of the search path that exist, and with {@code implicit} the unlisted ones too. */
  default List<String> searchPath(boolean implicit) {
    return List.of();
  }

  /** Whether the session's transaction has added a label to an enum, and has yet to commit that. */
  default boolean isUncommitted(long enumOid, EnumLabel label) {
    return false;
  }

  /** What is named. Later releases may add more. */
  enum Kind {
    RELATION,
    TYPE,
    /** A routine by its name alone. */
    ROUTINE,
    /** A routine with the types of its parameters. */
    SIGNATURE,
    SCHEMA,
    ROLE
  }

  /** The OID of an object, named as in a statement. Fails as that statement would. */
  long oidOf(Kind kind, String name);

  /** The name by which a statement would mean an object, if there is such an object. */
  Optional<String> nameOf(Kind kind, long oid);

  /** A type's name with a modifier, or without any for null, if there is such a type. */
  Optional<String> typeName(long oid, @Nullable Integer modifier);
}
