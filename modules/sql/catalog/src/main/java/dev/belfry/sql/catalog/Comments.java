package dev.belfry.sql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.WriteTransaction;
import java.util.List;
import java.util.Optional;

/** The texts of COMMENT. Each is a part of its object, named by a column's number or by 0. */
public final class Comments {
  public static final String KIND = "comment";

  /** The number for a comment on the object itself. */
  public static final int WHOLE = 0;

  /** With {@link CatalogObject#NO_SCHEMA} for the object, the number for the database. */
  public static final int DATABASE = 1;

  /** Likewise for the extension {@code plpgsql}, which is no object. */
  public static final int PLPGSQL = 2;

  private Comments() {}

  public static Optional<String> on(ReadTransaction transaction, long oid, int number) {
    return transaction.findObjects(KIND, oid, Integer.toString(number)).stream()
        .map(comment -> new String(comment.contents(), UTF_8))
        .findAny();
  }

  /** An empty text removes it. */
  public static void set(WriteTransaction transaction, long oid, int number, String text) {
    String name = Integer.toString(number);
    ObjectDefinition comment =
        ObjectDefinition.of(KIND, oid, name).withContents(text.getBytes(UTF_8));
    List<CatalogObject> old = transaction.findObjects(KIND, oid, name);
    if (text.isEmpty()) {
      old.forEach(gone -> transaction.dropObject(gone.oid()));
    } else if (old.isEmpty()) {
      transaction.create(comment);
    } else {
      transaction.replace(old.get(0).oid(), comment);
    }
  }
}
