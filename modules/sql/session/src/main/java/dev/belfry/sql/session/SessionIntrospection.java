package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.belfry.api.BelfryException;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.SqlState;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.FixedNames;
import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.ViewDefinition;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.QualifiedName;
import dev.belfry.sql.user.Users;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the system relations show of a session. */
record SessionIntrospection(SessionContext context) implements Introspection {
  @Override
  public <T> T withCatalog(Function<StatementCatalog, T> work) {
    return requireNonNull(
        InstalledExtensions.withCatalog(context::transaction, context.schemas::path, true, work));
  }

  @Override
  public PrintedSql printDefault(String text, SqlType type) {
    return withCatalog(catalog -> new StoredTexts(context, catalog)
        .expression(
            new StoredExpression(
                text,
                List.of(),
                List.of(),
                FixedNames.recording(catalog.namespaces().path())),
            0,
            type));
  }

  @Override
  public PrintedSql printExpression(
      StoredExpression stored, long ownerOid, @Nullable SqlType assignedTo) {
    return withCatalog(
        catalog -> new StoredTexts(context, catalog).expression(stored, ownerOid, assignedTo));
  }

  @Override
  public PrintedSql printQuery(ViewDefinition view, List<String> columns) {
    return withCatalog(catalog -> new StoredTexts(context, catalog).query(view, columns));
  }

  @Override
  public boolean isWritableView(String schema, String name) {
    return withCatalog(
        catalog -> new StoredTexts(context, catalog).isWritable(new QualifiedName(schema, name)));
  }

  @Override
  public Actor actor() {
    return context.actor();
  }

  @Override
  public List<Long> schemaOids() {
    return context.schemaOids();
  }

  @Override
  public long sizeOfDatabase(String name) {
    Users.checkNotReserved(name);
    return context
        .belfry
        .database(name)
        .read(transaction -> transaction.tables().stream()
            .flatMap(table -> transaction.indexes(table).stream())
            .mapToLong(
                index -> ((Number) requireNonNull(transaction.statistics(index).get(0, "bytes")))
                    .longValue())
            .sum());
  }

  @Override
  public List<SettingState> settings() {
    return context.settings.describe();
  }

  @Override
  public List<NamedDatabase> databases() {
    List<NamedDatabase> found = new ArrayList<>();
    for (String name : context.belfry.databases()) {
      if (!name.equals(Users.DATABASE)) {
        describe(name).ifPresent(found::add);
      }
    }
    return found;
  }

  @Override
  public List<Prepared> preparedStatements() {
    Set<String> fromSql = context.prepared.names();
    return Sets.union(fromSql, context.named.statementNames()).stream()
        .flatMap(name -> context.prepared.own(name).or(() -> context.named.statement(name)).stream()
            .map(query -> new Prepared(
                name,
                query.statement.text(),
                query.created,
                query.parameters(),
                Lists.transform(query.columns(), ResultColumn::type),
                fromSql.contains(name))))
        .toList();
  }

  @Override
  public List<OpenCursor> cursors() {
    return context.cursors.describe();
  }

  @Override
  public List<Activity> activity() {
    return SessionActivity.in(context.belfry);
  }

  /** Nothing if it has just been dropped. */
  private Optional<NamedDatabase> describe(String database) {
    try {
      return context.belfry.database(database).read(ReadTransaction::objects).stream()
          .filter(object -> object.kind().equals("database"))
          .map(object -> new NamedDatabase(object.oid(), database))
          .findAny();
    } catch (BelfryException e) {
      if (e.code().equals(SqlState.UNKNOWN_DATABASE)) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
