package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.error.SqlError;
import java.util.regex.Pattern;

/** Options such as {@code fillfactor}, which tune PostgreSQL's storage and change no result. */
final class StorageOptions {
  private static final Pattern STORAGE_OPTION = Pattern.compile(
      "fillfactor|deduplicate_items|parallel_workers|toast_tuple_target|(log_)?(auto)?vacuum_\\w+");

  private StorageOptions() {}

  static void skip(TokenStream in) {
    if (in.accept("with")) {
      in.parenthesized(() -> {
        if (!STORAGE_OPTION.matcher(in.peek().value()).matches()) {
          throw in.unsupported("storage option " + SqlError.quote(in.peek().value()));
        }
        String option = in.label();
        return in.accept("=") ? in.take().value() : option;
      });
    }
  }
}
