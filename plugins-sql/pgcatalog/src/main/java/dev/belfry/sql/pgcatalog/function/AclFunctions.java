package dev.belfry.sql.pgcatalog.function;

import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Identifiers.spelled;

import com.google.common.collect.Iterables;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The functions of access control lists. */
@SqlTraits(volatility = STABLE)
public final class AclFunctions {
  private static final java.util.regex.Pattern ITEM = java.util.regex.Pattern.compile(
      "((?:\"[^\"]*+\")++|\\w*+)=([a-zA-Z*]*+)/((?:\"[^\"]*+\")++|\\w++)");

  private AclFunctions() {}

  /** What holds for an object of a kind until a GRANT or REVOKE changes it. */
  @SqlFunction
  @OfType("_aclitem")
  static List<String> acldefault(byte kind, @OfType("oid") long owner, CallContext context) {
    String name = spelled(DescriptionFunctions.pgGetUserbyid(owner, context));
    String all = switch (kind) {
      case 'c' -> "";
      case 'r' -> "arwdDxtm";
      case 's' -> "rwU";
      case 'd' -> "CTc";
      case 'f' -> "X";
      case 'n' -> "UC";
      case 't' -> "C";
      case 'L' -> "rw";
      case 'p' -> "sA";
      case 'l', 'T', 'F', 'S' -> "U";
      default ->
        throw SqlError.BAD_PARAMETER.because(
            quote(Character.toString((char) kind)) + " is no kind of object");
    };
    String everybody = kind == 'd' ? "Tc" : kind == 'f' || kind == 'l' || kind == 'T' ? all : "";
    return Stream.of("=" + everybody + "/" + name, name + "=" + all + "/" + name)
        .filter(item -> !item.contains("=/"))
        .toList();
  }

  record Granted(
      @OfType("oid") long grantor,
      @OfType("oid") long grantee,
      String privilegeType,
      boolean isGrantable) {}

  @SqlTableFunction
  static Iterator<Granted> aclexplode(@OfType("_aclitem") List<String> items) {
    List<Granted> all = new ArrayList<>();
    for (String item : Iterables.filter(items, Objects::nonNull)) {
      java.util.regex.Matcher parts = ITEM.matcher(item);
      if (!parts.matches()) {
        throw SqlError.BAD_TEXT.because(quote(item) + " is no list of privileges");
      }
      for (Privilege privilege : Privilege.values()) {
        if (parts.group(2).indexOf(privilege.letter) >= 0) {
          all.add(new Granted(
              oidOf(parts.group(3)),
              oidOf(parts.group(1)),
              privilege.name(),
              parts.group(2).contains(privilege.letter + "*")));
        }
      }
    }
    return all.iterator();
  }

  private static long oidOf(String role) {
    return role.isEmpty()
        ? 0
        : Roles.oidOf(
            role.startsWith("\"")
                ? role.substring(1, role.length() - 1).replace("\"\"", "\"")
                : role);
  }
}
