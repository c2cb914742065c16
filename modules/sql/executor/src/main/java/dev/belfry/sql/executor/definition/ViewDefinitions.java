package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.FixedNames;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.RoutineDefinition;
import dev.belfry.sql.catalog.TableTrait;
import dev.belfry.sql.catalog.TypeDefinition.Attribute;
import dev.belfry.sql.catalog.ViewDefinition;
import dev.belfry.sql.executor.Executable;
import dev.belfry.sql.executor.SessionPlanning;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.expression.SessionEnvironment;
import dev.belfry.sql.planner.Planner;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.NewRelation;
import dev.belfry.sql.syntax.NewRelation.Lifetime;
import dev.belfry.sql.syntax.ObjectAction;
import dev.belfry.sql.syntax.ObjectKind;
import dev.belfry.sql.syntax.ObjectStatement;
import dev.belfry.sql.syntax.QualifiedName;
import dev.belfry.sql.syntax.TableAction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Creates, alters and refreshes views. */
record ViewDefinitions(DefinitionContext context) {
  /** The class of the SQLSTATEs of a text that cannot be bound. */
  private static final String BINDING_ERRORS = "42";

  private static final Map<String, String> OPTION_VALUES = Map.of(
      ViewDefinition.CHECK_OPTION,
      "local|cascaded",
      "security_barrier",
      "true|false|on|off|1|0",
      "security_invoker",
      "true|false|on|off|1|0");

  void create(ObjectStatement.CreateView create) {
    Relations relations = new Relations(context);
    WriteTransaction transaction = context.transaction();
    ViewDefinition view = define(create.query(), create.columns(), create.options());
    NewRelation relation = create.relation();
    String name = relation.name().name();
    if (!relation.lifetime().isTemporary() && needsTemporary(view)) {
      context
          .frame()
          .notice(Notice.of("view " + quote(name) + " is temporary, like what it reads"));
      relation = relation.lasting(Lifetime.SESSION);
    }
    CatalogObject schema = relations.schemaFor(relation);
    ObjectDefinition object = objectOf(CatalogObject.VIEW, schema.oid(), name, view);
    CatalogObject old = relations.namespaces().findRelation(schema.name(), name).orElse(null);
    if (old != null && create.orReplace()) {
      relations.checkKind(relations.owned(old), ObjectKind.VIEW);
      checkReplaces(
          ViewDefinition.of(transaction.lockObject(old.oid(), ObjectLock.EXCLUSIVE)), view);
      transaction.replace(old.oid(), object);
    } else {
      relations.create(relation, schema, () -> transaction.create(object));
    }
    checkOptions(view.options(), new QualifiedName(schema.name(), name));
  }

  /** Returns the command tag. */
  String create(ObjectStatement.CreateMaterializedView create) {
    ViewDefinition view = define(create.query(), create.columns(), Map.of());
    if (needsTemporary(view)) {
      throw SqlError.NOT_SUPPORTED.because("a materialized view cannot read what is temporary");
    }
    List<Column<?>> columns = Expressions.map(
        view.columns(),
        column -> context
            .catalog()
            .type(column.typeOid())
            .orElseThrow()
            .column(column.name(), column.modifier()));
    Table table = new TableCreation(context, create.relation()).create(columns).orElse(null);
    if (table != null) {
      String kind = ViewDefinition.MATERIALIZATION;
      long oid = context.transaction().oidOf(table);
      CatalogObject definition = context.transaction().create(objectOf(kind, oid, kind, view));
      TableTrait.UNPOPULATED.set(context.transaction(), oid, !create.withData());
      if (create.withData()) {
        return "SELECT " + fill(definition);
      }
    }
    return "CREATE MATERIALIZED VIEW";
  }

  /** Readers go on seeing the old rows until the commit, with CONCURRENTLY or without. */
  void refresh(ObjectStatement.Refresh refresh) {
    Relations relations = new Relations(context);
    WriteTransaction transaction = context.transaction();
    Table table = transaction.lockForDefining(context.table(refresh.name(), Privilege.MAINTAIN));
    long oid = transaction.oidOf(table);
    CatalogObject definition = relations
        .part(ViewDefinition.MATERIALIZATION, oid)
        .orElseThrow(
            () -> SqlError.NOT_SUPPORTED.because(quote(table.name()) + " is no materialized view"));
    if (refresh.concurrently()) {
      if (!refresh.withData()) {
        throw SqlError.SYNTAX.because("CONCURRENTLY cannot go with WITH NO DATA");
      } else if (TableTrait.UNPOPULATED.isOn(transaction, oid)) {
        throw SqlError.NOT_SUPPORTED.because(
            "CONCURRENTLY is only for a view that has been filled");
      } else if (transaction.indexes(table).stream()
          .skip(1)
          .noneMatch(index -> index.isUnique() && !index.isPartial())) {
        throw SqlError.WRONG_STATE.because("CONCURRENTLY is only for a view with a unique index");
      }
    }
    transaction.truncate(table);
    TableTrait.UNPOPULATED.set(transaction, oid, !refresh.withData());
    if (refresh.withData()) {
      var unused = fill(definition);
    }
  }

  void alter(CatalogObject view, TableAction action) {
    ViewDefinition old =
        ViewDefinition.of(context.transaction().lockObject(view.oid(), ObjectLock.CHANGE));
    List<Attribute> columns = new ArrayList<>(old.columns());
    Map<String, String> options = new LinkedHashMap<>(old.options());
    if (action instanceof ObjectAction.RenameColumn rename) {
      int at = old.columnNames().indexOf(rename.column());
      if (at < 0) {
        throw SqlError.UNKNOWN_COLUMN.because("the view has no column " + quote(rename.column()));
      }
      TypeDefinitions.checkAttributeFree(rename.name(), columns);
      columns.set(
          at,
          new Attribute(
              rename.name(), columns.get(at).typeOid(), columns.get(at).modifier()));
    } else if (action instanceof ObjectAction.SetOptions set) {
      options.putAll(set.options());
      options.values().removeIf(String::isEmpty);
    } else if (action instanceof ObjectAction) {
      throw Relations.wrongKind(view, ObjectKind.TABLE);
    } else {
      throw SqlError.NOT_SUPPORTED.because("a default or a constraint of a view is not supported");
    }
    byte[] altered = new ViewDefinition(old.query(), columns, options, old.names()).contents();
    context
        .transaction()
        .replace(view.oid(), moved(view, view.schemaOid(), view.name()).withContents(altered));
    String schema =
        context.transaction().findObject(view.schemaOid()).orElseThrow().name();
    checkOptions(options, new QualifiedName(schema, view.name()));
  }

  void move(CatalogObject view, long schemaOid, String name) {
    CatalogObject held = context.transaction().lockObject(view.oid(), ObjectLock.CHANGE);
    context.transaction().replace(view.oid(), moved(held, schemaOid, name));
  }

  /**
   * Follows a change to a table. A view may rest on more than the columns that it names: on a
   * primary key by which it groups, or on the row type that a function returns.
   */
  void checkStillHold(long oid, boolean cascade) {
    for (CatalogObject dependant : context.transaction().dependants(oid)) {
      if (dependant.kind().equals(RoutineDefinition.KIND)) {
        checkStillHold(dependant.oid(), cascade);
      } else if (ViewDefinition.describes(dependant)
          && context.transaction().findObject(dependant.oid()).isPresent()
          && !stillHolds(ViewDefinition.of(dependant))) {
        CatalogObject view = dependant.kind().equals(CatalogObject.VIEW)
            ? dependant
            : context.transaction().findObject(dependant.schemaOid()).orElseThrow();
        if (!cascade) {
          throw SqlError.DEPENDENT_OBJECTS.because(
              "view " + quote(view.name()) + " depends on what the statement changes");
        }
        context.frame().notice(Notice.of("this also drops view " + quote(view.name())));
        new Removal(context, true).drop(List.of(view));
      }
    }
  }

  private boolean stillHolds(ViewDefinition view) {
    try {
      List<Variable> outputs =
          context.anew().binder().storedQuery(view.query(), view.names()).columns();
      return columnsOf(outputs, view.columnNames()).equals(view.columns());
    } catch (BelfryException e) {
      if (!e.code().startsWith(BINDING_ERRORS)) {
        throw e;
      }
      return e.code().equals(SqlError.NOT_PERMITTED.code());
    }
  }

  /** An object's definition as it is, in another place. */
  static ObjectDefinition moved(CatalogObject object, long schemaOid, String name) {
    return ObjectDefinition.of(object.kind(), schemaOid, name)
        .dependingOn(object.dependencies().stream()
            .filter(oid -> oid != object.schemaOid())
            .toList())
        .withContents(object.contents());
  }

  /** Binds the query until the tables that it reads are held, so no column can go meanwhile. */
  private ViewDefinition define(String query, List<String> given, Map<String, String> options) {
    while (true) {
      DefinitionContext fresh = context.anew();
      FixedNames names = FixedNames.recording(fresh.catalog().namespaces().path());
      List<Variable> outputs = fresh.binder().storedQuery(query, names).columns();
      names
          .needed()
          .forEach(oid -> context
              .transaction()
              .findTable(oid)
              .ifPresent(context.transaction()::lockForWriting));
      if (fresh.catalog().dependencies().tablesStillHold(context.transaction())) {
        return new ViewDefinition(query, columnsOf(outputs, given), options, names);
      }
    }
  }

  private static List<Attribute> columnsOf(List<Variable> outputs, List<String> given) {
    if (given.size() > outputs.size()) {
      throw SqlError.SYNTAX.because("more columns are named than the query has");
    }
    List<Attribute> columns = new ArrayList<>();
    for (Variable output : outputs) {
      String name = columns.size() < given.size() ? given.get(columns.size()) : output.name();
      SqlType type = output.type();
      if (type.element().orElse(type).category() == SqlType.Category.PSEUDO
          || (type instanceof RowType row && row.isAnonymous())) {
        throw SqlError.BAD_DEFINITION.because(
            "column %s cannot be of type %s".formatted(quote(name), type));
      }
      TypeDefinitions.checkAttributeFree(name, columns);
      columns.add(new Attribute(name, type.oid(), output.modifier()));
    }
    return columns;
  }

  private boolean needsTemporary(ViewDefinition view) {
    return view.names().needed().stream()
        .flatMap(oid -> context.transaction().findObject(oid).stream())
        .anyMatch(new Relations(context)::isTemporary);
  }

  private void checkOptions(Map<String, String> options, QualifiedName view) {
    options.forEach((name, value) -> {
      if (!value.matches(OPTION_VALUES.getOrDefault(name, "(?!)"))) {
        throw SqlError.BAD_PARAMETER.because(
            "a view has no option %s = %s".formatted(quote(name), quote(value)));
      }
    });
    if (options.containsKey(ViewDefinition.CHECK_OPTION)
        && !context.anew().binder().isWritable(view)) {
      throw SqlError.NOT_SUPPORTED.because(
          "CHECK OPTION is only for a view that can be written to");
    }
  }

  /** Whatever reads the old one must be able to read the new one. */
  private static void checkReplaces(ViewDefinition old, ViewDefinition view) {
    int count = old.columns().size();
    if (view.columns().size() < count || !view.columns().subList(0, count).equals(old.columns())) {
      throw SqlError.BAD_DEFINITION.because(
          "a view that is replaced keeps its columns' names and types, and can only gain more at the end");
    }
  }

  private static ObjectDefinition objectOf(
      String kind, long schemaOid, String name, ViewDefinition view) {
    return ObjectDefinition.of(kind, schemaOid, name)
        .dependingOn(view.names().needed())
        .withContents(view.contents());
  }

  /**
   * Returns the number of rows. The query is its owner's code, and runs with no more than their
   * rights.
   */
  private String fill(CatalogObject materialization) {
    String owner = context
        .transaction()
        .findObject(materialization.schemaOid())
        .orElseThrow()
        .owner();
    return context.frame().environment().as(owner, () -> insertRows(materialization));
  }

  private String insertRows(CatalogObject materialization) {
    DefinitionContext fresh = context.anew();
    Binder binder = fresh.binder();
    BoundStatement insert = binder.filling(materialization);
    SessionEnvironment session = context.frame().environment();
    Planner planner =
        new Planner(binder.variables(), fresh.catalog(), new SessionPlanning(session, () -> {}));
    try (Frame frame = new Frame(session, Frame.NO_ROW)) {
      String tag = Executable.of(insert, planner, fresh.catalog()).run(frame).tag(0);
      return tag.substring(tag.lastIndexOf(' ') + 1);
    }
  }
}
