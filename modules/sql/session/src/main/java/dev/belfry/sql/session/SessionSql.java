package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.ReadView;
import dev.belfry.api.Reservation;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.PreparedSql;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Fragments;
import dev.belfry.sql.syntax.Parser;
import dev.belfry.sql.syntax.TypeReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a session offers the languages of its routines. */
final class SessionSql implements NestedSql {
  final Conversions conversions;

  /** The results that are being read, oldest first. */
  final List<NestedRows> open = new ArrayList<>();

  private final SessionContext context;
  private final RoutineCalls calls;

  /** That of the routine which is being compiled, and which depends on the types that it names. */
  private @Nullable StatementCatalog compiling;

  private int subtransactions;

  SessionSql(SessionContext context, RoutineCalls calls) {
    this.context = context;
    this.calls = calls;
    this.conversions = new Conversions(context);
  }

  <T> T compiling(StatementCatalog catalog, Supplier<T> work) {
    StatementCatalog outer = compiling;
    compiling = catalog;
    try {
      return work.get();
    } finally {
      compiling = outer;
    }
  }

  List<NestedStatement> parse(String text) {
    return parsing(reserve -> Parser.parse(text, reserve)).stream()
        .map(this::statementOf)
        .toList();
  }

  @Override
  public List<Token> tokens(String text) {
    return parsing(reserve -> Fragments.tokens(text, reserve));
  }

  @Override
  public DeclaredType type(String spelling) {
    TypeReference written = parsing(reserve -> TypeReference.parse(spelling));
    return declared(binder -> binder.declaredType(written));
  }

  @Override
  public DeclaredType arrayOf(DeclaredType element) {
    if (element.domainOid() == 0) {
      return new DeclaredType(element.type().array().orElse(element.type()), element.modifier());
    }
    return declared(binder -> {
      SqlType domain = binder.declaredType(element.domainOid());
      return new DeclaredType(domain.array().orElse(domain), element.modifier());
    });
  }

  private DeclaredType declared(Function<Binder, DeclaredType> finding) {
    Function<StatementCatalog, DeclaredType> lookUp =
        catalog -> finding.apply(new Binder(catalog, List.of(), context, bytes -> {}));
    StatementCatalog catalog = compiling;
    DeclaredType declared = unplaced(() ->
        catalog != null ? lookUp.apply(catalog) : Derived.of(context, lookUp).value());
    return DomainType.in(declared.type())
        .map(domain -> new DeclaredType(
            DomainType.erased(declared.type()),
            domain.baseModifier(),
            declared.type().oid()))
        .orElse(declared);
  }

  @Override
  public List<PreparedSql> prepare(String statements) {
    return List.copyOf(parse(statements));
  }

  @Override
  public PreparedSql prepareAssignment(String assignment, int nameParts) {
    return statementOf(parsing(reserve -> Fragments.assignment(assignment, nameParts)));
  }

  @Override
  public @Nullable Object convert(@Nullable Object value, SqlType from, DeclaredType to) {
    Object converted = from == to.type() && to.modifier() == SqlType.NO_MODIFIER
        ? value
        : conversions.convert(value, from, to);
    return to.domainOid() == 0 ? converted : conversions.toDomain(converted, to.domainOid());
  }

  @Override
  public Subtransaction beginSubtransaction() {
    Subtransaction begun = context.block.beginSubtransaction();
    subtransactions++;
    return new Subtransaction() {
      @Override
      public void release() {
        subtransactions--;
        begun.release();
      }

      @Override
      public void rollback() {
        subtransactions--;
        begun.rollback();
      }
    };
  }

  @Override
  public void endTransaction(boolean commit, boolean chain) {
    RoutineCalls.Call call = calls.innermost();
    if (call == null || !call.mayEndTransaction || subtransactions > 0) {
      throw SqlError.BAD_TRANSACTION_END.because(
          "only a procedure or DO can end its transaction, and not inside BEGIN, a function or a block that handles exceptions");
    }
    List.copyOf(open).forEach(NestedRows::hold); // their rows may call functions, which open more
    context.block.restart(commit, chain);
  }

  @Override
  public List<String> callers() {
    return calls.running().map(call -> call.place.get()).toList();
  }

  @Override
  public void describeCaller(Supplier<String> place) {
    requireNonNull(calls.innermost()).place = place;
  }

  /** A view that was opened in a subtransaction would end with that. */
  @Nullable
  ReadView viewFor(boolean readsTables) {
    return calls.view(readsTables && subtransactions == 0);
  }

  /** Whether the routine that is running has promised to change nothing. */
  boolean isReadOnly() {
    RoutineCalls.Call call = calls.innermost();
    return call != null && call.isReadOnly;
  }

  /** A position in a routine's text would mislead the client, which knows only its own. */
  static <T> T unplaced(Supplier<T> work) {
    try {
      return work.get();
    } catch (BelfryException e) {
      throw e.position().isEmpty() ? e : new BelfryException(e.code(), e.getMessage());
    }
  }

  private NestedStatement statementOf(Parser.Parsed parsed) {
    return new NestedStatement(new SqlStatement(parsed, true), context, this);
  }

  private <T> T parsing(Function<LongConsumer, T> work) {
    try (Reservation memory = context.session().reserve("parsing a routine's text")) {
      return unplaced(() -> work.apply(memory::grow));
    }
  }
}
