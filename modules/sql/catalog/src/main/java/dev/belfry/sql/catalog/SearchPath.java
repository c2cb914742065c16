package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Table;
import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a session's names are looked for.
 *
 * @param database the only one that a name may start with
 * @param schemas as the setting lists them; some may not exist
 * @param actor who is looking, and sees only the schemas that they may use
 * @param temporary the name of the session's temporary schema, once it has needed one
 */
public record SearchPath(
    String database, List<String> schemas, @Nullable String temporary, Actor actor) {
  /** No schema has a longer name. */
  private static final int MAX_NAME_CHARS = 255;

  /** That of code which has no SQL session. */
  public static final SearchPath PUBLIC =
      new SearchPath("", List.of(Table.PUBLIC), null, Actor.HOST);

  /** What any session calls its own temporary schema. */
  public static final String TEMPORARY = "pg_temp";

  private static final Pattern NAME =
      Pattern.compile("\"((?:[^\"]++|\"\")*+)\"|[^\\s,\"][^\\s,]*+");
  private static final Pattern LIST =
      Pattern.compile("\\s*+(?:(?:%s)\\s*+(?:,\\s*+(?!$)|$))*+".formatted(NAME.pattern()));

  /** Reads a value of {@code search_path}. */
  public static List<String> parse(String setting, String user) {
    if (!LIST.matcher(setting).matches()) {
      throw SqlError.BAD_PARAMETER.because("search_path is a list of names, with commas between");
    }
    return NAME.matcher(setting)
        .results()
        .map(found -> found.group(1) == null
            ? Ascii.toLowerCase(found.group())
            : found.group(1).replace("\"\"", "\""))
        .map(name -> name.equals("$user") ? user : name)
        .filter(name -> !name.isEmpty() && name.length() <= MAX_NAME_CHARS)
        .distinct()
        .toList();
  }

  public static boolean isTemporary(String schema) {
    return schema.startsWith(CatalogObject.TEMPORARY_SCHEMA_PREFIX);
  }

  public SearchPath startingWith(String schema) {
    return new SearchPath(
        database, Stream.concat(Stream.of(schema), schemas.stream()).toList(), temporary, actor);
  }

  /** The names of the schemas that are searched for a relation or type, in order. */
  List<String> searched() {
    if (temporary == null) {
      return schemas;
    }
    return (schemas.contains(TEMPORARY) ? this : startingWith(TEMPORARY))
        .schemas.stream().map(this::resolve).toList();
  }

  /** The name of the schema that a qualifier means. A database's name and U+0000 may start it. */
  public String resolve(String qualifier) {
    int end = qualifier.indexOf('\0');
    if (end >= 0 && !qualifier.substring(0, end).equals(database)) {
      throw SqlError.NOT_SUPPORTED.because("naming an object of database "
          + quote(qualifier.substring(0, end)) + " is not supported");
    }
    String schema = qualifier.substring(end + 1);
    if (isTemporary(schema) && !schema.equals(temporary)) {
      throw SqlError.NOT_SUPPORTED.because(
          "using the temporary objects of another session is not supported");
    }
    return schema.equals(TEMPORARY) && temporary != null ? temporary : schema;
  }
}
