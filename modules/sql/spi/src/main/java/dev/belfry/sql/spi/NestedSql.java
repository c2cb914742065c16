package dev.belfry.sql.spi;

import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Runs SQL from inside a routine, in the session, transaction and statement that called it. It
 * lasts as long as that session, and is for its thread.
 */
@ProviderType
public interface NestedSql {
  /**
   * A piece of a text, from {@code start} to {@code end}.
   *
   * @param value a word in lower case, a name or string without its quotes, or else the text itself
   */
  record Token(Kind kind, String value, int start, int end) {
    /** What a token is. */
    public enum Kind {
      WORD,
      QUOTED_NAME,
      STRING,
      NUMBER,
      PARAMETER,
      SYMBOL,
      END
    }

    /** Whether this is that keyword or symbol. */
    public boolean is(String spelling) {
      return (kind == Kind.WORD || kind == Kind.SYMBOL) && value.equals(spelling);
    }
  }

  /** A type with its modifier. */
  record DeclaredType(SqlType type, int modifier, int domainOid) {
    /**
     * One that is no domain. For a domain, {@code type} is the base type and {@code domainOid} not
     * 0.
     */
    public DeclaredType(SqlType type, int modifier) {
      this(type, modifier, 0);
    }

    /** That of a row's field. */
    public static DeclaredType ofField(RowType row, int position) {
      RowType.Field field = row.fields().get(position);
      return new DeclaredType(field.type(), field.modifier(), row.domainOf(position));
    }
  }

  /** Changes that can be taken back: rows, notifications, settings and cursors. */
  @ProviderType
  interface Subtransaction {
    /** Keeps them. */
    void release();

    void rollback();
  }

  /** Cuts a text as SQL does. The last token is its end. */
  List<Token> tokens(String text);

  /** A type as a statement spells it, or {@code table.column%TYPE} or {@code table%ROWTYPE}. */
  DeclaredType type(String spelling);

  /** The type of an array of such values, or the same one if there is none. */
  DeclaredType arrayOf(DeclaredType element);

  /**
   * Checks the syntax of some statements. Each is planned when it is first run, and keeps its plan.
   */
  List<PreparedSql> prepare(String statements);

  /**
   * The same for an assignment to a part of a variable, such as {@code a.b[1] := 2}, whose one row
   * is the variable's new value. The variable's name has so many parts.
   */
  PreparedSql prepareAssignment(String assignment, int nameParts);

  /** Converts as storing does, or failing that through the value's text. Rows go field by field. */
  @Nullable
  Object convert(@Nullable Object value, SqlType from, DeclaredType to);

  Subtransaction beginSubtransaction();

  /**
   * Commits or rolls back, and begins the next transaction. Only a procedure or a block may, and
   * only if no BEGIN, function or subtransaction encloses it.
   *
   * @param chain whether the next has the same isolation and access mode
   */
  void endTransaction(boolean commit, boolean chain);

  /** The routines that are running, from the innermost, as the lines of an error's context. */
  List<String> callers();

  /** Says what the innermost routine's line in {@link #callers} is. */
  void describeCaller(Supplier<String> place);
}
