package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.INT8;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.FixedNames;
import dev.belfry.sql.catalog.Partitioning;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.catalog.TableTrait;
import dev.belfry.sql.catalog.ViewDefinition;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement;
import dev.belfry.sql.planner.bound.BoundStatement.CopyTo;
import dev.belfry.sql.planner.bound.BoundStatement.Explain;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Returning;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.planner.bound.VariableFactory;
import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.SqlVariables;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Fragments;
import dev.belfry.sql.syntax.FromItem;
import dev.belfry.sql.syntax.QualifiedName;
import dev.belfry.sql.syntax.Query;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.syntax.TypeName;
import dev.belfry.sql.syntax.TypeReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Binds one statement. */
public final class Binder {
  /** Bounds the time that planning takes. */
  private static final int MAX_SOURCES = 10_000;

  final StatementCatalog catalog;
  final VariableFactory variables = new VariableFactory();
  final ParameterTypes parameters;
  final Coercer coercer;
  final ExpressionBinder expressions;
  final WholeRows wholeRows;

  /** The outermost first. */
  final List<CteName> ctesBeingBound = new ArrayList<>(0);

  final StoredCallBinder storedCalls = new StoredCallBinder(this);

  /** Present in a routine's statement, and in a body that is being inlined. */
  @Nullable
  VariableBinder routineVariables;

  /** Present in the statement of a trigger that has them. */
  @Nullable
  TransitionTables transitionTables;

  /** Set for what a definition is to store, which must follow a function that is replaced. */
  boolean keepsCalls;

  final Map<String, Query> viewQueries = new HashMap<>(0);
  final Set<Long> viewsBeingBound = new HashSet<>(0);
  int viewDepth;
  private final IdentityHashMap<Source, CatalogObject> relations = new IdentityHashMap<>(2);

  /** Whether nothing that is bound will be run. */
  private boolean onlyDefines;

  /** In the RETURNING of an INSERT, the row that ON CONFLICT has replaced. */
  @Nullable
  TableSource replacedByInsert;
  /** Those of the sources that are never scanned. */
  private final Set<Variable> versionRows = new HashSet<>(0);

  private int sources;

  /** An expression over the columns of one table. */
  public record OfRow(List<Variable> columns, BoundExpression value) {}

  /**
   * A binder that has seen no parameter yet.
   *
   * @param declared the parameters' types; those that are unknown or missing are inferred
   * @param context that of the literals
   * @param reserve is told of the heap that their values take
   */
  public Binder(
      StatementCatalog catalog, List<SqlType> declared, TextContext context, LongConsumer reserve) {
    this.catalog = catalog;
    this.parameters = new ParameterTypes(declared);
    this.coercer = new Coercer(catalog, parameters, context, reserve);
    this.wholeRows = new WholeRows(catalog);
    this.expressions = new ExpressionBinder(this);
  }

  /**
   * Lets the statement name a routine's variables. Each is the parameter at the index of its
   * number.
   */
  public void useVariables(SqlVariables given) {
    routineVariables = new VariableBinder(
        given, number -> parameters.declare(number, catalog.present(given.typeOf(number))));
  }

  public void useTransitionTables(@Nullable TransitionTables tables) {
    transitionTables = tables;
  }

  public BoundStatement bind(Statement.Data statement) {
    BoundStatement bound = bindOnce(statement);
    return wholeRows.lackWitnesses() ? bindOnce(statement) : bound;
  }

  private BoundStatement bindOnce(Statement.Data statement) {
    if (statement instanceof Statement.Select select) {
      return new QueryBinder(this).statement(select.query());
    } else if (statement instanceof Statement.CursorQuery cursor) {
      return new CursorBinder(this).bind(cursor.query());
    } else if (statement instanceof Statement.Write) {
      return new WriteBinder(this).bind(statement, Scope.EMPTY, true);
    } else if (statement instanceof Statement.Call call) {
      return storedCalls.procedure(call.procedure());
    } else if (statement instanceof Statement.Explain explain) {
      return new Explain(bindOnce(explain.statement()), explain.options());
    } else if (statement instanceof Statement.CopyFrom copy) {
      return new WriteBinder(this).copy(copy);
    }
    Statement.CopyTo copy = (Statement.CopyTo) statement;
    return new CopyTo(bindOnce(new WriteBinder(this).queryOf(copy)), copy.options());
  }

  /** A column of a type as it is written. Fails if no column can have that. */
  public Column<?> column(String name, TypeName written) {
    SqlType type = coercer.declared(written);
    return DomainType.erased(type).column(name, Coercer.modifierOf(written, type));
  }

  /** The type of a routine's parameter, result or variable, which may stand for others. */
  public NestedSql.DeclaredType declaredType(TypeReference written) {
    TypeName name = written.type();
    SqlType type = catalog
        .type(name.schema(), name.name())
        .filter(found -> !name.isArray())
        .orElseGet(() -> coercer.declared(name));
    int modifier = Coercer.modifierOf(name, type);
    if (written.column() != null) {
      if (!(type instanceof RowType row) || row.positionOf(written.column()) < 0) {
        throw SqlError.UNKNOWN_COLUMN.because(
            quote(name.name()) + " has no column " + quote(written.column()));
      }
      int position = row.positionOf(written.column());
      RowType.Field field = row.fields().get(position);
      type = row.domainOf(position) == 0 ? field.type() : declaredType(row.domainOf(position));
      modifier = field.modifier();
    }
    return new NestedSql.DeclaredType(
        written.isArray() ? StructureBinder.arrayOf(type) : type, modifier);
  }

  /** The same by its OID. */
  public SqlType declaredType(int oid) {
    return catalog
        .type(oid)
        .orElseThrow(() -> SqlError.UNKNOWN_OBJECT.because("there is no type with OID " + oid));
  }

  /** Fails unless an expression can be the default of a routine's parameter. */
  public void checkDefault(String text, SqlType type) {
    var unused = storedCalls.defaultValue(text, DomainType.erased(type));
  }

  /** A parameter's type as PREPARE declares it, which may leave it to be inferred. */
  public SqlType parameterType(TypeName written) {
    return written.name().equals("unknown") ? Types.UNKNOWN : coercer.resolve(written);
  }

  /** An expression that names no column, as the value of the parameter at an index from 0. */
  public BoundExpression argument(Expression value, SqlType type, int index) {
    BoundExpression bound = expressions.bind(value, Scope.EMPTY);
    if (Expressions.contains(bound, part -> part instanceof Subquery)) {
      throw SqlError.NOT_SUPPORTED.because("an argument of EXECUTE cannot have a subquery");
    }
    if (Expressions.contains(bound, part -> part instanceof BoundExpression.Parameter)) {
      throw SqlError.UNKNOWN_PARAMETER.because("an argument of EXECUTE cannot have a parameter");
    }
    return coercer.assign(bound, type, "parameter $" + (index + 1));
  }

  /** The parameters' types, once the whole statement is bound. */
  public List<SqlType> parameterTypes() {
    return parameters.all();
  }

  /** Whether planning it may take long. */
  public boolean readsSeveralSources() {
    return sources > 1;
  }

  /** The table, view or sequence that each source stands for which was named in FROM. */
  public Map<Source, CatalogObject> relations() {
    return relations;
  }

  /** For the later stages, which make variables of their own. */
  public VariableFactory variables() {
    return variables;
  }

  /** The query of a view or a materialized view, in the names that it was written with. */
  public Select storedQuery(String text, FixedNames names) {
    onlyDefines = true;
    Select query = queryOf(text, names);
    if (!parameterTypes().isEmpty()) {
      throw SqlError.UNKNOWN_PARAMETER.because("the query of a view cannot have a parameter");
    }
    return query;
  }

  /** Binds an expression of a definition, in the names that it was written with. */
  public <T> T storedExpression(StoredExpression stored, Function<Expression, T> binding) {
    return new ViewBinder(this)
        .within(stored.names(), () -> binding.apply(Fragments.expression(stored.text())));
  }

  /** The statement that gives a materialized view its rows. */
  public BoundStatement filling(CatalogObject materialization) {
    ViewDefinition view = ViewDefinition.of(materialization);
    Select query = queryOf(view.query(), view.names());
    List<Index> indexes = catalog.table(materialization.schemaOid(), true);
    TableSource table = variables.table(indexes.get(0).table().name(), indexes, catalog);
    return new BoundStatement.Insert(
        List.of(),
        table,
        table.columns(),
        List.of(List.copyOf(query.columns())),
        query,
        null,
        Returning.NONE);
  }

  /** Whether a view's rows are simply those of one table. */
  public boolean isWritable(QualifiedName view) {
    try {
      var unused = WriteTarget.of(this, FromItem.TableName.of(view, 0), Set.of());
      return true;
    } catch (BelfryException e) {
      if (!e.code().equals(SqlState.WRONG_STATE)) {
        throw e;
      }
      return false;
    }
  }

  /** An expression that names no column, as a value for this one. */
  public BoundExpression valueFor(Column<?> column, Expression value) {
    SqlType type = catalog.typeOf(column);
    return coercer.assign(
        expressions.bind(value, Scope.EMPTY),
        new Variable(0, "", column.name(), type, type.modifierOf(column)));
  }

  /** A column's value in its new type: that of {@code using}, or else its old one. */
  public OfRow conversion(Table table, Column<?> column, @Nullable Expression using) {
    TableSource source =
        variables.table(table.name(), catalog.table(table.lookupName(), false), catalog);
    BoundExpression value = expressions.bind(
        requireNonNullElse(using, new Expression.Name(null, column.name(), 0)),
        Scope.EMPTY.reading(List.of(Range.of(source))));
    if (Expressions.contains(value, part -> part instanceof Subquery)) {
      throw SqlError.NOT_SUPPORTED.because("USING cannot have a subquery");
    }
    SqlType type = catalog.typeOf(column);
    return new OfRow(
        source.columns(),
        coercer.assign(value, new Variable(0, "", column.name(), type, type.modifierOf(column))));
  }

  private Select queryOf(String text, FixedNames names) {
    ViewBinder views = new ViewBinder(this);
    Supplier<Select> binding =
        () -> new QueryBinder(this).subquery(views.parsed(text), Scope.EMPTY);
    Select query = views.within(names, binding);
    return wholeRows.lackWitnesses() ? views.within(names, binding) : query;
  }

  /** Whether it is a {@link #version}, which no scan gives. */
  boolean isVersion(TableSource table) {
    return versionRows.contains(table.row());
  }

  void checkOnly(FromItem.TableName written, CatalogObject table) {
    if (written.only() && catalog.part(Partitioning.KIND, table.oid()).isPresent()) {
      throw SqlError.NOT_SUPPORTED.because(
          "ONLY before a partitioned table, which has no rows of its own, is not supported");
    }
  }

  TableSource readable(CatalogObject table, String alias) {
    if (!onlyDefines
        && !catalog
            .objects(TableTrait.KIND, table.oid(), TableTrait.UNPOPULATED.name())
            .isEmpty()) {
      throw SqlError.WRONG_STATE.because(
          "materialized view " + quote(table.name()) + " must first be refreshed");
    }
    return table(table, alias, false);
  }

  TableSource writable(CatalogObject table, String alias) {
    if (catalog.part(ViewDefinition.MATERIALIZATION, table.oid()).isPresent()) {
      throw SqlError.WRONG_OBJECT_TYPE.because(
          "materialized view " + quote(table.name()) + " changes only by REFRESH");
    }
    return table(table, alias, true);
  }

  private TableSource table(CatalogObject table, String alias, boolean writes) {
    if (!table.kind().equals(CatalogObject.TABLE)) {
      throw SqlError.WRONG_OBJECT_TYPE.because(
          table.kind() + " " + quote(table.name()) + " is no table");
    }
    TableSource source = variables.table(alias, catalog.table(table.oid(), writes), catalog);
    if (catalog.part(Partitioning.KIND, table.oid()).isPresent()) {
      variables.partitioned(
          source,
          oid ->
              withHiddenColumns(variables.partition(source, catalog.table(oid, false), catalog)));
    }
    return withHiddenColumns(source);
  }

  private TableSource withHiddenColumns(TableSource source) {
    return source.hidden().isEmpty()
        ? source
        : variables.computing(source, new IndexBinder(this, source).hiddenColumns());
  }

  /** Fails unless a relation may be used so. To define a view, or to print it, takes no right. */
  void require(CatalogObject relation, Privilege privilege) {
    if (!onlyDefines) {
      catalog.require(catalog.actor(), relation, privilege);
    }
  }

  void requireExecute(StoredRoutine routine) {
    if (!onlyDefines) {
      catalog.requireExecute(routine);
    }
  }

  /** Another row of a table, such as the one proposed or the one before a change. */
  TableSource version(String alias, TableSource table) {
    TableSource version = variables.table(alias, table.indexes(), catalog);
    versionRows.add(version.row());
    return version;
  }

  void countSource() {
    if (++sources > MAX_SOURCES) {
      throw SqlError.TOO_COMPLEX.because(
          "a statement has at most " + MAX_SOURCES + " tables, subqueries and joins");
    }
  }

  /** A value that may not depend on the query's rows. */
  BoundExpression fixed(Expression written, Scope scope, String clause) {
    BoundExpression value = expressions.bind(written, scope.in(Scope.Clause.PLAIN));
    if (Expressions.readsRow(value)) {
      throw SqlError.BAD_COLUMN_REFERENCE.because(clause + " cannot depend on a column");
    }
    return value;
  }

  /** The same for a number of rows. */
  BoundExpression fixedCount(Expression written, Scope scope, String clause) {
    return coercer.assign(fixed(written, scope, clause), INT8, clause);
  }

  @Nullable
  BoundExpression condition(@Nullable Expression condition, Scope scope, String clause) {
    return condition == null ? null : coercer.condition(expressions.bind(condition, scope), clause);
  }
}
