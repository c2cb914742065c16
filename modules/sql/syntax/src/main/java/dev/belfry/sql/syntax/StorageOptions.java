package dev.belfry.sql.syntax;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.error.SqlError;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Options such as {@code fillfactor}, which tune PostgreSQL's storage and change no result. */
public final class StorageOptions {
  private static final Pattern STORAGE_OPTION = Pattern.compile(
      "fillfactor|fastupdate|gin_pending_list_limit|buffering|pages_per_range|autosummarize|deduplicate_items|parallel_workers|toast_tuple_target|(log_)?(auto)?vacuum_\\w+");

  private StorageOptions() {}

  /** Fails unless they are all such options. */
  public static void check(Set<String> names) {
    for (String name : names) {
      if (!STORAGE_OPTION.matcher(name).matches()) {
        throw SqlError.NOT_SUPPORTED.because("storage option " + quote(name) + " is not supported");
      }
    }
  }

  static void skip(TokenStream in) {
    if (in.accept("with")) {
      Map<String, String> options = read(in);
      options.remove("oids", "false");
      check(options.keySet());
    }
  }

  /** A list of any options, with their values in lower case. */
  static Map<String, String> read(TokenStream in) {
    Map<String, String> options = new LinkedHashMap<>();
    in.parenthesized(() -> {
      in.accept("toast", ".");
      String name = in.label();
      String value = in.accept("=") ? (in.accept("-") ? "-" : "") + in.take().value() : "true";
      return options.put(name, Ascii.toLowerCase(value));
    });
    return options;
  }
}
