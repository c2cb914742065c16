package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Reservation;
import dev.belfry.sql.catalog.Dependencies;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.SessionPlanning;
import dev.belfry.sql.executor.expression.SessionEnvironment;
import dev.belfry.sql.executor.live.BoundQuery;
import dev.belfry.sql.executor.live.LiveQueries;
import dev.belfry.sql.executor.live.LiveRequest;
import dev.belfry.sql.executor.live.RowChanges;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.planner.Planner;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.state.SessionSettings;
import dev.belfry.sql.syntax.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A query to keep current, with the values and the settings that it was given with. */
final class LiveStatement implements LiveRequest {

  /** What a plan rests on, besides the catalog. */
  @SuppressWarnings("UnusedVariable") // They are compared.
  private record Shape(
      Statement query,
      List<Integer> parameterOids,
      SessionSettings.Copy settings,
      @Nullable String temporarySchema,
      boolean isJson) {}

  /** What it takes besides its syntax tree and its values, with its share of the index. */
  private static final int OWN_BYTES = 1 << 10;

  final Outbox outbox;
  final List<String> columns;
  final Comparator<TypedRow> order;

  private final LiveHost host;
  private final Query query;
  private final Shape shape;
  private final @Nullable Object[] values;
  private final Reservation memory;

  /** Checks the query in its client's session, and fails as any statement there. */
  LiveStatement(
      SessionContext context,
      Query query,
      @Nullable Object[] given,
      StatementRunner.@Nullable ParameterReader reader,
      boolean isJson,
      Outbox outbox) {
    LiveQueries provider = Subscriptions.provider();
    this.host = context.subscriptions().host;
    this.query = query.unplanned();
    this.outbox = outbox;
    this.shape = new Shape(
        query.statement.syntax,
        Expressions.map(query.parameters(), SqlType::oid),
        context.settings.copy(),
        context.schemas.temporary(),
        isJson);
    this.values = new Object[given.length];
    Select select = bind(context, query, bound -> {
      provider.check(bound);
      var unused = printer(bound);
      context.refusesClock = false; // a value is read once
      @Nullable
      Object[] read =
          new StatementRunner(context).parameterValues(given, bound.parameters(), reader);
      for (int i = 0; i < read.length; i++) {
        Object value = read[i];
        values[i] =
            value == null ? null : DetachedType.detach(value, bound.parameters().get(i), context);
      }
      return bound.select();
    });
    this.columns = Expressions.map(select.columns(), Variable::name);
    this.order = TypedRow.orderOf(select);
    this.memory = context.session().reserve("a live query");
    memory.grow(OWN_BYTES + query.statement.treeBytes() + query.heapBytesOf(values));
  }

  /** Binds a query, with the clock out of reach of its literals and constants. */
  static <T> T bind(SessionContext context, Query query, Function<BoundQuery, T> making) {
    boolean refused = context.refusesClock;
    context.refusesClock = true;
    try {
      return requireNonNull(InstalledExtensions.withCatalog(
          context::transaction,
          context.schemas::path,
          true,
          catalog -> making.apply(bind(context, query, catalog))));
    } catch (StackOverflowError e) {
      throw SqlError.TOO_COMPLEX.because("the statement nests too deeply");
    } finally {
      context.refusesClock = refused;
    }
  }

  @Override
  public Object shape() {
    return shape;
  }

  @Override
  public void run(
      BiConsumer<Dependencies, ReadTransaction> nestedPlans, Consumer<SessionEnvironment> work) {
    host.run(shape.settings, shape.temporarySchema, nestedPlans, work);
  }

  @Override
  public <T> T bind(Function<BoundQuery, T> making) {
    return bind(host.context(), query, bound -> {
      if (!Expressions.map(bound.select().columns(), Variable::name).equals(columns)) {
        throw SqlError.WRONG_STATE.because("the columns of the live query have changed");
      }
      return making.apply(bound);
    });
  }

  @Override
  public RowPrinter printer(BoundQuery bound) {
    List<Variable> outputs = bound.select().columns();
    return shape.isJson ? JsonRow.printer(outputs, bound.catalog()) : TypedRow.printer(outputs);
  }

  @Override
  public @Nullable Object[] values(List<SqlType> types) {
    return new StatementRunner(host.context()).parameterValues(values, types, null);
  }

  @Override
  public void publish(RowChanges changes, long commitNumber) {
    outbox.publish(changes, commitNumber);
  }

  @Override
  public void fail(BelfryException reason) {
    outbox.fail(reason);
  }

  /** Gives back its own memory, once it has ended or will never start. */
  void release() {
    memory.close();
  }

  private static BoundQuery bind(SessionContext context, Query query, StatementCatalog catalog) {
    Reservation plan = context.beginPlan();
    plan.grow(query.statement.planBytes());
    Binder binder = new Binder(
        catalog, Expressions.map(query.parameters(), catalog::present), context, plan::grow);
    Select select = (Select) binder.bind((Statement.Data) query.statement.syntax);
    return new BoundQuery(
        select,
        binder.parameterTypes(),
        List.copyOf(binder.relations().values()),
        binder.variables(),
        new Planner(binder.variables(), catalog, new SessionPlanning(context, () -> {})),
        catalog);
  }
}
