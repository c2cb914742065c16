package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.INT4;

import dev.belfry.api.Reservation;
import dev.belfry.sql.catalog.Signature;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.executor.rules.Firing;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.planner.bind.TransitionTables;
import dev.belfry.sql.spi.Language;
import dev.belfry.sql.spi.RoutineBody;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A session's compiled routines. One is compiled for each set of types that it is called with. */
final class RoutineBodies {
  private static final int MAX_KEPT = 1000;

  /** About what the tree and the plans of a body take. */
  private static final int BYTES_PER_CHARACTER = 64;

  private record Compiled(
      StoredRoutine routine, List<@Nullable String> transitionTables, Derived<RoutineBody> body) {}

  private final SessionContext context;
  private final SessionSql sql;
  private final Reservation memory;

  /** By OID. Any thread may clear it. */
  private final Map<Long, List<Compiled>> compiled = new ConcurrentHashMap<>();

  private final InstalledExtensions.Cache cache = compiled::clear;
  private int count;

  RoutineBodies(SessionContext context, SessionSql sql) {
    this.context = context;
    this.sql = sql;
    this.memory = context.session().reserve("the session's compiled functions");
    InstalledExtensions.watch(cache);
  }

  /** The caller releases it. */
  Derived<RoutineBody> lease(StoredRoutine routine) {
    TransitionTables tables = Firing.tablesOf(context.routines().trigger());
    List<@Nullable String> names =
        tables == null ? List.of() : Arrays.asList(tables.oldName(), tables.newName());
    while (true) {
      for (Compiled one : compiled.getOrDefault(routine.object().oid(), List.of())) {
        if (isSame(one.routine, routine)
            && one.transitionTables.equals(names)
            && one.body.tryLease(context)) {
          return one.body;
        }
      }
      keep(new Compiled(routine, names, Derived.of(context, catalog -> compile(routine, catalog))));
    }
  }

  void check(StoredRoutine routine) {
    boolean checksCode = context.setting("check_function_bodies").equals("on");
    Derived.of(context, catalog -> {
      if (!routine.definition().language().equals(SqlBody.LANGUAGE)) {
        Language language = language(routine, catalog);
        return checksCode
            ? compile(routine.withTypes(RoutineBodies::example, catalog), catalog)
            : language;
      } else if (routine.isTrigger()) {
        throw SqlError.BAD_FUNCTION_DEFINITION.because(
            "a trigger's function cannot be written in SQL");
      }
      return checksCode && new SqlBody(routine, sql).check();
    });
  }

  private RoutineBody compile(StoredRoutine routine, StatementCatalog catalog) {
    StoredRoutine current = routine.withTypes(catalog::present, catalog);
    if (routine.definition().language().equals(SqlBody.LANGUAGE)) {
      return new SqlBody(current, sql);
    }
    Language language = language(routine, catalog);
    return sql.compiling(catalog, () -> language.compile(current, sql));
  }

  private void keep(Compiled fresh) {
    if (++count > MAX_KEPT || compiled.isEmpty()) {
      compiled.clear();
      memory.close();
      count = 1;
    }
    memory.grow((long) BYTES_PER_CHARACTER * fresh.routine.code().length());
    List<Compiled> all =
        new ArrayList<>(compiled.getOrDefault(fresh.routine.object().oid(), List.of()));
    all.removeIf(old -> !old.routine.object().equals(fresh.routine.object())
        || (isSame(old.routine, fresh.routine)
            && old.transitionTables.equals(fresh.transitionTables)));
    all.add(fresh);
    compiled.put(fresh.routine.object().oid(), all);
  }

  private static boolean isSame(StoredRoutine one, StoredRoutine other) {
    if (!one.object().equals(other.object()) || !Conversions.isSame(one.result(), other.result())) {
      return false;
    }
    for (int i = 0; i < one.parameters().size(); i++) {
      if (!Conversions.isSame(
          one.parameters().get(i).type(), other.parameters().get(i).type())) {
        return false;
      }
    }
    return true;
  }

  private static Language language(StoredRoutine routine, StatementCatalog catalog) {
    String name = routine.definition().language();
    return catalog
        .language(name)
        .orElseThrow(() -> name.matches("c|internal")
            ? SqlError.NOT_SUPPORTED.because("language " + name + " is not supported")
            : SqlError.UNKNOWN_OBJECT.because("there is no language " + quote(name)));
  }

  /** A type with which code can be checked before any call has told the real one. */
  private static SqlType example(SqlType type) {
    if (type == Types.TRIGGER) {
      return Types.RECORD;
    }
    return !Signature.isPolymorphic(type)
        ? type
        : type.valueClass() == List.class ? Signature.arrayOf(INT4) : INT4;
  }
}
