package dev.belfry.sql.session;

import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.expression.DomainChecks;
import dev.belfry.sql.executor.expression.Evaluator;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.spi.NestedSql.DeclaredType;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Converts the values of routines' variables, whose types come from many statements' catalogs. */
final class Conversions {
  private static final int MAX_KEPT = 1000;

  private final SessionContext context;

  /** The assignment casts, by the two types' OIDs. Any thread may clear it. */
  private final Map<Long, Derived<Optional<Evaluator>>> casts = new ConcurrentHashMap<>();

  private final InstalledExtensions.Cache cache = casts::clear;

  Conversions(SessionContext context) {
    this.context = context;
    InstalledExtensions.watch(cache);
  }

  /** Whether two catalogs mean the same type. */
  static boolean isSame(SqlType one, SqlType other) {
    if (one == other || one.oid() != other.oid()) {
      return one == other;
    } else if (one instanceof RowType row && other instanceof RowType that) {
      List<RowType.Field> fields = row.fields();
      boolean same = fields.size() == that.fields().size();
      for (int i = 0; same && i < fields.size(); i++) {
        RowType.Field field = that.fields().get(i);
        same =
            fields.get(i).name().equals(field.name()) && isSame(fields.get(i).type(), field.type());
      }
      return same;
    }
    return one.element().isEmpty()
        || isSame(one.element().get(), other.element().orElseThrow());
  }

  @Nullable
  Object convert(@Nullable Object value, SqlType from, DeclaredType to) {
    if (value == null) {
      return null;
    }
    SqlType type = to.type();
    if (value instanceof RowValue row && type instanceof RowType wanted) {
      return wanted == Types.RECORD || isSame(row.type(), wanted)
          ? row
          : convertFields(row, wanted);
    } else if (type == Types.RECORD) {
      throw SqlError.TYPE_MISMATCH.because("a record cannot take a value of type " + from);
    }
    Object converted = isSame(from, type) ? value : cast(value, from, type);
    return converted == null || to.modifier() == SqlType.NO_MODIFIER
        ? converted
        : type.assign(converted, to.modifier());
  }

  /** A value of a domain's base type as the domain takes it. */
  @Nullable
  Object toDomain(@Nullable Object value, int typeOid) {
    record Key(int typeOid) {}
    try (Frame frame = new Frame(context, Frame.NO_ROW)) {
      BiFunction<@Nullable Object, Frame, @Nullable Object> check =
          frame.derived(new Key(typeOid), catalog -> {
            Binder binder = new Binder(catalog, List.of(), context, bytes -> {});
            SqlType declared = binder.declaredType(typeOid);
            DomainChecks checks = DomainChecks.of(declared, binder);
            SqlType base = DomainType.erased(declared);
            int modifier = DomainType.in(declared).orElseThrow().baseModifier();
            return (given, at) -> checks.check(
                given == null || modifier == SqlType.NO_MODIFIER
                    ? given
                    : base.assign(given, modifier),
                at);
          });
      return check.apply(value, frame);
    }
  }

  /** Whether a value of one type can be stored as the other. */
  boolean assigns(SqlType from, SqlType to) {
    if (isSame(from, to) || (from instanceof RowType && to instanceof RowType)) {
      return true;
    }
    Derived<Optional<Evaluator>> cast = lease(from, to);
    cast.release();
    return cast.value().isPresent();
  }

  /**
   * Fields that are missing are NULL, and extra ones are dropped. A row of nothing but NULLs stands
   * for one that a query did not find, so no domain is asked about it.
   */
  private RowValue convertFields(RowValue row, RowType to) {
    List<RowType.Field> given = row.type().fields();
    @Nullable Object[] values = new Object[to.fields().size()];
    for (int i = 0; i < values.length; i++) {
      DeclaredType field = DeclaredType.ofField(to, i);
      values[i] = i < given.size() ? convert(row.get(i), given.get(i).type(), field) : null;
      if (field.domainOid() != 0 && row.values().stream().anyMatch(Objects::nonNull)) {
        values[i] = toDomain(values[i], field.domainOid());
      }
    }
    return to.valueOf(values);
  }

  private @Nullable Object cast(Object value, SqlType from, SqlType to) {
    Derived<Optional<Evaluator>> cast = lease(from, to);
    try (Frame frame = new Frame(context, new Object[] {value})) {
      return cast.value().isPresent()
          ? cast.value().get().evaluate(frame)
          : to.parse(from.format(value, context), context);
    } finally {
      cast.release();
    }
  }

  private Derived<Optional<Evaluator>> lease(SqlType from, SqlType to) {
    long key = (long) from.oid() << Integer.SIZE | Integer.toUnsignedLong(to.oid());
    Derived<Optional<Evaluator>> cast = casts.get(key);
    while (cast == null || !cast.tryLease(context)) {
      cast = Derived.of(
          context, catalog -> compile(catalog.present(from), catalog.present(to), catalog));
      if (casts.size() >= MAX_KEPT) {
        casts.clear();
      }
      casts.put(key, cast);
    }
    return cast;
  }

  /** Anonymous rows share an OID, so those in arrays go through their text. */
  private static Optional<Evaluator> compile(SqlType from, SqlType to, StatementCatalog catalog) {
    return catalog
        .conversion(from, to, SqlCast.Context.ASSIGNMENT)
        .filter(how -> from.element().orElse(from).oid() != Types.RECORD.oid())
        .map(how -> ExpressionCompiler.WITHOUT_ROW.compile(new BoundExpression.Cast(
            new BoundExpression.Parameter(0, from), to, SqlType.NO_MODIFIER, how)));
  }
}
