package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.RoutineDefinition;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.RoutineStatement;
import dev.belfry.sql.syntax.RoutineStatement.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the statements that define functions and procedures. Each returns its command tag. */
record RoutineDefinitions(WriteTransaction transaction, StatementCatalog catalog, Frame frame) {
  private static final Set<String> ONLY_FOR_FUNCTIONS =
      Set.of("volatility", "strict", "leakproof", "parallel", "cost", "rows");

  String run(RoutineStatement statement) {
    if (statement instanceof RoutineStatement.Create create) {
      create(create);
      return "CREATE " + create.kind();
    } else if (statement instanceof RoutineStatement.Alter alter) {
      CatalogObject object = locked(alter.kind(), alter.target());
      transaction.replace(
          object.oid(),
          with(alter.options(), RoutineDefinition.of(object))
              .named(object.schemaOid(), object.name()));
      return "ALTER " + alter.kind();
    } else if (statement instanceof RoutineStatement.Move move) {
      move(locked(move.kind(), move.target()), move);
      return "ALTER " + move.kind();
    }
    RoutineStatement.Drop drop = (RoutineStatement.Drop) statement;
    new Removal(context(), drop.cascade())
        .drop(drop.targets().stream()
            .flatMap(target -> find(drop.kind(), target, drop.ifExists()).stream())
            .toList());
    return "DROP " + drop.kind();
  }

  /** As {@link #anybodys}, for one that the user must own. */
  Optional<CatalogObject> find(Kind kind, RoutineStatement.Target target, boolean mayLack) {
    return anybodys(kind, target, mayLack).map(new Relations(context())::owned);
  }

  /**
   * The routine that a statement means. With {@code mayLack} there may be none, of which it gives
   * notice.
   */
  Optional<CatalogObject> anybodys(Kind kind, RoutineStatement.Target target, boolean mayLack) {
    String name = target.name().name();
    List<RoutineStatement.Parameter> written = target.parameters();
    try {
      List<CatalogObject> found = List.of();
      for (long schema : catalog.routines().routineSchemas(target.name().schema())) {
        List<CatalogObject> named = catalog.objects(RoutineDefinition.KIND, schema, name);
        found = found.isEmpty()
            ? named.stream()
                .filter(one -> written == null || hasParameters(one, written))
                .toList()
            : found;
      }
      if (found.size() > 1) {
        throw SqlError.AMBIGUOUS_CALL.because(
            "more than one routine is named " + quote(name) + "; give its parameters");
      } else if (found.isEmpty()) {
        throw SqlError.UNKNOWN_FUNCTION.because("there is no %s %s%s"
            .formatted(
                Ascii.toLowerCase(kind.name()),
                quote(name),
                written == null ? "" : " with such parameters"));
      } else if (kind != Kind.ROUTINE
          && RoutineDefinition.of(found.get(0)).isProcedure() != (kind == Kind.PROCEDURE)) {
        throw SqlError.WRONG_OBJECT_TYPE.because(
            quote(name) + " is no " + Ascii.toLowerCase(kind.name()));
      }
      return Optional.of(found.get(0));
    } catch (BelfryException e) {
      if (!mayLack
          || Stream.of(SqlError.UNKNOWN_FUNCTION, SqlError.UNKNOWN_OBJECT, SqlError.UNKNOWN_SCHEMA)
              .noneMatch(lack -> lack.code().equals(e.code()))) {
        throw e;
      }
      frame.notice(Notice.of(e.getMessage() + ", so nothing is done"));
      return Optional.empty();
    }
  }

  private void create(RoutineStatement.Create create) {
    long schema = schemaFor(create.name().schema());
    String name = create.name().name();
    RoutineDefinition definition =
        with(create.options(), new RoutineSignature(binder()).define(create));
    CatalogObject old = twinOf(definition, schema, name).orElse(null);
    CatalogObject made;
    if (old == null) {
      made = transaction.create(definition.named(schema, name));
      checkAlone(made);
    } else if (create.orReplace()) {
      frame.actor().checkOwns(old);
      RoutineSignature.checkReplaces(
          RoutineDefinition.of(transaction.lockObject(old.oid(), ObjectLock.EXCLUSIVE)),
          definition);
      made = transaction.replace(old.oid(), definition.named(schema, name));
    } else {
      throw exists(name);
    }
    frame.routines().check(StoredRoutine.of(made, catalog.anew()).orElseThrow());
  }

  private void move(CatalogObject object, RoutineStatement.Move move) {
    ObjectDefinition moved = RoutineDefinition.of(object)
        .named(
            move.schema() == null ? object.schemaOid() : schemaFor(move.schema()),
            requireNonNullElse(move.name(), object.name()));
    String owner = move.owner();
    checkAlone(transaction.replace(
        object.oid(),
        owner == null
            ? moved
            : moved.ownedBy(frame
                .actor()
                .checkMayGiveTo(owner.matches("current_(user|role)") ? frame.user() : owner))));
  }

  /** The engine makes those who create a name take turns, so a twin that came first is seen now. */
  private void checkAlone(CatalogObject routine) {
    List<Integer> inputs = inputsOf(RoutineDefinition.of(routine));
    if (transaction
        .findObjects(RoutineDefinition.KIND, routine.schemaOid(), routine.name())
        .stream()
        .anyMatch(other -> other.oid() != routine.oid()
            && inputsOf(RoutineDefinition.of(other)).equals(inputs))) {
      throw exists(routine.name());
    }
  }

  private Optional<CatalogObject> twinOf(RoutineDefinition definition, long schema, String name) {
    return transaction.findObjects(RoutineDefinition.KIND, schema, name).stream()
        .filter(other -> inputsOf(RoutineDefinition.of(other)).equals(inputsOf(definition)))
        .findAny();
  }

  private RoutineDefinition with(RoutineStatement.Options given, RoutineDefinition routine) {
    Map<String, String> options = new TreeMap<>(routine.options());
    given.words().forEach((option, value) -> {
      if (routine.isProcedure() && ONLY_FOR_FUNCTIONS.contains(option)) {
        throw SqlError.BAD_FUNCTION_DEFINITION.because("a procedure has no " + option);
      } else if ((option.equals("rows") && !routine.returnsSet())
          || (option.matches("rows|cost") && Double.parseDouble(value) <= 0)) {
        throw SqlError.BAD_PARAMETER.because(
            "COST is positive, and so is ROWS, which is only for a set");
      }
      options.put(option, value);
    });
    options.remove("language");
    Map<String, String> settings = new LinkedHashMap<>(routine.settings());
    for (RoutineStatement.Setting setting : given.settings()) {
      String name = setting.name();
      if (name == null) {
        settings.clear();
      } else if (name.matches("transaction_(isolation|read_only)")) {
        throw SqlError.NOT_SUPPORTED.because("a routine cannot set " + name);
      } else {
        settings.compute(
            name, (key, old) -> setting.fromCurrent() ? frame.setting(name) : setting.value());
      }
    }
    return routine.with(options, settings);
  }

  /** A procedure's outputs may be written too. */
  private boolean hasParameters(CatalogObject object, List<RoutineStatement.Parameter> written) {
    RoutineDefinition routine = RoutineDefinition.of(object);
    Function<RoutineStatement.Parameter, Integer> oid =
        one -> binder().declaredType(one.type()).type().oid();
    return written.stream()
            .filter(one -> one.mode().isInput())
            .map(oid)
            .toList()
            .equals(inputsOf(routine))
        || (routine.isProcedure()
            && Expressions.map(written, oid)
                .equals(
                    Expressions.map(routine.parameters(), RoutineDefinition.Parameter::typeOid)));
  }

  private CatalogObject locked(Kind kind, RoutineStatement.Target target) {
    return transaction.lockObject(
        find(kind, target, false).orElseThrow().oid(), ObjectLock.EXCLUSIVE);
  }

  private long schemaFor(@Nullable String schema) {
    return new Relations(context()).schemaFor(schema).oid();
  }

  private DefinitionContext context() {
    return new DefinitionContext(transaction, catalog, frame);
  }

  private Binder binder() {
    return new Binder(catalog, List.of(), frame, frame::reserve);
  }

  private static List<Integer> inputsOf(RoutineDefinition routine) {
    return Expressions.map(routine.inputs(), RoutineDefinition.Parameter::typeOid);
  }

  private static BelfryException exists(String name) {
    return SqlError.DUPLICATE_FUNCTION.because(
        "routine " + quote(name) + " already exists with the same parameters");
  }
}
